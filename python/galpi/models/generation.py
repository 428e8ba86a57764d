"""Drawing documents from a fitted model."""

from itertools import pairwise

import numpy as np

from galpi.corpus import Corpus
from galpi.models import checks
from galpi.models.fit import Fit
from galpi.token_arrays import Link, TokenArrays

_MAX_TOKENS = 200_000_000


def draw_corpus(fit: Fit, n: int, length: int | None, random_state: int, n_threads: int) -> Corpus:
    seed = checks.seed(random_state)
    shape = _draw_shape(fit, checks.whole_number("n", n, 1, _MAX_TOKENS), length, seed)
    words, _ = fit.predictor.generate(fit.core_corpus(shape), seed, n_threads)
    terms = np.array(fit.preparation.vocabulary, dtype=object)[words]
    sentences = [terms[a:b].tolist() for a, b in pairwise(shape.sentence_starts.tolist())]
    documents = [sentences[a:b] for a, b in pairwise(shape.document_starts.tolist())]
    return Corpus.from_tokens(documents, preparation=fit.preparation)


def _draw_shape(fit: Fit, n: int, length: int | None, seed: int) -> TokenArrays:
    """Documents and sentences without their words. No model has a story for their lengths."""
    n_trained = int(fit.trained.sum())
    mean = fit.n_tokens / n_trained
    if length is not None:
        mean = checks.whole_number("length", length, 1, 10_000_000)
    if n * mean > _MAX_TOKENS:
        raise ValueError(f"That is {n * mean:,.0f} tokens; one call draws {_MAX_TOKENS:,} at most.")
    random = np.random.default_rng(seed)
    lengths = 1 + random.poisson(max(mean - 1, 0), n) if length is None else np.full(n, length)
    token_starts = np.concatenate([[0], np.cumsum(lengths)])
    inner_breaks = (fit.n_sentences - n_trained) / max(fit.n_tokens - n_trained, 1)
    opens_sentence = random.random(token_starts[-1], dtype=np.float32) < inner_breaks
    opens_sentence[token_starts[:-1]] = True
    sentence_starts = np.append(np.flatnonzero(opens_sentence), token_starts[-1])
    return TokenArrays(
        words=np.zeros(len(opens_sentence), np.uint32),
        links=np.where(opens_sentence, np.uint8(Link.BREAK), np.uint8(Link.SPACE)),
        sentence_starts=sentence_starts,
        opens_paragraph=np.zeros(len(sentence_starts) - 1, np.bool_),
        document_starts=np.searchsorted(sentence_starts, token_starts),
        n_unknown=np.zeros(n, np.int64),
        ordered=True,
        has_sentences=True,
    )
