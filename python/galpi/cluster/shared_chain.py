"""A chain on a cluster, which outlives the loss of workers."""

import logging
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from threading import Event

from distributed import Client

from galpi.archive import Arrays
from galpi.cluster.links import PeerLostError
from galpi.cluster.member import Member
from galpi.cluster.remote import live_workers
from galpi.cluster.team import Team
from galpi.models.base import TopicModel
from galpi.text.parts import Result

logger = logging.getLogger("galpi")

_ATTEMPTS = 5
_RESTART_SECONDS = 10  # for a nanny to replace its worker


class SharedChain:
    """As `models.chains.Chain`. A new team starts from the last state that was read or restored."""

    def __init__(
        self,
        client: Client,
        new_team: Callable[[Sequence[str], Event], Team],
        model: TopicModel,
        inherited: Arrays,
    ) -> None:
        self._client, self._new_team = client, new_team
        self._model, self._inherited = type(model)(**model.get_params()), inherited
        self._team: Team | None = None
        self._saved: Arrays | None = None
        self._n_sweeps, self._converged = 0, False
        # Calls run on this thread, which Ctrl-C does not reach: all members get each or none does.
        self._driver = ThreadPoolExecutor(1)
        self._given_up = Event()

    def train(self, n_sweeps: int, report: Callable[[int], object] | None = None) -> None:
        self._with_team(lambda team: self._train_to(team, self._n_sweeps + n_sweeps))

    def n_sweeps(self) -> int:
        return self._driver.submit(lambda: self._n_sweeps).result()

    def converged(self) -> bool:
        return self._driver.submit(lambda: self._converged).result()

    def log_likelihood(self) -> float:
        return float(self._with_team(lambda team: team.call(Member.log_likelihood))[0])

    def bytes_sent(self) -> int:
        """From worker to worker, since the team was formed."""
        return sum(self._with_team(lambda team: team.call(Member.bytes_sent)))

    def estimate(self) -> Arrays:
        return self._with_team(lambda team: team.gather(Member.estimate))

    def state(self) -> Arrays:
        self._saved = self._with_team(lambda team: team.gather(Member.state))
        return self._saved

    def restore(self, state: Arrays, /) -> None:
        def go_to_state(team: Team) -> None:
            team.restore(state)
            self._saved, self._n_sweeps = state, int(state["position"][0])
            self._train_to(team, self._n_sweeps)

        self._with_team(go_to_state)

    def close(self) -> None:
        self._given_up.set()
        self._driver.submit(self._disband).result()
        self._driver.shutdown()

    def _train_to(self, team: Team, sweep: int) -> None:
        self._n_sweeps, self._converged = team.call(Member.train, sweep - self._n_sweeps)[0]

    def _with_team(self, action: Callable[[Team], Result]) -> Result:
        return self._driver.submit(self._persevere, action).result()

    def _persevere(self, action: Callable[[Team], Result]) -> Result:
        attempts = count(1)
        while True:
            try:
                return action(self._team or self._assemble())
            except PeerLostError as error:
                workers = self._team.workers if self._team else ()
                self._disband()
                if self._given_up.is_set():
                    raise
                if next(attempts) == _ATTEMPTS:
                    raise ConnectionError(
                        f"Training lost a worker {_ATTEMPTS} times in a row; in the end, {error}. "
                        "Workers may be short of memory, or a firewall may be between them."
                    ) from error
                logger.warning(
                    "A worker was lost (%s). Going on from sweep %d.", error, self._saved_sweep
                )
                with suppress(TimeoutError):
                    self._client.wait_for_workers(len(workers), timeout=_RESTART_SECONDS)

    def _assemble(self) -> Team:
        team = self._team = self._new_team(live_workers(self._client), self._given_up)
        addresses = team.call(Member.address)
        team.call(Member.start, addresses, secrets.token_bytes(16), self._model, self._inherited)
        if self._saved is not None:
            team.restore(self._saved)
        team.call(Member.train, self._n_sweeps - self._saved_sweep)
        return team

    @property
    def _saved_sweep(self) -> int:
        return 0 if self._saved is None else int(self._saved["position"][0])

    def _disband(self) -> None:
        team, self._team = self._team, None
        if team:
            team.close()
