"""Finding the row of column names, which may be missing or have a title above it."""

from collections import Counter
from collections.abc import Sequence

from galpi.readers.cells import Profile, kind_of
from galpi.readers.names import comparable, role_of
from galpi.readers.options import ReadOptions

Cells = Sequence[str]

_DEEPEST = 20
_LONGEST_NAME = 60
_ROWS_COMPARED = 200


def find_named_header(rows: Sequence[Cells], options: ReadOptions) -> int | None:
    """The row near the top with the most known column names, or names that the user gave."""
    given = {comparable(c) for c in options.columns.values() if isinstance(c, str)}
    best, best_score = None, (0, 0)
    for index, row in enumerate(rows[:_DEEPEST]):
        # Years and survey questions are names too, when they stand beside 본문.
        if not _could_be_names(row) and ("text", 0) not in map(role_of, row):
            continue
        others = [
            other for other in rows[: 2 * _DEEPEST] if other != row and len(other) == len(row)
        ]
        known = sum(
            (role_of(cell) is not None or comparable(cell) in given)
            # A label such as 뉴스 comes again in other records; a name does not.
            and not any(other[position] == cell and all(other) for other in others)
            for position, cell in enumerate(row)
        )
        score = (known, _filled(row))
        if known and score > best_score and not _has_record_above(rows, index):
            best, best_score = index, score
    if best is None:
        return None
    is_title = rows[best][0].strip() and 2 * _filled(rows[best]) < _usual_count(rows[best:])
    return None if is_title else best


def find_header(rows: Sequence[Cells], options: ReadOptions) -> tuple[int, bool]:
    """Return the table's first row, and whether that row holds the column names."""
    if options.header is not False and (index := find_named_header(rows, options)) is not None:
        return index, True
    start = _first_table_row(rows)
    if options.header is not None:
        return start, options.header
    return start, _differs_from_records(rows[start], rows[start + 1 : _ROWS_COMPARED])


def _usual_count(rows: Sequence[Cells]) -> int:
    """The commonest number of filled cells in a row; of equally common ones, the largest."""
    counts = Counter(map(_filled, rows[:_ROWS_COMPARED]))
    return max(counts, key=lambda count: (counts[count], count))


def _filled(row: Cells) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _could_be_names(row: Cells) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    counts_up = cells == [str(number) for number in range(len(cells))]  # as pandas numbers them
    return counts_up or all(len(c) <= _LONGEST_NAME and kind_of(c) == "words" for c in cells)


def _has_record_above(rows: Sequence[Cells], index: int) -> bool:
    """Whether taking this row for the header would skip what looks like data."""
    width = _filled(rows[index])
    if width == 1:
        return index > 3 or not all(map(_could_be_names, rows[:index]))
    return width > 2 and any(
        _filled(row) >= width and not _could_be_names(row) for row in rows[:index]
    )


def _first_table_row(rows: Sequence[Cells]) -> int:
    """Pass over titles: short lone cells above a table of several columns."""
    if _usual_count(rows) == 1:
        return 0
    for index, row in enumerate(rows[:_DEEPEST]):
        if _filled(row) > 1 or sum(map(len, row)) > _LONGEST_NAME:
            return index
    return 0


def _differs_from_records(row: Cells, below: Sequence[Cells]) -> bool:
    if not _could_be_names(row):
        return False
    for position, cell in enumerate(row):
        column = Profile.of(other[position] for other in below if position < len(other))
        is_short = 0 < 4 * len(cell.strip()) < column.length and len(cell.split()) <= 2
        if not column.admits(cell) or (column.is_prose and is_short):
            return True
    return False
