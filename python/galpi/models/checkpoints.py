"""A chain's state on disk, from which a run that was killed goes on."""

import hashlib
import logging
import tempfile
import time
from os import PathLike
from pathlib import Path
from typing import Any

from galpi.archive import Arrays, DamagedFileError, read_archive, reporting_damage, write_archive
from galpi.models import checks
from galpi.models.chains import Chain, changed_setting

logger = logging.getLogger("galpi")

FORMAT_VERSION = 1
_KIND = "checkpoint"
_LEAST_SECONDS = 10.0
_TRAINING_PER_WRITING = 9


class Checkpoint:
    """The file is the same whether one process or any number of workers ran the chain."""

    def __init__(self, path: str | PathLike[str], every: int | None) -> None:
        self.path = Path(path).expanduser()
        if every is not None:
            every = checks.whole_number("checkpoint_every", every, 1, checks.MAX_SWEEPS)
        self.every = every
        try:
            tempfile.TemporaryFile(dir=self.path.resolve().parent).close()
        except OSError as error:
            raise ValueError(
                f"Cannot write the checkpoint {path}: {error.strerror}. Choose another folder."
            ) from error
        self._identity: dict[str, Any] = {}
        self._due = time.monotonic() + _LEAST_SECONDS

    @classmethod
    def at(cls, path: str | PathLike[str] | None, every: int | None) -> "Checkpoint | None":
        if path is None and every is not None:
            raise ValueError("checkpoint_every needs checkpoint, the path of a file.")
        return None if path is None else cls(path, every)

    def claim(
        self, kind: str, settings: dict[str, Any], fingerprint: str, inherited: Arrays
    ) -> None:
        """Say which chain the file is for."""
        digest = hashlib.sha256(b"".join(inherited[name].tobytes() for name in sorted(inherited)))
        self._identity = {
            "model": kind,
            "settings": settings,
            "fingerprint": fingerprint,
            "inherited": digest.hexdigest(),
        }

    def pick_up(self, chain: Chain, last_sweep: int, until_converged: bool) -> None:
        """Bring the chain to the file's state, if a run without a break would pass through it."""
        self._identity["until_converged"] = until_converged
        if self.path.exists():
            saved, state = read_archive(self.path, _KIND, FORMAT_VERSION)
            with reporting_damage(self.path, _KIND):
                sweeps, rounds, _ = state["position"].tolist()
                is_ahead = (sweeps, rounds) > (chain.n_sweeps(), 0)
                problem = self._difference(saved)
                if is_ahead and until_converged and not saved["until_converged"]:
                    problem = problem or "is from a run with a set number of sweeps"
                if (sweeps, rounds) > (last_sweep, 0):
                    problem = problem or f"is past sweep {last_sweep:,}, at {sweeps:,}"
            if problem:
                raise ValueError(
                    f"The checkpoint {self.path} {problem}. Repeat the run that wrote it, or give "
                    "another path to start afresh."
                )
            if sweeps > chain.n_sweeps():
                try:
                    chain.restore(state)
                except ValueError as error:  # others may be a cluster's, and no fault of the file
                    raise DamagedFileError(f"{self.path} is damaged: {error}") from error
                logger.info("Going on from sweep %d in %s.", sweeps, self.path)
        self._due = time.monotonic() + _LEAST_SECONDS

    def is_due(self, n_sweeps: int) -> bool:
        return n_sweeps % self.every == 0 if self.every else time.monotonic() >= self._due

    def write(self, chain: Chain) -> None:
        began = time.monotonic()
        write_archive(self.path, _KIND, FORMAT_VERSION, self._identity, chain.state())
        ended = time.monotonic()
        self._due = ended + max(_LEAST_SECONDS, _TRAINING_PER_WRITING * (ended - began))

    def _difference(self, saved: dict[str, Any]) -> str | None:
        own = self._identity
        if saved["model"] != own["model"]:
            return f"is for the model {saved['model']}, not {own['model']}"
        if name := changed_setting(saved["settings"], own["settings"]):
            return f"has {name}={saved['settings'][name]!r}, not {own['settings'][name]!r}"
        if (saved["fingerprint"], saved["inherited"]) != (own["fingerprint"], own["inherited"]):
            return "is for another corpus"
        return None
