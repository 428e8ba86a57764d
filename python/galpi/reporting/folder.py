"""The folder of results: checked before the long work, filled at the end, never damaged."""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

logger = logging.getLogger("galpi")

MODEL_FILE, RECORD_FILE, SEARCH_FILE = "model.galpi", "study.json", "search.json"
CORPUS_FILES = ("corpus.galpi", "terms.csv", "summary.txt")
DOCUMENT_FILES = ("documents.csv", "groups.csv")
SEARCH_FILES = (SEARCH_FILE, "search.csv", "search.png", "search.svg", "search.pdf")
FIT_FILES = (
    *(MODEL_FILE, "topics.csv", *DOCUMENT_FILES, RECORD_FILE),
    *("report.html", "tables.xlsx", "tables", "figures", "pyldavis.npz"),
)


def model_file(given: Path) -> Path:
    """A model is named by its file, or by the folder of its results."""
    given = given.expanduser()
    return given / MODEL_FILE if given.is_dir() else given


class ResultFolder:
    def __init__(self, path: Path, names: Iterable[str], inputs: Iterable[str] = ()) -> None:
        """`names` are all the files that the command may write, whether or not this run does."""
        self.path = path.expanduser()
        self._names = list(names)
        self._check_apart_from(inputs)
        for name in self._names:
            if (self.path / name).is_dir() and not (self.path / MODEL_FILE).exists():
                raise ValueError(
                    f"{self.path / name} is not from an earlier fit, and the results need its "
                    "name. Choose another folder."
                )
        # Nothing is created yet, so a run that fails leaves no empty folder behind.
        nearest = next(p for p in (self.path, *self.path.absolute().parents) if os.path.lexists(p))
        try:
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise ValueError(
                f"Cannot write to {path}: {error.strerror} ({nearest}). Choose another folder."
            ) from error

    def _check_apart_from(self, inputs: Iterable[str]) -> None:
        folder = self.path.resolve()
        for given in inputs:
            source = Path(os.path.realpath(Path(given).expanduser()))
            if given and os.path.isdir(source) and folder.is_relative_to(source):  # noqa: PTH112
                raise ValueError(
                    f"{self.path} is within the input {given}, so the next run would read the "
                    "results as articles. Choose another folder."
                )
            if any(source.is_relative_to(folder / name) for name in self._names):
                raise ValueError(
                    f"The results would replace the input {given}. Choose another folder."
                )

    @contextmanager
    def filling(self) -> Iterator[Path]:
        """Yield a folder to write to. Its files arrive together, once all of them are whole."""
        self.path.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".galpi-", dir=self.path))
        try:
            yield staging
        except BaseException:
            shutil.rmtree(staging)
            raise
        written = sorted(file.name for file in staging.iterdir())
        try:
            self._set_aside([name for name in self._names if os.path.lexists(self.path / name)])
            _move(written, staging, self.path)
        except OSError as error:
            raise ValueError(
                f"Cannot replace {error.filename}: {error.strerror}. It may be open in another "
                f"program. The new results are in {staging}."
            ) from error
        staging.rmdir()
        logger.info("Wrote %s to %s.", ", ".join(written), self.path)

    def unused_path(self, stem: str, suffix: str) -> Path:
        self.path.mkdir(parents=True, exist_ok=True)
        names = (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
        return next(self.path / name for name in names if not os.path.lexists(self.path / name))

    def _set_aside(self, names: list[str]) -> None:
        if names:
            earlier = self.unused_path("earlier", "")
            earlier.mkdir()
            _move(names, self.path, earlier)
            logger.info("Moved the earlier results to %s.", earlier)


def _move(names: list[str], source: Path, target: Path) -> None:
    """Move all of the files or none."""
    moved = []
    try:
        for name in names:
            (source / name).rename(target / name)
            moved.append(name)
    except BaseException:
        for name in moved:
            (target / name).rename(source / name)
        raise
