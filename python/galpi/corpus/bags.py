"""Terms from word counts: scikit-learn's matrices and gensim's bags of words."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from galpi import _core
from galpi.text.preparation import as_documents
from galpi.text.terms import Terms, checked_word, offsets, plain_terms

MAX_TOKENS = 1 << 33
_BYTES_PER_TOKEN = 10  # a word and a link, before and after the vocabulary applies


def terms_from_counts(matrix: Any, vocabulary: Iterable[str] | Mapping[str, int]) -> Terms:
    from scipy.sparse import csr_array

    if isinstance(vocabulary, Mapping):
        if set(vocabulary.values()) != set(range(len(vocabulary))):
            raise ValueError("A vocabulary mapping must give each word its column, from 0.")
        vocabulary = sorted(vocabulary, key=vocabulary.__getitem__)
    words = as_documents(vocabulary, "a list of words")
    if np.ndim(matrix) != 2 or np.shape(matrix)[1] != len(words):
        raise ValueError(
            f"The matrix has the shape {np.shape(matrix)}, but needs a row for each document and "
            f"a column for each of the {len(words):,} words."
        )
    rows = csr_array(matrix).sorted_indices()
    return _bags(words, rows.indices, rows.data, rows.indptr)


def terms_from_bow(bow: Iterable[Iterable[tuple[int, float]]], id2word: Any) -> Terms:
    documents = [sorted(document) for document in as_documents(bow, "a list of bags of words")]
    try:
        pairs = np.array([(i, n) for document in documents for i, n in document], float)
    except (TypeError, ValueError):
        raise TypeError("Each document must be a list of (word id, count) pairs.") from None
    ids, amounts = pairs.reshape(-1, 2).T
    used, columns = np.unique(ids, return_inverse=True)
    words = []
    for word_id in used.tolist():
        try:
            if word_id < 0 or not word_id.is_integer():
                raise KeyError(word_id)
            words.append(id2word[int(word_id)])
        except LookupError:
            raise ValueError(f"id2word has no word for the id {word_id:g}.") from None
    return _bags(words, columns, amounts, offsets([len(document) for document in documents]))


def _bags(words: list[str], columns: Any, amounts: Any, row_starts: Any) -> Terms:
    amounts = np.asarray(amounts, float)
    if not (np.isfinite(amounts) & (amounts >= 0) & (amounts == np.floor(amounts))).all():
        raise ValueError(
            "Counts must be whole numbers from 0. Topic models need raw counts, as from "
            "CountVectorizer or doc2bow, not TF-IDF weights."
        )
    if amounts.sum() > MAX_TOKENS:
        raise ValueError(f"The counts add up to {amounts.sum():.3g}; the limit is {MAX_TOKENS:,}.")
    _core.require_memory("The corpus", _BYTES_PER_TOKEN * float(amounts.sum()))
    repeats = amounts.astype(np.int64)
    return plain_terms(
        [(checked_word(word),) for word in words],
        np.repeat(columns.astype(np.uint32), repeats),
        np.diff(offsets(repeats)[row_starts]),
        np.ones(len(row_starts) - 1, np.int64),
        ordered=False,
        has_sentences=False,
    )
