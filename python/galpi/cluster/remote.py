"""Parts of a corpus that stay on workers. Dask computes a lost part again from its files."""

# mypy: allow-untyped-calls

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import dask.config
import numpy as np
from dask.sizeof import sizeof
from distributed import Client, Future, get_worker

from galpi.corpus import Corpus
from galpi.corpus.building import Source
from galpi.readers.articles import Articles
from galpi.text.boilerplate.repeats import Edges
from galpi.text.parts import Part_co, Parts, Result
from galpi.text.reprints import HashedTerms
from galpi.text.terms import Terms
from galpi.token_arrays import TokenArrays

_WORKER_WAIT_SECONDS = 60
_RESULTS_AT_ONCE = 64


class RemoteParts(Parts[Part_co]):
    """Work on a part goes to its home, while that worker lives."""

    def __init__(
        self, client: Client, futures: Iterable[Future[Any]], homes: Sequence[str]
    ) -> None:
        self.client, self.futures, self.homes = client, list(futures), homes

    @classmethod
    def made(
        cls,
        client: Client,
        function: Callable[..., Result],
        arguments: Sequence[tuple[Any, ...]],
        sizes: Sequence[int],
    ) -> "RemoteParts[Result]":
        """Each worker gets consecutive parts, as in training, so that few tokens move later."""
        workers, ends = live_workers(client), np.cumsum(sizes)
        middles = (ends - np.divide(sizes, 2)) / (ends[-1] + 1)
        homes = [workers[int(middle * len(workers))] for middle in middles]
        futures = [
            submit(client, home, function, *own) for home, own in zip(homes, arguments, strict=True)
        ]
        return RemoteParts(client, futures, homes)

    def on(self, part: int, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return submit(self.client, self.homes[part], function, self.futures[part], *arguments)

    def map(self, function: Callable[..., Result], *shared: Any) -> "RemoteParts[Result]":
        # As tasks of their own, these travel once to each worker and not once with each part.
        held = [submit(self.client, self.homes[0], _itself, value) for value in shared]
        return self.map_each(function, [held] * len(self.futures))

    def map_each(
        self, function: Callable[..., Result], arguments: Iterable[Sequence[Any]]
    ) -> "RemoteParts[Result]":
        futures = [self.on(part, function, *own) for part, own in enumerate(arguments)]
        return RemoteParts(self.client, futures, self.homes)

    def collect(self, function: Callable[..., Result], *shared: Any) -> Iterator[Result]:
        return self.map(function, *shared).gather()

    def gather(self) -> Iterator[Part_co]:
        for first in range(0, len(self.futures), _RESULTS_AT_ONCE):
            yield from self.client.gather(self.futures[first : first + _RESULTS_AT_ONCE])


def submit(
    client: Client, worker: str, function: Callable[..., Any], *arguments: Any, bound: bool = False
) -> Future[Any]:
    """Run a function on the worker or, unless `bound`, on another if that one is gone."""
    # Dask searches arguments for tasks and keys, which is slow and could misread a user's words.
    plain = {at: value for at, value in enumerate(arguments) if not isinstance(value, Future)}
    futures = [value for value in arguments if isinstance(value, Future)]
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
        future: Future[Any] = client.submit(
            _Call(function, plain),
            *futures,
            pure=False,
            workers=[worker],
            allow_other_workers=not bound,
        )
    return future


class _Call:
    def __init__(self, function: Callable[..., Any], plain: dict[int, Any]) -> None:
        self._function, self._plain = function, plain
        self.__name__ = function.__name__.strip("_")  # Dask times tasks by name

    def __call__(self, *results: Any) -> Any:
        arguments = list(results)
        for at, value in self._plain.items():
            arguments.insert(at, value)
        return self._function(*arguments)


def live_workers(client: Client) -> list[str]:
    if not (workers := client.nthreads()):
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise ConnectionError("The cluster has no workers. Start some.") from None
        workers = client.nthreads()
    return sorted(workers)


def threads_here(n_jobs: int | None) -> int:
    """By default a worker uses the threads that it was started with, and not its machine's."""
    return get_worker().state.nthreads if n_jobs is None else n_jobs


def _itself(value: Result) -> Result:
    return value


def _size(held: object) -> int:
    """Dask moves what it takes to be small, and spills to disk what it knows to be large."""
    shared = ("preparation", "vocabulary")
    return sum(sizeof(value) for name, value in vars(held).items() if name not in shared)


sizeof.register((Articles, Corpus, Edges, HashedTerms, Source, Terms, TokenArrays), _size)
