"""The files that the commands write."""

from pathlib import Path

from galpi.corpus import Corpus
from galpi.models.base import TopicModel
from galpi.reporting.csv_files import write_csv
from galpi.reporting.tables import Shares, article_table, document_table, term_table, topic_table

MODEL_FILE = "model.galpi"
CORPUS_FILES = ("corpus.galpi", "terms.csv", "summary.txt")
DOCUMENT_FILES = ("documents.csv", "groups.csv")
FIT_FILES = (MODEL_FILE, "topics.csv", *DOCUMENT_FILES)


def write_corpus(folder: Path, corpus: Corpus) -> None:
    corpus.save(folder / "corpus.galpi")
    write_csv(term_table(corpus), folder / "terms.csv")
    (folder / "summary.txt").write_text(f"{corpus.summary()}\n", "utf-8", errors="replace")


def write_fit(folder: Path, model: TopicModel, corpus: Corpus) -> None:
    model.save(folder / MODEL_FILE)
    write_csv(topic_table(model), folder / "topics.csv")
    write_documents(folder, model, corpus, model.doc_topic_)


def write_documents(folder: Path, model: TopicModel, corpus: Corpus, doc_topic: Shares) -> None:
    """documents.csv always has a row per input record; groups get a file of their own."""
    documents = document_table(model, corpus, doc_topic)
    if "parent" in corpus.metadata:
        write_csv(documents, folder / "groups.csv")
        documents = article_table(model, corpus, doc_topic)
    write_csv(documents, folder / "documents.csv")
