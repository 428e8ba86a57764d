"""From whatever a user passes to tables."""

import os
from collections.abc import Iterable, Iterator, Mapping
from io import IOBase
from pathlib import Path

import pandas as pd

from galpi.readers.delimited import read_delimited
from galpi.readers.frames import read_frame, read_parquet
from galpi.readers.json_records import read_json
from galpi.readers.options import ArticleUnit, ReadOptions
from galpi.readers.paths import FORMATS, distinct_files
from galpi.readers.plain_text import holds_table, read_article_files, read_lines
from galpi.readers.table import Notes, Table
from galpi.readers.unpacking import format_of, read_text
from galpi.readers.workbook import read_workbook

OneSource = str | os.PathLike[str] | pd.DataFrame
Source = OneSource | Iterable[OneSource]


def read_tables(source: Source, options: ReadOptions, notes: Notes) -> list[Table]:
    """A table per file or DataFrame, in order. Files of one article each make one table."""
    is_other_iterable = isinstance(source, pd.Series | bytes | Mapping | IOBase)
    if is_other_iterable or not isinstance(source, Iterable | os.PathLike):
        raise _wrong_type(source)
    given = [source] if isinstance(source, str | os.PathLike | pd.DataFrame) else list(source)
    if not given:
        raise ValueError("No file was given.")
    if all(isinstance(item, pd.DataFrame) for item in given):
        return [
            read_frame(f"DataFrame {number}" if len(given) > 1 else "DataFrame", frame)
            for number, frame in enumerate(given, 1)
            if isinstance(frame, pd.DataFrame)
        ]

    paths = distinct_files(map(_checked_path, given), notes)
    is_one_file = len(given) == 1 and not Path(str(given[0])).expanduser().is_dir()
    unit = options.article_per or ("line" if is_one_file else "file")
    return list(_read_files(paths, unit, options, notes))


def _read_files(
    paths: list[Path], unit: ArticleUnit, options: ReadOptions, notes: Notes
) -> Iterator[Table]:
    texts = {path: read_text(path) for path in paths if FORMATS[format_of(path)] == "text"}
    # Among many articles, one may look like a table by chance.
    are_tables = all(holds_table(text, options) for text in texts.values())
    if unit == "file" and not are_tables and len(texts) == len(paths):
        located = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (keeps links)
        root = Path(os.path.commonpath([path.parent for path in located]))
        names = [path.relative_to(root).as_posix() for path in located]
        yield read_article_files(str(root), dict(zip(names, texts.values(), strict=True)), notes)
        return
    for path in paths:
        match FORMATS[format_of(path)]:
            case "text" if holds_table(texts[path], options):
                yield read_delimited(str(path), texts[path], options, notes)
            case "text" if options.article_per == "file":
                yield read_article_files(str(path), {path.name: texts[path]}, notes)
            case "text":
                yield read_lines(str(path), texts[path], options.article_per or "line", notes)
            case "delimited":
                yield read_delimited(str(path), read_text(path), options, notes)
            case "json":
                yield read_json(str(path), read_text(path), notes)
            case "workbook":
                yield read_workbook(path, options, notes)
            case _:
                yield read_parquet(path)


def _checked_path(item: object) -> str | os.PathLike[str]:
    if not isinstance(item, str | os.PathLike):
        raise _wrong_type(item)
    return item


def _wrong_type(value: object) -> TypeError:
    return TypeError(
        f"Expected a path, a DataFrame, or a list of either kind, not {type(value).__name__}. "
        "For texts that are already in memory, use galpi.Corpus.from_texts."
    )
