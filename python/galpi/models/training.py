"""Running a chain on a corpus."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from tqdm import tqdm

from galpi import _core
from galpi.corpus import Corpus
from galpi.models import checks
from galpi.token_arrays import TokenArrays


def checked_corpus(corpus: object) -> Corpus:
    if not isinstance(corpus, Corpus):
        raise TypeError(
            f"Expected a Corpus, not {type(corpus).__name__}. Make one with galpi.read, "
            "Corpus.from_texts or Corpus.from_tokens."
        )
    return corpus


def training_tokens(corpus: Corpus) -> TokenArrays:
    """The rows that are trained on."""
    arrays, rows = corpus.arrays, np.flatnonzero(corpus.trained)
    if len(rows) == 0:
        reasons = corpus.metadata["excluded"].value_counts()
        causes = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        raise ValueError(
            f"The corpus is empty: it has no document to train on ({causes or 'it has no rows'})."
            + (" Try a lower min_df." if arrays.n_unknown.any() else "")
        )
    return arrays if len(rows) == len(arrays) else arrays.take(rows)


def run_chain(chain: _core.Chain, n_sweeps: int | None, progress: bool | None, name: str) -> None:
    with _progress_bar(chain.n_sweeps(), n_sweeps, progress, name) as report:
        chain.train(n_sweeps, report)
        report(chain.n_sweeps())


def shows_progress(progress: bool | None) -> bool:
    if progress is not None:
        return checks.flag("progress", progress)
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def _progress_bar(
    start: int, n_sweeps: int | None, progress: bool | None, name: str
) -> Iterator[Callable[[int], object]]:
    """With progress=None, a bar appears after a second if someone is watching."""
    if not shows_progress(progress):
        yield lambda _: None
        return
    label = name if n_sweeps else f"{name}, until converged"
    with tqdm(total=n_sweeps, desc=label, unit=" sweeps", delay=0 if progress else 1) as bar:
        yield lambda done: bar.update(done - start - bar.n)
