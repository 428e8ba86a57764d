"""Excel workbooks."""

import re
import zipfile
from io import BytesIO
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from galpi.readers.cells import as_text
from galpi.readers.grid import Row, table_from_rows
from galpi.readers.header import find_named_header
from galpi.readers.names import comparable
from galpi.readers.options import ReadOptions, option
from galpi.readers.table import Notes, Table, some
from galpi.readers.unpacking import check_unpacked_size, open_member, read_bytes, reporting_damage

MAX_CELLS = 30_000_000
# A cell with a value: one that is only formatted closes its own tag.
_FILLED_CELL = re.compile(rb'<(?:\w{1,20}:)?c [^<>]*?r="([A-Z]{1,3})(\d{1,7})"[^<>]*+(?<!/)>')


def read_workbook(path: Path, options: ReadOptions, notes: Notes) -> Table:
    data = read_bytes(path)
    if zipfile.is_zipfile(BytesIO(data)):
        _check_size(path, data)
    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            sheets = {name: _rows(book, name) for name in _sheet_names(path, book, options)}
    except CalamineError as error:
        raise ValueError(
            f"{path} cannot be opened as a workbook: {error}. It may be damaged, locked with a "
            "password or DRM, or another format under this name. Save it again as .xlsx or CSV."
        ) from error
    sheets = {name: rows for name, rows in sheets.items() if rows}
    if len(sheets) <= 1:
        return table_from_rows(str(path), next(iter(sheets.values()), []), options, notes)

    tables = [
        name
        for name, rows in sheets.items()
        if find_named_header([row.cells for row in rows if not row.is_blank], options) is not None
    ]
    longest = max(map(len, sheets.values()))
    if len(tables) != 1 or len(sheets[tables[0]]) < min(longest, 50) // 2:
        raise ValueError(
            f"{path} has several sheets that could hold the articles: "
            f"{some([repr(name) for name in sheets], 20)}. Choose one with {option('sheet')}."
        )
    others = [repr(name) for name in sheets if name != tables[0]]
    notes.say(
        f"{path}: read the sheet {tables[0]!r} and not {some(others)}. "
        f"To change that, set {option('sheet')}."
    )
    return table_from_rows(str(path), sheets[tables[0]], options, notes)


def _sheet_names(path: Path, book: CalamineWorkbook, options: ReadOptions) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    for sheet in sheets:
        if comparable(sheet.name) == comparable(str(options.sheet)):
            return [sheet.name]
    names = some([repr(sheet.name) for sheet in sheets], 20)
    raise ValueError(f"{path} has no sheet {options.sheet!r}. Its sheets are {names}.")


def _rows(book: CalamineWorkbook, name: str) -> list[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    first = sheet.start[0] + 1 if sheet.start else 1
    return [
        Row(f"row {number}", [as_text(cell) for cell in cells])
        for number, cells in enumerate(sheet.to_python(), first)
    ]


def _check_size(path: Path, data: bytes) -> None:
    """calamine allocates the whole rectangle around the cells, and aborts if it cannot."""
    with reporting_damage(path), zipfile.ZipFile(BytesIO(data)) as archive:
        check_unpacked_size(sum(member.file_size for member in archive.infolist()), path)
        for member in archive.infolist():
            with open_member(archive, member) as stream:
                content = stream.read(member.file_size + 1)
            width = height = 0
            for letters, digits in map(re.Match.groups, _FILLED_CELL.finditer(content)):
                width, height = max(width, _column_number(letters)), max(height, int(digits))
            if width * height > MAX_CELLS:
                raise ValueError(
                    f"{path} has a sheet of {height:,} rows by {width:,} columns; the limit is "
                    f"{MAX_CELLS:,} cells. Delete any stray cell far from the table."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
