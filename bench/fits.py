"""What every tool is asked for, what it gives back, and how its training is measured."""

import ctypes
import gc
import math
import platform
import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Fixed(NamedTuple):
    """What the Gibbs samplers share in a race. `alpha` is per topic; neither prior is learned."""

    sweeps: int
    alpha: float
    eta: float


class Job(NamedTuple):
    """One run. Without `fixed`, a tool keeps its defaults; `passes` is for the variational ones."""

    n_topics: int
    threads: int
    seed: int
    fixed: Fixed | None = None
    passes: int | None = None


class Cost(NamedTuple):
    seconds: float
    megabytes: float = math.nan


@dataclass(frozen=True)
class Fit:
    cost: Cost
    vocabulary: Sequence[str]
    topic_word: ArrayLike
    alpha: ArrayLike
    log_likelihood: float = math.nan
    trace: Mapping[int, float] = field(default_factory=dict)  # the same, by sweep


def measure(train: Callable[[], object]) -> Cost:
    """Time `train` and, on Linux with glibc, see how far it raises the resident memory."""
    gc.collect()
    watch_memory = platform.libc_ver()[0] == "glibc"
    if watch_memory:
        # Freed pages would be reused unseen, and an earlier peak would hide this one.
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        before = _peak_megabytes()
    start = time.perf_counter()
    train()
    seconds = time.perf_counter() - start
    return Cost(seconds, _peak_megabytes() - before) if watch_memory else Cost(seconds)


def _peak_megabytes() -> float:
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024 / 1e6


def count_pairs(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> NDArray[np.intp]:
    cells = np.ravel_multi_index((np.asarray(rows), np.asarray(columns)), shape)
    return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def joint_log_likelihood(
    doc_topic: NDArray[np.intp], topic_word: NDArray[np.intp], alpha: ArrayLike, eta: float
) -> float:
    """LDA's log p(w, z) per token, from the two tables of counts."""
    total = _log_evidence(doc_topic, alpha) + _log_evidence(topic_word, eta)
    return total / int(doc_topic.sum())


def _log_evidence(counts: NDArray[np.intp], prior: ArrayLike) -> float:
    """The log probability of sequences with these counts, each row from its own Dirichlet draw."""
    from scipy.special import gammaln

    weights = np.broadcast_to(np.asarray(prior, dtype=np.float64), counts.shape[1])
    cells = gammaln(counts + weights) - gammaln(weights)
    totals = gammaln(counts.sum(axis=1) + weights.sum()) - gammaln(weights.sum())
    return float(cells.sum() - totals.sum())
