"""The container of saved files: a zip of one JSON header and plain arrays."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from galpi.atomic import replacing

Arrays = dict[str, NDArray[Any]]

MAX_UNPACKED_BYTES = 1 << 38
_HEADER = "header.json"
_DTYPES = frozenset({"|b1", "|u1", "<u2", "<u4", "<u8", "<i4", "<i8", "<f4", "<f8"})
_CHUNK = 1 << 24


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
    members = {name: np.ravel(array).view(np.uint8).data for name, array in arrays.items()}
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, data in {_HEADER: json.dumps(header).encode(), **members}.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)


def read_archive(path: str | PathLike[str], kind: str, version: int) -> tuple[Any, Arrays]:
    """Return the JSON content and the arrays of a file of this kind, up to this version."""
    with reporting_damage(path, kind), zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}")
        header = json.loads(_read_member(archive, _HEADER))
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
        raise DamagedFileError(f"{path} is damaged or is not a galpi {kind}: {error}") from error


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
    if archive.getinfo(name).file_size != math.prod(shape) * np.dtype(dtype).itemsize:
        raise ValueError(f"{name} does not have the size of its shape {shape}")
    return np.frombuffer(_read_member(archive, name), dtype).reshape(shape)
