"""Reading files on workers, into shards of articles."""

import logging
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd
from distributed import Client

from galpi.cluster.remote import RemoteParts, submit
from galpi.corpus.choices import Steps, check_language, read_as_chosen, sample_of
from galpi.readers.articles import NO_RECORDS, Articles
from galpi.readers.cells import tidy
from galpi.readers.options import ReadOptions, option
from galpi.readers.paths import FORMATS, distinct_files
from galpi.readers.sources import Source, read_tables
from galpi.readers.table import Notes, column_names, logger, some
from galpi.readers.unpacking import format_of
from galpi.text.terms import offsets

# It does not depend on the number of workers, and so neither does any result.
SHARD_ROWS = 5000


@dataclass(frozen=True, eq=False)
class _Contents:
    """What the client learns of a file."""

    n_rows: int
    columns: list[str]
    are_keywords: bool
    sample: list[str]
    notes: list[tuple[str, int]]  # with their levels


_Read = tuple[Articles | None, _Contents]


def shard_bounds(n_rows: int) -> list[tuple[int, int]]:
    n_shards = max(1, -(-n_rows // SHARD_ROWS))
    return list(pairwise(n_rows * shard // n_shards for shard in range(n_shards + 1)))


def read_shards(
    client: Client, source: Source, options: ReadOptions, steps: Steps, notes: Notes
) -> tuple[RemoteParts[Articles], bool]:
    """Return the articles, and whether they are lists of keywords."""
    paths = _paths_to_read_apart(source, options, notes)
    sources = [path.absolute() for path in paths] or [_absolute(source)]
    sizes = [path.stat().st_size for path in paths] or [1]
    arguments = [(own, options, steps.earlier_choices) for own in sources]
    files = RemoteParts.made(client, _read, arguments, sizes)
    contents = list(files.collect(_contents))
    for line, level in (note for own in contents for note in own.notes):
        notes.say(line, level)
    filled = [number for number, own in enumerate(contents) if own.n_rows]
    if not filled:
        raise ValueError(f"{NO_RECORDS}{some(paths) or 'the input'}.")
    are_keywords = contents[filled[0]].are_keywords
    for first, second in pairwise(filled):
        if contents[second].are_keywords != are_keywords:
            raise ValueError(
                "Some of the files hold BigKinds keywords and others hold full texts. Read them "
                f"apart, or name a column that all have with {option('text')}."
            )
        if (set(contents[first].columns) ^ set(contents[second].columns)) - {"date as written"}:
            _check_differ(client, files.homes[first], paths[first], paths[second], options)
    if not are_keywords:
        check_language([text for own in contents for text in own.sample], steps)

    columns = list(dict.fromkeys(name for own in contents for name in own.columns))
    starts = offsets([own.n_rows for own in contents]).tolist()
    cuts = []
    for number in filled:
        name = tidy(str(paths[number])) if len(filled) > 1 else None
        added = {column_names([*columns, "file"])[-1]: name} if name else {}
        first_id = None if "id" in columns else starts[number]
        for first, end in shard_bounds(contents[number].n_rows):
            cuts.append((files.futures[number], first, end, first_id, added))
    return RemoteParts.made(client, _cut, cuts, [cut[2] - cut[1] for cut in cuts]), are_keywords


def _paths_to_read_apart(source: Any, options: ReadOptions, notes: Notes) -> list[Path]:
    """None if one worker must read the whole source: how to read a .txt depends on the others."""
    given = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(given, list) or not all(isinstance(it, str | os.PathLike) for it in given):
        return []
    listing = Notes()
    paths = distinct_files(given, listing)
    has_text = any(FORMATS[format_of(path)] == "text" for path in paths)
    if has_text and options.article_per not in ("line", "block"):
        return []
    notes.lines += listing.lines
    return paths


def _absolute(source: Any) -> Any:
    """A worker has its own working folder."""
    if isinstance(source, list):
        return [_absolute(item) for item in source]
    return Path(source).expanduser().absolute() if isinstance(source, str | os.PathLike) else source


def _check_differ(client: Client, worker: str, a: Path, b: Path, options: ReadOptions) -> None:
    """One process makes one choice of columns for files with the same names."""
    if submit(client, worker, _have_same_names, [a.absolute(), b.absolute()], options).result():
        raise ValueError(
            f"{a} and {b} have the same columns, but their contents suggest different roles for "
            f"them. Name the columns with {option('text')}, title, date, id and press."
        )


def _have_same_names(paths: Sequence[Path], options: ReadOptions) -> bool:
    first, second = read_tables(paths, options, Notes())
    return first.named and first.names == second.names


class _Warnings(logging.Handler):
    """Those of this thread, since a worker may read several files at once."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: set[str] = set()
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.lines.add(record.getMessage())


def _read(source: Source, options: ReadOptions, earlier: Mapping[str, Any]) -> _Read:
    logger.addHandler(warned := _Warnings())
    try:
        articles = read_as_chosen(source, options, earlier)
    except ValueError as error:
        if not str(error).startswith(NO_RECORDS):
            raise
        return None, _Contents(0, [], False, [], [(str(error), logging.WARNING)])
    finally:
        logger.removeHandler(warned)
    notes = [(it, logging.WARNING if it in warned.lines else logging.INFO) for it in articles.notes]
    sample, columns = sample_of(articles.texts)[:10], list(articles.metadata.columns)
    return articles, _Contents(len(articles.texts), columns, articles.are_keywords, sample, notes)


def _contents(read: _Read) -> _Contents:
    return read[1]


def _cut(
    read: tuple[Articles, _Contents],
    first: int,
    end: int,
    first_id: int | None,
    added: Mapping[str, str],
) -> Articles:
    """Where no file has ids, a row's is its number in the whole corpus."""
    whole = read[0]
    table = whole.metadata.iloc[first:end].reset_index(drop=True).assign(**added)
    if first_id is not None:
        table.insert(0, "id", pd.RangeIndex(first_id + first, first_id + end).astype(str))
    elif "id" not in table:
        table.insert(0, "id", pd.Series(index=table.index, dtype="str"))
    return Articles(whole.texts[first:end], whole.are_keywords, whole.titles[first:end], table, [])
