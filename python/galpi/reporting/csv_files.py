"""CSV that Korean Excel opens as it was written."""

import logging
import re
from os import PathLike

import pandas as pd

from galpi.atomic import replacing

logger = logging.getLogger("galpi")

_LONGEST_CELL = 32_767  # Excel spills the rest of a longer cell into the rows below
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?")


def write_csv(table: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a table whole or not at all. Text that would run as a formula gets an apostrophe."""
    safe = table.set_axis([_as_cell(name) for name in table.columns], axis="columns")
    for position, (name, column) in enumerate(table.items()):
        if column.dtype.kind in "biufcmM":
            continue
        cells = column.astype(object).tolist()
        if n_cut := sum(isinstance(cell, str) and len(cell) > _LONGEST_CELL for cell in cells):
            logger.warning("Cut %d cells of %r to Excel's 32,767 characters.", n_cut, name)
        safe.isetitem(position, pd.Series(map(_as_cell, cells), dtype=object).to_numpy())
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


def _as_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    if _FORMULA.match(value) and not (len(value) < 40 and _NUMBER.fullmatch(value)):
        value = f"'{value}"
    return value if len(value) <= _LONGEST_CELL else value[: _LONGEST_CELL - 1] + "…"
