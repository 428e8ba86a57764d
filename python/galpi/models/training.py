"""Running a chain on a corpus."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, NoReturn

import numpy as np
import pandas as pd
from tqdm import tqdm

from galpi import _core
from galpi.archive import Arrays
from galpi.corpus import Corpus
from galpi.models import checks
from galpi.models.chains import Chain, RemoteCorpus, TrainingSet
from galpi.models.checkpoints import Checkpoint
from galpi.models.fit import Floats, core_corpus, fingerprint_of, infer_shares
from galpi.token_arrays import TokenArrays

if TYPE_CHECKING:
    from galpi.models.base import TopicModel

AnyCorpus = Corpus | RemoteCorpus
Report = Callable[[int], object]

_STEP_SECONDS = 1.0


def checked_corpus(corpus: object) -> Corpus:
    if isinstance(corpus, RemoteCorpus):
        refuse_remote()
    if not isinstance(corpus, Corpus):
        raise TypeError(
            f"Expected a Corpus, not {type(corpus).__name__}. Make one with galpi.read, "
            "Corpus.from_texts or Corpus.from_tokens."
        )
    return corpus


def checked_any_corpus(corpus: object) -> AnyCorpus:
    return corpus if isinstance(corpus, RemoteCorpus) else checked_corpus(corpus)


def training_tokens(corpus: Corpus) -> TokenArrays:
    """The rows that are trained on."""
    arrays, rows = corpus.arrays, np.flatnonzero(corpus.trained)
    if len(rows) == 0:
        refuse_empty(corpus.metadata, bool(arrays.n_unknown.any()))
    return arrays if len(rows) == len(arrays) else arrays.take(rows)


def refuse_remote() -> NoReturn:
    raise TypeError(
        "This needs the corpus in one process, and it is on a cluster. Use corpus.collect()."
    )


def refuse_empty(metadata: pd.DataFrame, has_unknown_words: bool) -> NoReturn:
    reasons = metadata["excluded"].value_counts()
    causes = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    raise ValueError(
        f"The corpus is empty: it has no document to train on ({causes or 'it has no rows'})."
        + (" Try a lower min_df." if has_unknown_words else "")
    )


def check_order(model: "TopicModel", ordered: bool) -> None:
    if (model.needs_order or model.needs_sentences) and not ordered:
        need = "the order of words" if model.needs_order else "sentences"
        raise ValueError(
            f"{type(model).__name__} needs {need}, and this input has no word order or sentences: "
            "it is a bag of words or a list of keywords, such as BigKinds' 키워드 column. Give it "
            "the articles' full text, or use LDA, HDP or CTM."
        )


def training_set(model: "TopicModel", corpus: AnyCorpus) -> TrainingSet:
    if isinstance(corpus, RemoteCorpus):
        return corpus._training_set(model)
    tokens, n_words = training_tokens(corpus), len(corpus.vocabulary)
    check_order(model, tokens.ordered)
    if model.needs_sentences and not tokens.has_sentences:
        raise ValueError(
            f"{type(model).__name__} needs sentence boundaries, and this corpus has none. Give "
            "it raw text or lists of sentences of words, or use LDA."
        )

    def infer_others(estimate: Arrays) -> Floats:
        if corpus.trained.all():
            return np.empty((0, len(estimate["alpha"])))
        others = corpus.arrays.take(np.flatnonzero(~corpus.trained))
        return infer_shares(model._freeze(estimate), others, checks.thread_count(model.n_jobs))

    return TrainingSet(
        tokens.lengths,
        len(tokens.sentence_starts) - 1,
        fingerprint_of(tokens, corpus.vocabulary),
        lambda inherited: nullcontext(model._start_chain(core_corpus(tokens, n_words), inherited)),
        infer_others,
    )


def run_chain(
    chain: Chain,
    n_sweeps: int | None,
    progress: bool | None,
    name: str,
    checkpoint: Checkpoint | None = None,
) -> None:
    start = chain.n_sweeps()
    last = start + (n_sweeps or _core.Chain.MAX_AUTOMATIC_SWEEPS)
    if checkpoint:
        checkpoint.pick_up(chain, last, n_sweeps is None)
    with _progress_bar(start, n_sweeps, progress, name) as report:
        if checkpoint is None and isinstance(chain, _core.Chain):
            chain.train(n_sweeps, report)
        else:
            _train_in_steps(chain, last, n_sweeps is None, report, checkpoint)
        report(chain.n_sweeps())


def _train_in_steps(
    chain: Chain, last: int, until_converged: bool, report: Report, checkpoint: Checkpoint | None
) -> None:
    """Steps of about a second, which end wherever the chain may converge or is to be written."""
    stops = [_core.Chain.TRACE_INTERVAL] if until_converged else []
    if checkpoint and checkpoint.every:
        stops.append(checkpoint.every)
    pace, written = 1, chain.n_sweeps()
    try:
        while (done := chain.n_sweeps()) < last and not (until_converged and chain.converged()):
            step = min(pace, last - done, *(stop - done % stop for stop in stops))
            began = time.perf_counter()
            chain.train(step, report)
            pace = min(4 * pace, 1 + int(_STEP_SECONDS * step / (time.perf_counter() - began)))
            report(done + step)
            if checkpoint and checkpoint.is_due(done + step):
                checkpoint.write(chain)
                written = done + step
    except KeyboardInterrupt:
        if checkpoint:
            checkpoint.write(chain)
        raise
    if checkpoint and written < done:
        checkpoint.write(chain)


def shows_progress(progress: bool | None) -> bool:
    if progress is not None:
        return checks.flag("progress", progress)
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def _progress_bar(
    start: int, n_sweeps: int | None, progress: bool | None, name: str
) -> Iterator[Report]:
    """With progress=None, a bar appears after a second if someone is watching."""
    if not shows_progress(progress):
        yield lambda _: None
        return
    label = name if n_sweeps else f"{name}, until converged"
    with tqdm(total=n_sweeps, desc=label, unit=" sweeps", delay=0 if progress else 1) as bar:
        yield lambda done: bar.update(done - start - bar.n)
