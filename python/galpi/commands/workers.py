"""What changes in a command with `--scheduler`."""

# mypy: allow-untyped-calls

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from galpi.commands.options import RunOptions
from galpi.corpus import Corpus
from galpi.models.base import TopicModel
from galpi.models.training import AnyCorpus
from galpi.reporting.csv_files import write_tables
from galpi.reporting.folder import MODEL_FILE, ResultFolder
from galpi.reporting.tables import document_tables, topic_table
from galpi.reporting.terminal import print_topics

if TYPE_CHECKING:
    from distributed import Client

logger = logging.getLogger("galpi")

MOST_TOKENS_TO_REPORT = 10_000_000  # a report needs them all in one process


@contextmanager
def connected(run: RunOptions) -> Iterator["Client | None"]:
    if run.scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask: pip install 'galpi[cluster]'.") from None
    with Client(run.scheduler, set_as_default=False) as client:
        yield client


def here(corpus: AnyCorpus) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else corpus.collect()


def is_too_large_to_report(corpus: AnyCorpus) -> bool:
    return not isinstance(corpus, Corpus) and corpus.lengths.sum() > MOST_TOKENS_TO_REPORT


def write_without_report(model: TopicModel, corpus: AnyCorpus, folder: ResultFolder) -> None:
    tables = {"topics": topic_table(model)} | document_tables(model, corpus, model.doc_topic_)
    with folder.filling() as staging:
        model.save(staging / MODEL_FILE)
        write_tables(tables, staging)
    logger.warning(
        "A report would bring all the tokens to this machine, so there is none. For one on some "
        "of the articles: galpi report %s FILE --out DIR",
        folder.path,
    )
    print_topics(topic_table(model, n_words=10), with_names=bool(model._fitted().names))
