"""Dates, cut into days, weeks, months or years."""

from typing import Any

import numpy as np
import pandas as pd

from galpi.readers.dates import read_dates

_FREQUENCIES = {"day": "D", "week": "W-SUN", "month": "M", "year": "Y"}
_MOST_PERIODS, _FEWEST_PERIODS = 120, 6
_ARTICLES_PER_PERIOD = 15


def dates_of(column: "pd.Series[Any]") -> pd.DatetimeIndex:
    """Dates on their own clock. Text is read as in a file, and what is unclear is missing."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return pd.DatetimeIndex(column).tz_localize(None)
    codes, distinct = pd.factorize(column)
    cells = [str(cell) for cell in distinct]
    read = read_dates(cells)
    values = [date.value if (date := read[cell]) else pd.NaT for cell in cells]
    return pd.DatetimeIndex([*values, pd.NaT])[codes]


def periods_of(dates: pd.DatetimeIndex, freq: str) -> pd.PeriodIndex:
    if not isinstance(freq, str) or freq not in _FREQUENCIES:
        raise ValueError(f"freq must be 'day', 'week', 'month', 'year' or None, not {freq!r}.")
    return dates.to_period(_FREQUENCIES[freq])


def default_frequency(dates: pd.DatetimeIndex) -> str:
    """The finest that gives readable and well-filled periods, yet leaves enough for a trend."""
    names = list(_FREQUENCIES)
    counts = np.array([periods_of(dates, name).nunique() for name in names])
    for name, count, coarser in zip(names, counts, [*counts[1:], 0], strict=True):
        readable = count <= min(_MOST_PERIODS, len(dates) / _ARTICLES_PER_PERIOD)
        if coarser < count and (readable or coarser < _FEWEST_PERIODS):
            return name
    return names[-1]
