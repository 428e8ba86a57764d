"""Tables as one Excel workbook, in which text stays text."""

import logging
import math
from collections.abc import Mapping
from datetime import date, datetime, time
from itertools import product
from numbers import Real
from os import PathLike
from typing import Any

import pandas as pd
import xlsxwriter
from rich.cells import cell_len
from xlsxwriter.exceptions import FileCreateError

from galpi.atomic import replacing
from galpi.reporting.csv_files import within_cell_limit

logger = logging.getLogger("galpi")

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384  # below the header
_EXACT_NUMBERS = 10**15  # Excel keeps 15 digits
_NARROWEST, _WIDEST = 11, 60


def write_workbook(tables: Mapping[str, pd.DataFrame], path: str | PathLike[str]) -> None:
    """A sheet per table. What a sheet cannot hold goes on in "name (2)", and so on."""
    with replacing(path) as partial:
        book = xlsxwriter.Workbook(partial, {"constant_memory": True, "use_zip64": True})
        for name, table in tables.items():
            rows = range(0, max(len(table), 1), MOST_ROWS)
            corners = list(product(range(0, table.shape[1], MOST_COLUMNS), rows))
            if len(corners) > 1:
                logger.warning("The table %s is split over %d sheets.", name, len(corners))
            for number, (left, top) in enumerate(corners, 1):
                sheet = _Sheet(book, name if number == 1 else f"{name} ({number})")
                sheet.fill(table.iloc[top : top + MOST_ROWS, left : left + MOST_COLUMNS])
        try:
            book.close()
        except FileCreateError as error:
            raise OSError(f"Cannot write {path}: {error}") from error


class _Sheet:
    def __init__(self, book: Any, name: str) -> None:
        self._sheet = book.add_worksheet(name)
        self._header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#f3f1ec"})
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def fill(self, table: pd.DataFrame) -> None:
        table = within_cell_limit(table)
        self._sheet.freeze_panes(1, 0)
        self._sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
        for column, (name, cells) in enumerate(table.head(50).items()):
            texts = [name] if cells.dtype.kind == "f" else [name, *cells]
            width = max(cell_len(str(text)[:_WIDEST]) for text in texts) + 3
            self._sheet.set_column(column, column, min(max(width, _NARROWEST), _WIDEST))
            self._write_text(0, column, str(name), self._header)
        for row, values in enumerate(table.itertuples(index=False, name=None), 1):
            for column, value in enumerate(values):
                self._write(row, column, value)

    def _write(self, row: int, column: int, value: Any) -> None:
        if isinstance(value, float) and math.isfinite(value):
            self._sheet.write_number(row, column, value)
        elif pd.isna(value) is True:
            return
        elif pd.api.types.is_bool(value):
            self._sheet.write_boolean(row, column, bool(value))
        elif isinstance(value, Real) and abs(float(value)) < _EXACT_NUMBERS:
            self._sheet.write_number(row, column, float(value))
        elif isinstance(value, date) and value.year > 1900:  # Excel has no earlier dates
            has_clock = isinstance(value, datetime) and value.time() != time()
            local = value.replace(tzinfo=None) if isinstance(value, datetime) else value
            self._sheet.write_datetime(row, column, local, self._moment if has_clock else self._day)
        else:
            self._write_text(row, column, str(value))

    def _write_text(self, row: int, column: int, text: str, *style: Any) -> None:
        if text:
            self._sheet.write_string(row, column, text.encode(errors="replace").decode(), *style)
