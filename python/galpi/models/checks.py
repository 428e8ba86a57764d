"""Checks on the arguments that users give to models."""

from functools import cache
from numbers import Integral, Real
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray

from galpi import _core

MAX_SWEEPS = 1_000_000_000


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be between {least:,} and {most:,}, not {value}.")
    return int(value)


def number(name: str, value: object, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if value < least or not value <= most:  # NaN fails the second; float() could overflow
        raise ValueError(f"{name} must be between {least:g} and {most:g}, not {value}.")
    return float(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def topic_count(name: str, value: object) -> int:
    return whole_number(name, value, 1, _core.MAX_TOPICS)


def prior(name: str, value: object) -> float:
    return number(name, value, _core.MIN_PRIOR, _core.MAX_PRIOR)


def prior_per_topic(name: str, value: Any, n_topics: int) -> NDArray[np.float64]:
    """From one number for all topics, or one for each."""
    values = np.asarray(value, dtype=object)
    if values.ndim == 0:
        return np.full(n_topics, prior(name, values.item()))
    if values.shape != (n_topics,):
        raise ValueError(
            f"{name} must be one number, or one for each of the {n_topics} topics; "
            f"it has the shape {values.shape}."
        )
    return np.array([prior(name, item) for item in values])


def sweep_count(value: object) -> int | None:
    return None if value is None else whole_number("n_sweeps", value, 1, MAX_SWEEPS)


def seed(value: object) -> int:
    return whole_number("random_state", value, 0, 2**64 - 1)


def thread_count(n_jobs: object) -> int:
    """As in scikit-learn, -1 is every core and -2 all but one; None is every core too."""
    if n_jobs is None:
        n_jobs = -1
    count = whole_number("n_jobs", n_jobs, -_core.MAX_THREADS, _core.MAX_THREADS)
    if count == 0:
        raise ValueError("n_jobs cannot be 0. Give a number of threads, or None for every core.")
    return count if count > 0 else max(1, _n_cores() + 1 + count)


def schedule(name: object) -> _core.Schedule:
    if not isinstance(name, str) or name not in _core.Schedule.__members__:
        raise ValueError(f"schedule must be 'auto', 'fast' or 'exact', not {name!r}.")
    return _core.Schedule.__members__[name]


@cache
def _n_cores() -> int:
    return min(int(joblib.cpu_count()), _core.MAX_THREADS)
