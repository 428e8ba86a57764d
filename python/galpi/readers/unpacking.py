"""A local file's bytes and text, unpacked up to a limit."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

MAX_UNPACKED_BYTES = 1 << 30
_CHUNK = 1 << 22


def check_unpacked_size(size: int, source: object) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"{source} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes. "
            "Split it into several files, or save it as uncompressed CSV or JSON Lines."
        )


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile bounds its memory only for these two methods.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("it uses an unusual compression method")
    return archive.open(member)


def _only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not member.filename.startswith("__MACOSX/")
    ]
    if len(members) != 1:
        raise ValueError(
            f"{archive.filename} holds {len(members)} files. Unpack it and give the folder."
        )
    return members[0]


def _open_zip(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:  # the member keeps the file open
        return open_member(archive, _only_member(archive))


_OPENERS: dict[str, Callable[[Path], IO[bytes] | BufferedIOBase]] = {
    ".gz": gzip.GzipFile,
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
    ".zip": _open_zip,
}


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise
    except (EOFError, OSError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as e:
        raise ValueError(f"{path} cannot be unpacked: {e}. Download or save it again.") from e


def format_of(path: Path) -> str:
    """The extension that tells the format: `.csv` for both `a.CSV` and `a.csv.gz`."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with reporting_damage(path), zipfile.ZipFile(path) as archive:
            return Path(_only_member(archive).filename).suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _OPENERS else suffix


def read_bytes(path: Path) -> bytes:
    opener = _OPENERS.get(path.suffix.lower())
    if opener is None:
        return path.read_bytes()
    data = bytearray()
    with reporting_damage(path), opener(path) as stream:
        while chunk := stream.read(_CHUNK):
            data += chunk
            check_unpacked_size(len(data), path)
    return bytes(data)


def read_text(path: Path) -> str:
    """The file's text, with every kind of line end as a line feed."""
    data = read_bytes(path)
    match = from_bytes(data, cp_isolation=["utf_8", "cp949", "utf_16"], threshold=1.0).best()
    if match is None:
        raise ValueError(
            f"{path} is not text in UTF-8, CP949 or UTF-16: it has another encoding, is cut off, "
            "or is not a text file. Save it again as UTF-8."
        )
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
