"""The topics of each sentence."""

from typing import Any

import numpy as np
import pandas as pd

from galpi.corpus import Corpus
from galpi.models.fit import Fit
from galpi.text.preparation import Preparation, as_documents


def as_corpus(new: Any, preparation: Preparation) -> Corpus:
    """A Corpus, one text, raw texts or token lists, under a model's preparation."""
    if isinstance(new, Corpus):
        return new.prepared_as(preparation)
    documents = as_documents([new] if isinstance(new, str) else new, "a Corpus, texts or tokens")
    if any(isinstance(document, str) for document in documents):
        return Corpus.from_texts(documents, reprints=False, preparation=preparation)
    return Corpus.from_tokens(documents, preparation=preparation)


def sentence_table(fit: Fit, corpus: Corpus, n_threads: int) -> pd.DataFrame:
    """A sentence with no known word has no topic and blank shares."""
    arrays = corpus.arrays
    _, tokens = fit.predictor.infer(fit.core_corpus(arrays), True, n_threads)
    tokens = tokens.reshape(-1, fit.n_topics)
    totals = tokens.sum(axis=1)
    shares = tokens / np.where(totals > 0, totals, np.nan)[:, None]
    rows = np.repeat(np.arange(len(arrays)), np.diff(arrays.document_starts))
    table = pd.DataFrame(
        {"document": rows, "sentence": np.arange(len(rows)) - arrays.document_starts[rows]}
    )
    if corpus.texts is not None:
        table["start"], table["end"] = corpus.sentence_spans.T
        spans = zip(rows.tolist(), corpus.sentence_spans.tolist(), strict=True)
        table["text"] = [corpus.texts[row][start:end] for row, (start, end) in spans]
    table["n_tokens"] = np.diff(arrays.sentence_starts)
    table["topic"] = pd.Series(tokens.argmax(axis=1), dtype="Int64").mask(totals <= 0)
    return table.join(pd.DataFrame(shares).add_prefix("topic_"))
