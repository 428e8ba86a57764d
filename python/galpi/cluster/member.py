"""One worker's share of a chain."""

# mypy: allow-untyped-calls

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

from distributed import get_worker, secede

from galpi import _core
from galpi.archive import Arrays
from galpi.cluster.links import Address, Links, PeerLostError
from galpi.cluster.remote import threads_here
from galpi.models.base import TopicModel
from galpi.models.fit import core_corpus
from galpi.text.terms import concatenate
from galpi.token_arrays import TokenArrays

# The arrays that members hold a range of. Every member has the whole of the others.
BY_TOKEN = ("topics",)
BY_DOCUMENT = ("doc_topic", "logits", "shares")


class Member:
    """It is the result of a task, so it ends when the client lets go of it or is gone."""

    _chain: _core.Chain

    def __init__(self, rank: int, size: int, n_words: int, *tokens: TokenArrays) -> None:
        self._corpus = core_corpus(concatenate(tokens), n_words)
        worker = urlsplit(get_worker().address)
        host = worker.hostname if worker.scheme == "tcp" else None
        self._links = Links(host or "127.0.0.1", rank, size)
        self._closed = False

    def run(self, method: Callable[..., Any], *arguments: Any) -> Any:
        secede()  # it waits on its peers, and must not keep a thread from other tasks meanwhile
        try:
            return method(self, *arguments)
        except BaseException:
            self.close()
            raise

    def address(self) -> Address:
        return self._links.address

    def bytes_sent(self) -> int:
        return self._links.bytes_sent

    def start(
        self, addresses: Sequence[Address], secret: bytes, model: TopicModel, inherited: Arrays
    ) -> None:
        self._links.connect(addresses, secret)
        model = type(model)(**model.get_params() | {"n_jobs": threads_here(model.n_jobs)})
        model._peers = self._links
        self._chain = model._start_chain(self._corpus, inherited)

    def restore(self, state: Arrays) -> None:
        self._chain.restore(state)

    def train(self, n_sweeps: int) -> tuple[int, bool]:
        self._chain.train(n_sweeps, self._check_open)
        return self._chain.n_sweeps(), self._chain.converged()

    def log_likelihood(self) -> float:
        return self._chain.log_likelihood()

    def state(self) -> Arrays:
        return self._own(self._chain.state())

    def estimate(self) -> Arrays:
        return self._own(self._chain.estimate())

    def close(self) -> None:
        self._closed = True
        self._links.close()

    def _check_open(self, _sweeps: int) -> None:
        if self._closed:
            raise PeerLostError("the chain was given up")

    def _own(self, arrays: Arrays) -> Arrays:
        if self._links.rank == 0:
            return arrays
        return {name: it for name, it in arrays.items() if name in BY_TOKEN + BY_DOCUMENT}
