"""The workers that share a chain, as the client commands them."""

# mypy: allow-untyped-calls

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, wait
from contextlib import suppress
from itertools import pairwise
from threading import Event
from typing import Any

import numpy as np
from distributed import Future, KilledWorker, fire_and_forget
from numpy.typing import NDArray

from galpi import _core
from galpi.archive import Arrays
from galpi.cluster.links import PeerLostError
from galpi.cluster.member import BY_DOCUMENT, BY_TOKEN, Member
from galpi.cluster.remote import RemoteParts, submit
from galpi.corpus import Corpus
from galpi.text.terms import offsets
from galpi.token_arrays import TokenArrays

_LOOK_SECONDS = 0.5
_CLOSING_SECONDS = 2


class Team:
    def __init__(
        self,
        shards: RemoteParts[Corpus],
        shard_starts: NDArray[np.int64],
        lengths: NDArray[np.int64],
        n_words: int,
        workers: Sequence[str],
        given_up: Event,
    ) -> None:
        """`shard_starts` and `lengths` are of the trained documents."""
        self._client, self._given_up = shards.client, given_up
        self._documents = np.array(_core.share_documents(lengths, len(workers)))
        self._tokens = offsets(lengths)[self._documents]
        self.workers = workers[: len(self._documents) - 1]
        self._members = []
        for rank, (first, end) in enumerate(pairwise(self._documents.tolist())):
            ranges = np.clip([first, end], shard_starts[:-1, None], shard_starts[1:, None])
            ranges -= shard_starts[:-1, None]
            # A member with no documents, beside a very long one, gets an empty range.
            held = np.flatnonzero(ranges[:, 0] < ranges[:, 1]).tolist() or [0]
            tokens = [shards.on(shard, trained_tokens, *ranges[shard].tolist()) for shard in held]
            self._members.append(self._on(rank, Member, rank, len(self.workers), n_words, *tokens))

    def call(self, method: Callable[..., Any], *arguments: Any) -> list[Any]:
        return self._call_each(method, [arguments] * len(self.workers))

    def gather(self, method: Callable[[Member], Arrays]) -> Arrays:
        parts = self.call(method)
        return {
            name: np.concatenate([part.pop(name) for part in parts if name in part])
            for name in list(parts[0])
        }

    def restore(self, state: Arrays) -> None:
        shares = [dict(state) for _ in self.workers]
        for names, starts in ((BY_TOKEN, self._tokens), (BY_DOCUMENT, self._documents)):
            for name in state.keys() & names:
                cuts = starts[1:-1] * (len(state[name]) // starts[-1])
                for share, own in zip(shares, np.split(state[name], cuts), strict=True):
                    share[name] = own
        self._call_each(Member.restore, [(share,) for share in shares])

    def close(self) -> None:
        if self._client.status == "running":
            alive = self._client.nthreads()
            closings = [
                self._on(rank, Member.close, member)
                for rank, member in enumerate(self._members)
                if self.workers[rank] in alive and member.status == "finished"
            ]
            fire_and_forget(closings)
            with suppress(TimeoutError, CancelledError):
                for closing in closings:
                    closing.exception(_CLOSING_SECONDS)
        self._members = []

    def _on(self, rank: int, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return submit(self._client, self.workers[rank], function, *arguments, bound=True)

    def _call_each(
        self, method: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]
    ) -> list[Any]:
        calls = [
            self._on(rank, Member.run, member, method, *arguments[rank])
            for rank, member in enumerate(self._members)
        ]
        # A task that is bound to a dead worker waits for ever, and so would a plain `gather`.
        loop: Any = self._client.loop
        results = asyncio.run_coroutine_threadsafe(self._results(calls), loop.asyncio_loop)
        try:
            while not wait([results], _LOOK_SECONDS).done:
                if self._given_up.is_set():
                    raise PeerLostError("the chain was given up")
                if gone := set(self.workers) - self._client.nthreads().keys():
                    raise PeerLostError(f"{min(gone)} has left the cluster")
            return results.result()
        except KilledWorker as error:
            raise PeerLostError(f"{error.last_worker.address} has died") from error
        finally:
            # Not `results.cancel()`: that would break a request that all fetches share.
            if not results.done():
                self._client.cancel(calls)

    async def _results(self, calls: list[Future[Any]]) -> list[Any]:
        """One member's fault breaks the others' links, and the fault is what to report."""
        fetches = (self._client.gather(call, asynchronous=True) for call in calls)
        results: list[Any] = await asyncio.gather(*fetches, return_exceptions=True)
        if errors := [result for result in results if isinstance(result, BaseException)]:
            raise min(errors, key=lambda error: isinstance(error, PeerLostError))
        return results


def trained_tokens(shard: Corpus, first: int = 0, end: int | None = None) -> TokenArrays:
    return shard.arrays.take(np.flatnonzero(shard.trained)[first:end])
