"""Analyses kept on disk, so that a text is paid for once."""

import os
import sqlite3
import warnings
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

CacheChoice = bool | str | os.PathLike[str] | None


def cache_folder(choice: CacheChoice) -> Path | None:
    if choice is True:
        from platformdirs import user_cache_path

        return Path(os.environ.get("GALPI_CACHE") or user_cache_path("galpi")).expanduser()
    return Path(choice).expanduser().absolute() if choice else None


class Cache:
    """Bytes by key. Processes can share it. If it fails, it warns once and the work goes on."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder / "analyses.sqlite" if folder else None

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = {}
        if self._path:
            with self._surviving_failure(), closing(_connect(self._path)) as database, database:
                database.execute("BEGIN")
                for key in keys:
                    for (value,) in database.execute("SELECT value FROM kept WHERE key=?", [key]):
                        with suppress(zlib.error):  # a damaged entry is computed again
                            found[key] = zlib.decompress(value)
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        if self._path and values:
            rows = [(key, zlib.compress(value, 1)) for key, value in values.items()]
            with self._surviving_failure(), closing(_connect(self._path)) as database, database:
                database.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?)", rows)

    @contextmanager
    def _surviving_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            warnings.warn(
                f"Going on without the cache {self._path}: {error}. Delete that file, or set "
                "GALPI_CACHE to a folder that can be written.",
                stacklevel=1,
            )
            self._path = None


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # it holds the user's text
    database = sqlite3.connect(path, timeout=60)
    database.execute("CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, value BLOB)")
    return database
