"""CSV, TSV and their relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from galpi.readers.cells import kind_of
from galpi.readers.grid import Row, table_from_rows
from galpi.readers.header import find_named_header
from galpi.readers.options import ReadOptions
from galpi.readers.table import Notes, Table

_SEPARATORS = "\t,;|"
_ONE_COLUMN = "\x1f"  # a separator that text does not hold
_SAMPLE_ROWS = 200
_EXCEL_HINT = re.compile(r'"?sep=([\t,;|])"?\n')
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Layout(NamedTuple):
    """How well a separator explains the top of a file. Better layouts compare greater."""

    has_names: bool
    evenness: float  # the share of rows that have the usual width
    has_tabs: bool  # unlike the other separators, a tab is rarely part of the prose
    width: int
    separator: str


def read_delimited(source: str, text: str, options: ReadOptions, notes: Notes) -> Table:
    hint = _EXCEL_HINT.match(text)
    separator = hint[1] if hint else find_layout(text, options).separator
    with _long_cells():
        rows = _split(source, text, separator, notes)
    return table_from_rows(source, rows[1:] if hint else rows, options, notes, separator)


def find_layout(text: str, options: ReadOptions) -> Layout:
    with _long_cells():
        layouts = [_layout(text, separator, options) for separator in _SEPARATORS]
        single = _layout(text, _ONE_COLUMN, options)
    tables = [t for t in layouts if t.width > 1 and (t.has_names or t.evenness > 0.5)]
    return max([*tables, single._replace(evenness=0)])


def _layout(text: str, separator: str, options: ReadOptions) -> Layout:
    sample = islice(_rows(text, separator, strict=False), _SAMPLE_ROWS)
    rows = [row.cells for row in sample if not row.is_blank]
    if not rows:
        return Layout(False, 0, False, 0, separator)
    widths = Counter(map(len, rows))
    header = find_named_header(rows, options)
    width = max(widths, key=lambda w: (widths[w], w)) if header is None else len(rows[header])
    fitting = sum(_fits(row, width, separator) for row in rows)
    evenness = round(fitting / len(rows), 1)
    return Layout(header is not None, evenness, separator == "\t", width, separator)


def _split(source: str, text: str, separator: str, notes: Notes) -> list[Row]:
    """Read quotes as CSV does, unless the file was written with no regard for them."""
    rows: list[Row] = []
    failed_at = None
    try:
        rows.extend(_rows(text, separator, strict=True))
    except _QuoteError as error:
        failed_at = error.line
    if failed_at is None and not any(_may_hide_rows(row, separator) for row in rows):
        return rows

    literal = list(_rows(text, separator, strict=False, quoted=False))
    # Where CSV's own rules give a reading too, this one must be flawless to overrule them.
    cells = [row.cells for row in literal if not row.is_blank]
    if _is_unquoted_table(cells, separator) and (failed_at or _are_alike(cells[1:])):
        notes.say(f"{source}: quotation marks are read as part of the text.")
        return literal
    if failed_at is None:
        return rows
    raise ValueError(
        f"{source}, line {failed_at}: a quoted cell is not closed, or has text after its closing "
        'quote. Write a quote inside a quoted cell twice (""), and check that the file is whole.'
    )


def _may_hide_rows(row: Row, separator: str) -> bool:
    """A headline that opens a quote and never closes it swallows the lines after it."""
    needed = len(row.cells) - 1
    if needed < (1 if separator == "\t" else 2):  # any paragraph may have one comma
        return False
    return any(cell.count(separator) >= needed * cell.count("\n") > 0 for cell in row.cells)


def _is_unquoted_table(rows: list[list[str]], separator: str) -> bool:
    width = Counter(map(len, rows)).most_common(1)[0][0]
    # Titles may stand above the table.
    body = rows[next(index for index, row in enumerate(rows) if len(row) == width) :]
    if width == 1:  # nothing but the quotes shows where a cell of several lines ends
        return all(row[0].count('"') % 2 == 0 for row in body)
    wrapped = sum(any(cell[:1] == cell[-1:] == '"' for cell in row) for row in body)
    return all(_fits(row, width, separator) for row in body) and 2 * wrapped < len(body)


def _are_alike(rows: list[list[str]]) -> bool:
    return len({tuple(kind_of(cell.strip('"')) for cell in row[:2]) for row in rows}) == 1


def _fits(row: list[str], width: int, separator: str) -> bool:
    return len(row) == width or (len(row) > width and separator == "\t")


class _QuoteError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def _rows(text: str, separator: str, *, strict: bool, quoted: bool = True) -> Iterator[Row]:
    reader = csv.reader(
        (line[0] for line in _LINE.finditer(text)),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != "\t",
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            yield Row(f"line {line}", cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise _QuoteError(line) from error


@contextmanager
def _long_cells() -> Iterator[None]:
    limit = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(limit)
