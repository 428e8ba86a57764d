"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from galpi.readers.cells import as_text
from galpi.readers.names import role_of
from galpi.readers.table import Notes, Table, column_names, quoted, some

# Numbers stay as they are written: a long id does not survive as a float.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_MAX_COLUMNS = 1000


def read_json(source: str, text: str, notes: Notes) -> Table:
    try:
        placed = _records(source, list(_values(text)), notes)
        records = [_fields(source, place, record) for place, record in placed]
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{source}, line {error.lineno}, column {error.colno}: this is not valid JSON "
            f"({error.msg}) near {quoted(text[max(0, error.pos - 15) : error.pos + 20])}."
        ) from error
    except RecursionError as error:
        raise ValueError(f"{source} is nested too deeply to be a list of articles.") from error
    keys = list(dict.fromkeys(key for record in records for key in record))
    if len(keys) > _MAX_COLUMNS:
        raise ValueError(
            f"{source} has {len(keys):,} different keys; the limit is {_MAX_COLUMNS:,}. "
            "Give each article an object with the same keys."
        )
    rows = [[record.get(key, "") for key in keys] for record in records]
    frame = pd.DataFrame(rows, columns=column_names(keys), dtype=object)
    return Table(source, frame, [place for place, _ in placed])


def _values(text: str) -> Iterator[tuple[str, Any]]:
    """Every top-level value, whether the file has one or one a line."""
    line, counted_to, position = 1, 0, 0
    while start := _NOT_SPACE.search(text, position):
        line += text.count("\n", counted_to, start.start())
        counted_to = start.start()
        value, position = _DECODER.raw_decode(text, start.start())
        yield f"line {line}", value


def _records(source: str, values: list[tuple[str, Any]], notes: Notes) -> list[tuple[str, Any]]:
    if len(values) != 1:
        return values
    whole = values[0][1]
    records = _unwrap(source, whole, notes) if isinstance(whole, dict) else whole
    if not isinstance(records, list):
        return values
    return [(f"record {number}", record) for number, record in enumerate(records, 1)]


def _unwrap(source: str, whole: dict[str, Any], notes: Notes) -> list[Any]:
    """Find the records in an object: it is one, or holds a list, columns or rows of them."""
    parts = list(whole.values())
    if any(role_of(key) == ("text", 0) and isinstance(whole[key], str) for key in whole):
        return [whole]
    lists = [
        key
        for key, part in whole.items()
        if isinstance(part, list) and part and all(isinstance(item, dict) for item in part)
    ]
    # One article has lists too, of its tags or its pictures.
    with_text = [key for key in lists if _has_text(whole[key][0])]
    lists = with_text if with_text or _has_text(whole) else lists
    if len(lists) > 1:
        raise ValueError(
            f"{source} has several lists that could hold the articles: "
            f"{some([repr(key) for key in lists])}. Save the one that you mean as its own file."
        )
    if lists:
        notes.say(f"{source}: read the list {lists[0]!r}.")
        return list(whole[lists[0]])
    if whole.keys() >= {"columns", "data"} and all(isinstance(part, list) for part in parts):
        raise ValueError(f'{source} has the layout "split". Save it with orient="records".')
    if parts and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        if any(map(role_of, parts[0])):
            return [{"index": key, **part} for key, part in whole.items()]
        if all(part.keys() == parts[0].keys() for part in parts):  # as pandas writes by default
            return [{name: part[key] for name, part in whole.items()} for key in parts[0]]
    if len(parts) > 1 and not any(map(role_of, whole)):
        raise ValueError(
            f"{source} is one object with the keys {some([repr(key) for key in whole])}. "
            "Save the articles as a list of objects, or as an object a line."
        )
    return [whole]


def _has_text(record: dict[str, Any]) -> bool:
    roles = (role_of(key) for key, value in record.items() if isinstance(value, str))
    return any(role and role[0] in ("text", "title") for role in roles)


def _fields(source: str, place: str, record: Any) -> dict[str, str]:
    if record is None or isinstance(record, str):
        return {"text": record or ""}
    if not isinstance(record, dict):
        raise ValueError(
            f"{source}, {place}: expected an object or a text, and found {quoted(as_text(record))}."
        )
    return dict(_flatten(record, ""))


def _flatten(record: dict[str, Any], path: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{path}{key}.")
        else:
            yield path + key, as_text(value)
