"""Dates, cut into days, weeks, months or years."""

from itertools import pairwise
from typing import Any

import pandas as pd

from galpi.readers.dates import read_dates

_FREQUENCIES = {"day": "D", "week": "W-SUN", "month": "M", "year": "Y"}
_MOST_PERIODS, _FEWEST_PERIODS = 120, 6
_ARTICLES_PER_PERIOD = 15


def dates_of(column: "pd.Series[Any]") -> pd.DatetimeIndex:
    """As in a file: UTC becomes Korean time, text is read, and what is unclear is missing."""
    if pd.api.types.is_datetime64_any_dtype(column):
        dates = pd.DatetimeIndex(column)
        return (dates.tz_convert("+09:00") if str(dates.tz) == "UTC" else dates).tz_localize(None)
    codes, distinct = pd.factorize(column)
    cells = [str(cell) for cell in distinct]
    read = read_dates(cells)
    values = [date.value if (date := read[cell]) else pd.NaT for cell in cells]
    return pd.DatetimeIndex([*values, pd.NaT])[codes]


def checked_frequency(freq: object) -> str:
    if not isinstance(freq, str) or freq not in _FREQUENCIES:
        raise ValueError(f"freq must be 'day', 'week', 'month', 'year' or None, not {freq!r}.")
    return freq


def periods_of(dates: pd.DatetimeIndex, freq: str) -> pd.PeriodIndex:
    return dates.to_period(_FREQUENCIES[checked_frequency(freq)])


def default_frequency(dates: pd.DatetimeIndex) -> str:
    """The finest that gives readable and well-filled periods, yet leaves enough for a trend."""
    counts = {name: periods_of(dates, name).nunique() for name in _FREQUENCIES}
    if counts["day"] == 1:
        return "day"
    most = min(_MOST_PERIODS, len(dates) / _ARTICLES_PER_PERIOD)
    for finer, coarser in pairwise(counts):
        # Dates that are all the first of a month fall into as many days as months, and are months.
        merges = counts[coarser] < counts[finer]
        if merges and (counts[finer] <= most or counts[coarser] < _FEWEST_PERIODS):
            return finer
    return "year"
