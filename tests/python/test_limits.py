"""The limits in docs/limits.md: refused at once above them, and exact below them."""

import os
import re

import numpy as np
import pytest

import galpi
from galpi import _core
from galpi.models import MODELS

MAX_WORDS, MAX_DOCUMENT_TOKENS = 4_194_304, 10_000_000
WORD_ORDER = ("bigram", "tng")


def core_corpus(words, document_starts, n_words, sentence_length=20):
    sentence_starts = np.append(np.arange(0, len(words), sentence_length), len(words))
    links = np.full(len(words), 2, np.uint8)
    links[sentence_starts[:-1]] = 0
    documents = np.searchsorted(sentence_starts, document_starts)
    return _core.Corpus(n_words, words, links, sentence_starts, documents)


def start(kind, corpus, n_topics, **options):
    if kind == "mglda":
        options |= {"n_local_topics": 1}
    return MODELS[kind](n_topics, n_jobs=1, **options)._start_chain(corpus, {})


def test_too_many_words_or_too_long_a_document_is_refused_with_its_size():
    words = np.zeros(MAX_DOCUMENT_TOKENS + 1, np.uint32)
    core_corpus(words[:-1], [0, MAX_DOCUMENT_TOKENS], MAX_WORDS)
    with pytest.raises(ValueError, match=r"distinct words .* 4194304, not 4194305"):
        core_corpus(words[:1], [0, 1], MAX_WORDS + 1)
    with pytest.raises(ValueError, match=r"document's tokens .* 10000000, not 10000001"):
        core_corpus(words, [0, len(words)], 1)


@pytest.mark.parametrize("kind", MODELS)
def test_too_many_topics_are_refused_with_the_limit(kind):
    most = {"ctm": 500, "mglda": 9_999}.get(kind, 10_000)
    with pytest.raises(ValueError, match=f"between 1 and {most:,}, not {most + 1}"):
        MODELS[kind](most + 1).fit(galpi.Corpus.from_tokens([[["a"], ["b"]]]))


@pytest.mark.parametrize("kind", MODELS)
def test_tables_that_cannot_fit_are_refused_with_the_size_needed(kind):
    """Had the tables been filled first, the system would have ended the process."""
    n_topics, n_documents = (500, 10_000_000) if kind == "ctm" else (9_999, 1)
    starts = np.minimum(np.arange(n_documents + 1), 1) * 100
    corpus = core_corpus(np.arange(100, dtype=np.uint32), starts, MAX_WORDS)
    with pytest.raises(MemoryError, match="this machine has") as caught:
        start(kind, corpus, n_topics)
    needed = float(re.search(r"would need ([\d.]+) GB", str(caught.value))[1]) * 1e9
    assert needed >= 8 * n_topics * (MAX_WORDS + n_documents)


def check_counts(kind, n_documents, length, sentence_length=20):
    """Word 0 is 20 in 21 tokens, and one topic takes them, so that single cells grow large."""
    words = (np.arange(n_documents * length) % 21 == 20).astype(np.uint32)
    corpus = core_corpus(words, np.arange(n_documents + 1) * length, 2, sentence_length)
    options = {"kind_prior": (1e6, 1), "learn_priors": False} if kind == "mglda" else {}
    chain = start(kind, corpus, 1, schedule="fast", **options)
    if kind in WORD_ORDER:  # skip most of the warm start, which is LDA
        sweep = _core.WORD_ORDER_WARM_SWEEPS - 1
        skipped = {"position": np.array([sweep, 0, 1], np.uint32), "trace": np.zeros(sweep // 10)}
        chain.restore(chain.state() | skipped)
    chain.train(3)
    estimate = chain.current_estimate()
    by_word = estimate["word_topic"].reshape(2, -1).sum(axis=1, dtype=np.float64)
    by_word += estimate.get("background", 0)
    # An estimate is in single precision, which rounds an odd count above 2 ** 24 by 1.
    np.testing.assert_allclose(by_word, np.bincount(words), rtol=0, atol=2 * (len(words) > 2**24))
    by_document = estimate["doc_topic"].reshape(n_documents, -1).sum(axis=1, dtype=np.float64)
    total = {"ctm": 1, "slda": length / sentence_length}.get(kind, length)
    np.testing.assert_allclose(by_document, total, rtol=1e-6)
    assert -5 < chain.log_likelihood() < 0
    return MODELS[kind]._freeze(estimate), corpus


@pytest.mark.parametrize("sentence_length", [1, 20, 105_000])
@pytest.mark.parametrize("kind", MODELS)
def test_no_count_overflows_in_a_document_of_100_000_tokens(kind, sentence_length):
    predictor, corpus = check_counts(kind, 1, 105_000, sentence_length)
    shares, by_sentence = predictor.infer(corpus, True, 1)
    assert shares.sum() == pytest.approx(1)
    assert 0 < by_sentence.sum() < 105_001
    # The two words' frequencies alone give -0.19 a token.
    assert -0.25 < predictor.log_probabilities(corpus, 2, 1).mean() < 0


@pytest.mark.parametrize("kind", os.environ.get("GALPI_LARGE_MODELS", "lda").split(","))
def test_no_count_overflows_with_a_word_of_20_million_occurrences(kind):
    check_counts(kind, 21_000, 1000)
