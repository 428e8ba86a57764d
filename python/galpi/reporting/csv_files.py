"""CSV that Korean Excel opens as it was written."""

import logging
import re
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path

import pandas as pd

from galpi.atomic import replacing

logger = logging.getLogger("galpi")

_LONGEST_CELL = 32_767  # Excel spills the rest of a longer cell into the rows below
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?")


def write_csv(table: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a table whole or not at all. Text that would run as a formula gets an apostrophe."""
    names = [_guarded(name) if isinstance(name, str) else name for name in table.columns]
    safe = within_cell_limit(table, _guarded).set_axis(names, axis="columns")
    with replacing(path) as partial:
        # Without the byte-order mark, Korean Excel takes the file for CP949.
        safe.to_csv(
            partial,
            index=False,
            encoding="utf-8-sig",
            errors="replace",
            lineterminator="\r\n",
            compression=None,
        )


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, table in tables.items():
        write_csv(table, folder / f"{name}.csv")


def within_cell_limit(table: pd.DataFrame, prepare: Callable[[str], str] = str) -> pd.DataFrame:
    """Prepare each text, and cut it to what a cell of Excel holds, with a warning."""
    table = table.copy(deep=False)
    for position, (name, column) in enumerate(list(table.items())):
        if column.dtype.kind in "biufcmM":
            continue
        cells = [prepare(cell) if isinstance(cell, str) else cell for cell in column.astype(object)]
        long = [n for n, it in enumerate(cells) if isinstance(it, str) and len(it) > _LONGEST_CELL]
        for row in long:
            cells[row] = cells[row][: _LONGEST_CELL - 1] + "…"
        if long:
            logger.warning("Cut %d cells of %r to Excel's 32,767 characters.", len(long), name)
        table.isetitem(position, pd.Series(cells, table.index, object))  # type: ignore[arg-type]
    return table


def unguarded(cell: str) -> str:
    """A cell of `write_csv`'s, without the apostrophe that it was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _guarded(text: str) -> str:
    is_formula = _FORMULA.match(text) and not (len(text) < 40 and _NUMBER.fullmatch(text))
    return f"'{text}" if is_formula else text
