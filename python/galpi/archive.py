"""The container of saved files: a zip of one JSON header and plain arrays."""

import json
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from galpi import _core
from galpi.atomic import replacing

Arrays = dict[str, NDArray[Any]]

# A file may take this many times its own size in memory, or the allowance if that is more.
MAX_EXPANSION = 100
ALLOWANCE = 1 << 28
_JSON_EXPANSION = 25  # at worst, as in a list of empty lists
_HEADER = "header.json"
_DTYPES = frozenset({"|b1", "|u1", "<u2", "<u4", "<u8", "<i4", "<i8", "<f4", "<f8"})
_CHUNK = 1 << 18


class DamagedFileError(ValueError):
    """A saved file cannot be read."""


def write_archive(
    path: str | PathLike[str],
    kind: str,
    version: int,
    content: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
) -> None:
    """Write the file whole or not at all. Equal input gives equal bytes."""
    header = {
        "kind": kind,
        "version": version,
        "content": content,
        "arrays": {name: [array.dtype.str, array.shape] for name, array in arrays.items()},
    }
    members = {_HEADER: memoryview(json.dumps(header).encode())}
    members |= {name: np.ravel(array).view(np.uint8).data for name, array in arrays.items()}
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
        # Tables of nearly all zeros can pack more tightly than the reader allows.
        packed = sum(member.compress_size for member in archive.infolist())
        if (lacking := _least_file_size(archive) - packed) > 0:
            archive.writestr(zipfile.ZipInfo("padding"), bytes(lacking), zipfile.ZIP_STORED)


def read_archive(path: str | PathLike[str], kind: str, version: int) -> tuple[Any, Arrays]:
    """Return the JSON content and the arrays of a file of this kind, up to this version."""
    path = Path(path).expanduser()
    with reporting_damage(path, kind), zipfile.ZipFile(path) as archive:
        packed = path.stat().st_size
        unpacked = sum(member.file_size for member in archive.infolist())
        if packed < _least_file_size(archive):
            raise ValueError(
                f"it has {packed:,} bytes and would unpack to {unpacked:,}, which is more than any "
                "file of that size that galpi writes"
            )
        _core.require_memory(f"The saved {kind}", unpacked)
        header = json.loads(_read_member(archive, _HEADER))
        if not re.fullmatch("[a-z]{1,20}", header["kind"]) or type(header["version"]) is not int:
            raise ValueError("its header names no kind and version")
        if header["kind"] != kind:
            raise DamagedFileError(f"{path} holds a {header['kind']}, not a {kind}.")
        if header["version"] > version:
            raise DamagedFileError(
                f"{path} has format version {header['version']}, and this galpi reads up to "
                f"{version}. Upgrade galpi."
            )
        arrays = {
            name: _read_array(archive, name, dtype, shape)
            for name, (dtype, shape) in header["arrays"].items()
        }
        return header["content"], arrays


@contextmanager
def reporting_damage(path: str | PathLike[str], kind: str) -> Iterator[None]:
    """Turn whatever a malformed file raises into a DamagedFileError that names the file."""
    try:
        yield
    except (DamagedFileError, FileNotFoundError, PermissionError, IsADirectoryError):
        raise
    except (
        ArithmeticError,
        AttributeError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        # The cause may quote the file, whose control characters must not reach a terminal.
        cause = "".join(it if it.isprintable() else " " for it in cause[:300]) or "it is cut short"
        raise DamagedFileError(f"{path} is damaged or is not a galpi {kind}: {cause}") from error


def _least_file_size(archive: zipfile.ZipFile) -> int:
    """The size below which a file with these members counts as a decompression bomb."""
    memory = sum(
        member.file_size * (_JSON_EXPANSION if member.filename == _HEADER else 1)
        for member in archive.infolist()
        if member.compress_type != zipfile.ZIP_STORED  # which the reader never opens
    )
    return memory // MAX_EXPANSION if memory > ALLOWANCE else 0


def _read_member(archive: zipfile.ZipFile, name: str) -> bytearray:
    if archive.getinfo(name).compress_type != zipfile.ZIP_DEFLATED:
        raise ValueError(f"{name} is not deflated")
    # Chunks, so that memory follows the bytes really there and not the size declared.
    data = bytearray()
    with archive.open(name) as member:
        while chunk := member.read(_CHUNK):
            data += chunk
    return data


def _read_array(archive: zipfile.ZipFile, name: str, dtype: str, shape: list[int]) -> NDArray[Any]:
    if dtype not in _DTYPES:
        raise ValueError(f"{name} has the unknown type {dtype}")
    if len(shape) > 2 or not all(type(size) is int and 0 <= size < 1 << 48 for size in shape):
        raise ValueError(f"{name} has an impossible shape")
    if archive.getinfo(name).file_size != math.prod(shape) * np.dtype(dtype).itemsize:
        raise ValueError(f"{name} does not have the size of its shape {shape}")
    array = np.frombuffer(_read_member(archive, name), dtype).reshape(shape)
    if dtype == "|b1" and array.view(np.uint8).max(initial=0) > 1:
        raise ValueError(f"{name} holds a value that is neither true nor false")
    return array
