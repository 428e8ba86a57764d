"""What training needs of a chain and of its documents, in this process or on a cluster."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from galpi import _core
from galpi.archive import Arrays
from galpi.corpus import Corpus
from galpi.models.fit import Fit, Floats
from galpi.text.preparation import Preparation

if TYPE_CHECKING:
    from galpi.models.base import TopicModel

Freeze = Callable[[Arrays], _core.Predictor]

# Parameters that say how a chain is run, and not which chain it is.
_RUN_PARAMETERS = ("n_sweeps", "n_jobs", "progress")


class Chain(Protocol):
    """As `_core.Chain`."""

    def train(self, n_sweeps: int, report: Callable[[int], object] | None = None) -> None: ...
    def n_sweeps(self) -> int: ...
    def converged(self) -> bool: ...
    def log_likelihood(self) -> float: ...
    def estimate(self) -> Arrays: ...
    def state(self) -> Arrays: ...
    def restore(self, state: Arrays, /) -> None: ...


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The rows of a corpus that are trained on."""

    lengths: NDArray[np.int64]
    n_sentences: int
    fingerprint: str
    open_chain: Callable[[Arrays], AbstractContextManager[Chain]]  # from the inherited arrays
    infer_others: Callable[[Arrays], Floats]  # from an estimate: the other rows' shares


class RemoteCorpus(ABC):
    """A corpus whose tokens are on other machines. The attributes are as in `Corpus`."""

    preparation: Preparation
    vocabulary: list[str]
    ordered: bool
    lengths: NDArray[np.int64]
    trained: NDArray[np.bool_]
    counted: NDArray[np.bool_]

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def metadata(self) -> pd.DataFrame: ...

    @abstractmethod
    def prepared_as(self, preparation: Preparation) -> Self: ...

    @abstractmethod
    def collect(self) -> Corpus: ...

    @abstractmethod
    def word_counts(self) -> NDArray[np.int64]: ...

    @abstractmethod
    def _training_set(self, model: "TopicModel") -> TrainingSet: ...

    @abstractmethod
    def _infer(self, model: "TopicModel", estimate: Arrays) -> Floats: ...


def check_shareable(model: "TopicModel") -> None:
    if model.needs_order or model.needs_sentences:
        raise ValueError(
            f"{type(model).__name__} cannot be trained on a cluster; LDA, HDP and CTM can. Train "
            "it on one machine, on a sample if need be. A cluster can then apply it to the rest."
        )
    if model.schedule == "exact":
        raise ValueError("schedule='exact' samples one token at a time, and needs one process.")


def changed_setting(earlier: Mapping[str, Any], now: Mapping[str, Any]) -> str | None:
    """The first parameter that would make the chain another."""
    changed = (name for name in now if name not in _RUN_PARAMETERS and now[name] != earlier[name])
    return next(changed, None)


def check_same_chain(earlier: Fit, settings: Mapping[str, Any], fingerprint: str) -> None:
    if fingerprint != earlier.fingerprint:
        raise ValueError(
            "This is not the corpus that the model was trained on, so its chain cannot go on. "
            "Pass the same corpus, or use transform for new documents."
        )
    if name := changed_setting(earlier.settings, settings):
        raise ValueError(
            f"{name} has changed since the model was trained, from "
            f"{earlier.settings[name]!r} to {settings[name]!r}. Set it back, or call fit."
        )
