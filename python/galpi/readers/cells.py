"""Cells as text, and what kind of values a column holds."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np
import pandas as pd

from galpi.readers.dates import looks_like_date

Kind = Literal["blank", "date", "number", "address", "json", "words"]

_SAMPLE_SIZE = 300
_NUMBER = re.compile(r"[-+]?\d[\d,.]*(?:[eE][-+]?\d+)?")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_SURROGATE = re.compile("[\ud800-\udfff]")


def as_text(value: object) -> str:
    """Write a cell as its owner would see it. A missing value is the empty string."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if pd.isna(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def tidy(value: object) -> str | None:
    """Make a cell comparable: composed Hangul, no outer spaces, and None for a blank."""
    text = _SURROGATE.sub("\ufffd", as_text(value)).replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip().strip("\ufeff") or None


def kind_of(cell: str) -> Kind:
    cell = cell.strip()
    if not cell:
        return "blank"
    if looks_like_date(cell):
        return "date"
    if _NUMBER.fullmatch(cell):
        return "number"
    if cell.startswith(('[{"', '{"')):
        return "json"
    return "address" if _ADDRESS.fullmatch(cell) else "words"


@dataclass(frozen=True)
class Profile:
    """A column, judged from an even sample of its filled cells."""

    values: list[str]
    kind: Kind  # the commonest
    length: float  # mean characters in a cell of words, with other cells counting 0
    is_prose: bool

    @classmethod
    def of(cls, column: Iterable[object]) -> "Profile":
        filled = [cell for cell in column if not isinstance(cell, str | None) or cell]
        values = [text for cell in _spread(filled) if (text := tidy(cell))]
        if not values:
            return cls([], "blank", 0, False)
        kinds = [kind_of(value) for value in values]
        kind = Counter(kinds).most_common(1)[0][0]
        length = fmean(len(v) * (k == "words") for v, k in zip(values, kinds, strict=True))
        spaced = fmean(" " in value for value in values)
        return cls(values, kind, length, kind == "words" and spaced > 0.5 and length >= 6)

    def admits(self, cell: str) -> bool:
        return self.kind in ("words", "blank") or kind_of(cell) in (self.kind, "blank")


def _spread(cells: Sequence[object]) -> Sequence[object]:
    return cells[:: max(1, len(cells) // _SAMPLE_SIZE)]
