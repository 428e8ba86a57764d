"""Documents in consecutive parts, for the steps that learn from all of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Part_co = TypeVar("Part_co", covariant=True)
Result = TypeVar("Result")


class Parts(ABC, Generic[Part_co]):
    """The parts may be on other machines, so functions and results must pickle."""

    @abstractmethod
    def map(self, function: Callable[..., Result], *shared: Any) -> "Parts[Result]":
        """`function(part, *shared)` for each part, kept where the part is."""

    @abstractmethod
    def collect(self, function: Callable[..., Result], *shared: Any) -> Iterator[Result]:
        """The same, brought here in order."""


class OnePart(Parts[Part_co]):
    """All the documents, in this process."""

    def __init__(self, whole: Part_co) -> None:
        self._whole = whole

    def map(self, function: Callable[..., Result], *shared: Any) -> "OnePart[Result]":
        return OnePart(function(self._whole, *shared))

    def collect(self, function: Callable[..., Result], *shared: Any) -> Iterator[Result]:
        yield function(self._whole, *shared)


def hashes(strings: Iterable[str]) -> NDArray[np.uint64]:
    """Numbers for strings that every part arrives at by itself."""
    digests = (blake2b(it.encode("utf-8", "surrogatepass"), digest_size=8) for it in strings)
    return np.frombuffer(b"".join(digest.digest() for digest in digests), "<u8")
