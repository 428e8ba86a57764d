"""Which local files a path stands for."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Iterable
from pathlib import Path

from galpi.readers.table import Notes, counted, quoted, some
from galpi.readers.unpacking import format_of

FORMATS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".tab": "delimited",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "workbook",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".parquet": "parquet",
    ".txt": "text",
}
# Hidden files, the lock that Office keeps beside an open file, and what macOS adds to a zip.
_NOT_THE_USERS = (".", "~$", "__MACOSX")


def is_saved_by_galpi(given: str | os.PathLike[str]) -> bool:
    """A saved corpus may have any name that does not promise another format."""
    path = Path(given).expanduser()
    if not os.path.isfile(path) or path.suffix.lower() in (*FORMATS, ".zip"):  # noqa: PTH113
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "header.json" in archive.namelist()
    except zipfile.BadZipFile:
        return path.suffix.lower() == ".galpi"  # damaged, which loading will say


def distinct_files(given: Iterable[str | os.PathLike[str]], notes: Notes) -> list[Path]:
    """The files that these files and folders stand for, in order, each once."""
    files: dict[Path, Path] = {}
    for item in given:
        for path in _list_files(item, notes):
            if files.setdefault(path.resolve(), path) is not path:
                notes.warn(f"{path} was given twice, and is read once.")
    return list(files.values())


def _list_files(given: str | os.PathLike[str], notes: Notes) -> list[Path]:
    name = os.fspath(given)
    if re.match(r"[A-Za-z][\w+.-]+:/", name) and not os.path.lexists(name):
        raise ValueError(f"{name} is a URL. galpi reads local files only: download it first.")
    path = Path(name).expanduser()
    if not name or not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a long name)
        raise FileNotFoundError(f"There is no file or folder {quoted(name, 200)}.")
    if path.is_dir():
        return _files_in(path, notes)
    if is_saved_by_galpi(path):
        raise ValueError(f"{path} was saved by galpi, and cannot be joined with other files.")
    if format_of(path) not in FORMATS:
        raise ValueError(
            f"{path} does not have the extension of a format that galpi reads: "
            f"{', '.join(FORMATS)}, also as .gz, .bz2, .xz or .zip. Rename or convert it."
        )
    return [path]


def _files_in(folder: Path, notes: Notes) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    files: list[Path] = []
    skipped: list[Path] = []
    seen: set[Path] = set()
    for name, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        parent = Path(name)
        holds_results = parent != folder and any(child.endswith(".galpi") for child in names)
        if holds_results or parent.resolve() in seen:
            skipped.append(parent)
            folders.clear()
            continue
        seen.add(parent.resolve())
        folders[:] = sorted(child for child in folders if not child.startswith(_NOT_THE_USERS))
        for path in (parent / child for child in names if not child.startswith(_NOT_THE_USERS)):
            is_read = path.is_file() and path.suffix != ".zip" and format_of(path) in FORMATS
            (files if is_read else skipped).append(path)
    if skipped:
        listed = some(sorted(str(path.relative_to(folder)) for path in skipped))
        notes.warn(f"{folder}: did not read {listed}.")
    if not files:
        raise ValueError(f"{folder} holds no file that galpi reads: {', '.join(FORMATS)}.")
    files.sort(key=_natural_order)
    texts = [path.name for path in files if FORMATS[format_of(path)] == "text"]
    if 0 < len(texts) < len(files):
        raise ValueError(
            f"{folder} holds both {counted(len(texts), 'text file')} ({some(texts, 3)}) and "
            f"{counted(len(files) - len(texts), 'table')}. Name the files that hold the articles."
        )
    return files


def _natural_order(path: Path) -> list[tuple[str, str]]:
    """2.txt comes before 10.txt, and the order is the same on every system."""
    parts = (unicodedata.normalize("NFC", part) for part in path.parts)
    return [(re.sub("[0-9]+", lambda digits: digits[0].zfill(20), part), part) for part in parts]
