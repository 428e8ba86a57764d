"""From rows of cells, as a sheet or a delimited file has them, to a table of records."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from galpi.readers.cells import Profile
from galpi.readers.header import find_header
from galpi.readers.names import comparable
from galpi.readers.options import ReadOptions, option
from galpi.readers.table import Notes, Table, column_names, counted, quoted, some

_TOTALS = frozenset({"합계", "총계", "계", "총합계", "total", "totals", "grand total", "sum"})


class Row(NamedTuple):
    place: str
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return not any(cell and not cell.isspace() for cell in self.cells)


def table_from_rows(
    source: str, all_rows: Iterable[Row], options: ReadOptions, notes: Notes, separator: str = ""
) -> Table:
    def skip(what: str, skipped: list[Row]) -> None:
        if skipped:
            notes.say(f"{source}: skipped {what} ({some([row.place for row in skipped])}).")

    rows = list(all_rows)
    while rows and rows[-1].is_blank:
        rows.pop()
    skip("what is blank", [row for row in rows if row.is_blank])
    rows = [row for row in rows if not row.is_blank]
    if not rows:
        return Table(source, pd.DataFrame(), [])

    start, named = find_header([row.cells for row in rows[:300]], options)
    skip(f"what stands above the table, from {quoted(''.join(rows[0].cells))}", rows[:start])
    if named:
        header, rows = rows[start].cells, rows[start + 1 :]
        skip("repeats of the column names", [row for row in rows if _repeats(row, header)])
        rows = [row for row in rows if not _repeats(row, header)]
    else:
        rows = rows[start:]
        header = [""] * Counter(len(row.cells) for row in rows).most_common(1)[0][0]
        notes.say(
            f"{source}: no column names were found, so {rows[0].place} is a record. "
            f"If it holds names, set {option('header')}."
        )
    if rows and _is_total(rows[-1], len(header)):
        skip("the totals", [rows.pop()])

    cells = _even_out(source, rows, len(header), separator, notes)
    frame = pd.DataFrame(cells, columns=column_names(header), dtype=object)
    unused = [
        column
        for column, name in zip(frame.columns, header, strict=True)
        if not name.strip() and not any(map(str.strip, frame[column]))
    ]
    return Table(source, frame.drop(columns=unused), [row.place for row in rows], named)


def _repeats(row: Row, header: list[str]) -> bool:
    # Files joined end to end keep each one's byte-order mark.
    return row.cells[1:] == header[1:] and row.cells[0].strip('\ufeff"') == header[0]


def _is_total(row: Row, width: int) -> bool:
    label, *rest = (cell.strip() for cell in row.cells if cell.strip())
    has_words = any(character.isalpha() for cell in rest for character in cell)
    return width > 1 and comparable(label).rstrip(":") in _TOTALS and not has_words


def _even_out(
    source: str, rows: list[Row], width: int, separator: str, notes: Notes
) -> list[list[str]]:
    """Give every row the table's width, or refuse where a cell could land in the wrong column."""
    cells = [row.cells if "".join(row.cells[width:]).strip() else row.cells[:width] for row in rows]
    uneven = [index for index, row in enumerate(cells) if len(row) != width]
    if not uneven:
        return cells
    even = [row for row in cells if len(row) == width]
    columns = [Profile.of(column) for column in zip(*even, strict=True)]
    for index in uneven:
        repaired = _repair(cells[index], columns, separator) if even else None
        if repaired is None:
            raise ValueError(
                f"{source}, {rows[index].place}: {counted(len(cells[index]), 'cell')} where the "
                f"table has {width}, starting {quoted(separator.join(cells[index]))}. A cell that "
                f"holds {separator!r} or a line break must be in double quotes."
            )
        cells[index] = repaired
    if long := [rows[index].place for index in uneven if len(rows[index].cells) > width]:
        notes.warn(f"{source}: extra tabs are read as part of the text ({some(long)}).")
    if short := [rows[index].place for index in uneven if len(rows[index].cells) < width]:
        notes.warn(f"{source}: missing cells at the end are read as blank ({some(short)}).")
    return cells


def _repair(row: list[str], columns: list[Profile], separator: str) -> list[str] | None:
    text = max(range(len(columns)), key=lambda position: columns[position].length)
    extra = len(row) - len(columns)
    prose = [position for position, column in enumerate(columns) if column.is_prose]
    if extra < 0 and len(row) > text:
        repaired = row + [""] * -extra
    # A stray comma may as well be the title's. A stray tab comes from a crawled body, and
    # cannot move anything else while the columns of prose stand side by side.
    elif extra > 0 and separator == "\t" and prose and prose[-1] - prose[0] < len(prose):
        end = text + extra + 1
        repaired = [*row[:text], separator.join(row[text:end]), *row[end:]]
    else:
        return None
    fits = all(column.admits(cell) for column, cell in zip(columns, repaired, strict=True))
    return repaired if fits else None
