"""Articles: each record's text or keywords, with metadata under galpi's column names."""

from dataclasses import dataclass
from itertools import groupby

import pandas as pd

from galpi.readers.cells import as_text, tidy
from galpi.readers.columns import choose_columns
from galpi.readers.dates import read_dates
from galpi.readers.options import ReadOptions, option
from galpi.readers.sources import Source, read_tables
from galpi.readers.table import Notes, Table, column_names, counted, quoted, some

NO_RECORDS = "There are no records in "  # a cluster tells an empty file from a bad one by this
_OWN_COLUMNS = ("id", "title", "date", "press", "excluded")
_RESERVED = (*_OWN_COLUMNS, "parent")


@dataclass(frozen=True, eq=False)
class Articles:
    texts: list[str]  # for keywords, the cell that lists them
    are_keywords: bool
    titles: list[str]  # blank where there is none, or where the title is the text
    metadata: pd.DataFrame
    notes: list[str]

    @property
    def keywords(self) -> list[list[str]]:
        cells = ((tidy(text) or "").replace("\n", ",") for text in self.texts)
        return [[term for part in cell.split(",") if (term := part.strip())] for cell in cells]


def read_articles(source: Source, options: ReadOptions) -> Articles:
    notes = Notes()
    tables = read_tables(source, options, notes)
    if empty := [table.source for table in tables if table.frame.empty]:
        if len(empty) == len(tables):
            raise ValueError(f"{NO_RECORDS}{some(empty)}.")
        notes.warn(f"{NO_RECORDS}{some(empty)}.")
    tables = [table for table in tables if not table.frame.empty]
    parts = [_articles(table, options, notes) for table in _join_alike(tables)]
    if len({part.are_keywords for part in parts}) > 1:
        raise ValueError(
            "Some of the files hold BigKinds keywords and others hold full texts, which cannot be "
            f"compared. Read them apart, or name a column that all have with {option('text')}."
        )
    metadata = pd.concat([part.metadata for part in parts], ignore_index=True)
    if len(tables) > 1:
        files = [tidy(table.source) for table in tables for _ in table.places]
        metadata[column_names([*metadata, "file"])[-1]] = files
    if "id" in metadata and (repeats := metadata["id"].dropna().duplicated()).any():
        listed = some([quoted(id_) for id_ in metadata["id"].dropna()[repeats].unique()], 3)
        notes.warn(f"Ids repeat in {counted(int(repeats.sum()), 'record')}, all kept: {listed}.")
    own = [name for name in _OWN_COLUMNS if name in metadata]
    return Articles(
        [text for part in parts for text in part.texts],
        parts[0].are_keywords,
        [title for part in parts for title in part.titles],
        metadata[own + [name for name in metadata if name not in own]],
        notes.lines,
    )


def _join_alike(tables: list[Table]) -> list[Table]:
    """Join neighbours with the same column names, so that they get one choice of columns."""
    joined = []
    for _, group in groupby(tables, lambda t: t.names if t.named else t.source):
        first, *rest = alike = list(group)
        frame = pd.concat([t.frame.astype(object) for t in alike], ignore_index=True)
        places = [f"{table.source}, {place}" for table in alike for place in table.places]
        source = f"{first.source} and {len(rest):,} more"
        joined.append(Table(source, frame, places) if rest else first)
    return joined


def _articles(table: Table, options: ReadOptions, notes: Notes) -> Articles:
    chosen = choose_columns(table, options)
    roles = [role for role in ("text", "keywords", *_OWN_COLUMNS) if role in chosen]
    said = ", ".join(f"{role} from {chosen[role]!r}" for role in roles)
    if absent := [role for role in ("title", "date", "id", "press") if role not in chosen]:
        said += f"; no column for {', '.join(absent)}"
    notes.say(f"{table.source}: {counted(len(table.frame), 'record')}; {said}.")

    def cells(role: str) -> list[str | None]:
        return [tidy(cell) for cell in table.cells(chosen[role])]

    columns = {role: _strings(cells(role)) for role in chosen.keys() & {"id", "title", "press"}}
    if "date" in chosen:
        columns |= _dates(table, cells("date"), options, notes)
    if "flags" in chosen:
        columns["excluded"] = _exclusions(table, cells("flags"), notes)
    for name in table.names:
        if name not in chosen.values() or name == chosen.get("flags"):
            kept_as = column_names([*dict.fromkeys([*_RESERVED, *columns]), name])[-1]
            if kept_as != name:
                notes.say(f"{table.source}: the column {name!r} is kept as {kept_as!r}.")
            columns[kept_as] = _other_column(table.frame[name])

    body = chosen.get("keywords") or chosen["text"]
    texts = [as_text(cell) for cell in table.cells(body)]
    has_titles = chosen.get("title", body) != body
    titles = [title or "" for title in cells("title")] if has_titles else [""] * len(texts)
    metadata = pd.DataFrame(columns, index=pd.RangeIndex(len(texts)))
    return Articles(texts, "keywords" in chosen, titles, metadata, [])


def _strings(cells: list[str | None]) -> pd.Series:
    return pd.Series(cells, dtype=object).infer_objects()


def _other_column(column: pd.Series) -> pd.Series:
    if pd.api.types.infer_dtype(column) != "string":
        return column
    return _strings([tidy(cell) for cell in column.tolist()])


def _dates(
    table: Table, cells: list[str | None], options: ReadOptions, notes: Notes
) -> dict[str, pd.Series]:
    read = read_dates(filter(None, cells), options.date_format)
    dates = [read[cell] if cell else None for cell in cells]
    if conventions := sorted({date.convention for date in dates if date and date.convention}):
        notes.say(f"{table.source}: in the dates, {'; '.join(conventions)}.")
    columns = {"date": pd.Series([date and date.value for date in dates], dtype="datetime64[us]")}
    unread = [
        f"{place} {quoted(cell)}"
        for place, cell in zip(table.places, cells, strict=True)
        if cell and read[cell] is None
    ]
    if unread:
        notes.warn(
            f"{table.source}: left {counted(len(unread), 'date')} blank as incomplete, ambiguous "
            f"or unknown in form: {some(unread, 3)}. They are kept in 'date as written'. "
            f"To read them, set {option('date_format')} to a pattern such as %d/%m/%Y."
        )
        columns["date as written"] = _strings(cells)
    return columns


def _exclusions(table: Table, flags: list[str | None], notes: Notes) -> pd.Series:
    """BigKinds marks a copy of another article 중복, and notices and the like 예외."""
    reasons = [
        "flagged" if "예외" in flag else "reprint" if "중복" in flag else None
        for flag in (flag or "" for flag in flags)
    ]
    if any(reasons):
        reprints, flagged = reasons.count("reprint"), reasons.count("flagged")
        notes.say(
            f"{table.source}: not trained on, as BigKinds marks them: "
            f"{reprints:,} 중복 (reprint) and {flagged:,} 예외 (flagged)."
        )
    return _strings(reasons)
