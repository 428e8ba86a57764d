"""The table that every reader returns, and the notes that it makes on the way."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from galpi.readers.cells import tidy

logger = logging.getLogger("galpi")


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    frame: pd.DataFrame  # a row per record, under distinct names
    places: list[str]  # where each record stands in its source, for messages
    named: bool = True  # False when the source has no column names

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.frame.columns]

    def cells(self, name: str) -> list[object]:
        return self.frame[name].tolist()


@dataclass
class Notes:
    """What was chosen, skipped or repaired: logged at once, and kept."""

    lines: list[str] = field(default_factory=list)

    def say(self, line: str, level: int = logging.INFO) -> None:
        self.lines.append(line)
        logger.log(level, "%s", line)

    def warn(self, line: str) -> None:
        self.say(line, logging.WARNING)


def column_names(cells: Iterable[object]) -> list[str]:
    """Name every column: a blank by its position, a repeat with a number after it."""
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, cell in enumerate(cells, 1):
        name = stem = " ".join((tidy(cell) or f"column {position}").split())
        while name in names:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        names[name] = None
    return list(names)


def some(items: Sequence[object], limit: int = 5) -> str:
    """List the first few items, and count the rest."""
    listed = ", ".join(map(str, items[:limit]))
    return listed if len(items) <= limit else f"{listed} and {len(items) - limit:,} more"


def quoted(value: str, limit: int = 40) -> str:
    return repr(value if len(value) <= limit else value[:limit] + "…")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
