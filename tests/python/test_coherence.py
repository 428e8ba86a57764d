"""Coherence against a count of every window, and against gensim."""

import math
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import galpi
from galpi import Corpus, _core
from galpi.evaluation import cooccurrence
from galpi.models.fit import core_corpus
from study_cases import corpus_with, fitted, planted


def windows_of(documents, width):
    return [
        set(words[at : at + width])
        for words in documents
        if words
        for at in range(max(len(words) - width, 0) + 1)
    ]


def brute_force(measure, words, windows):
    def p(*wanted):
        return sum(window.issuperset(wanted) for window in windows) / len(windows)

    def npmi(a, b):
        joint = p(a, b) + 1e-12
        return math.log(joint / (p(a) * p(b))) / -math.log(joint)

    if measure == "npmi":
        return fmean(npmi(a, b) for a, b in combinations(words, 2))
    if measure == "umass":
        return fmean(math.log((p(a, b) + 1e-12) / p(a)) for a, b in combinations(words, 2))
    vectors = [[npmi(a, b) for b in words] for a in words]
    total = np.sum(vectors, axis=0)
    return fmean(np.dot(v, total) / math.hypot(*v) / math.hypot(*total) for v in vectors)


def top_terms(model, n):
    return [[word for word, _ in topic] for topic in model.top_words(n)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(st.integers(0, 5), max_size=25), max_size=40),
    st.lists(st.lists(st.integers(0, 5), min_size=3, max_size=3), min_size=1, max_size=3),
    st.integers(1, 12),
    st.integers(1, 3),
)
def test_counts_equal_a_count_of_every_window(documents, lists, width, n_threads):
    documents = [list(range(6)), *documents]
    corpus = Corpus.from_tokens([[f"w{word}" for word in words] for words in documents])
    numbers = np.array([corpus.vocabulary.index(f"w{word}") for word in range(6)], np.uint32)
    n_windows, counts = cooccurrence.count_windows(corpus, numbers[lists], width, n_threads)
    windows = windows_of(documents, width)
    assert n_windows == len(windows)
    assert counts.tolist() == [
        [[sum({a, b} <= window for window in windows) for b in words] for a in words]
        for words in lists
    ]


@pytest.mark.parametrize(
    ("measure", "window", "width"),
    [("npmi", None, 10), ("npmi", 3, 3), ("umass", None, 999), ("c_v", None, 110), ("c_v", 20, 20)],
)
def test_measures_equal_their_definitions(measure, window, width, monkeypatch):
    monkeypatch.setattr(cooccurrence, "_TOKENS_PER_CALL", 500)
    documents = planted().documents[:60]
    corpus, windows = Corpus.from_tokens(documents), windows_of(documents, width)
    expected = [brute_force(measure, words, windows) for words in top_terms(fitted(), 5)]
    table = galpi.coherence(fitted(), corpus, measure, 5, window, per_topic=True)
    assert table.columns.tolist() == ["topic", "name", measure]
    np.testing.assert_allclose(table[measure], expected, rtol=1e-9)
    assert galpi.coherence(fitted(), corpus, measure, 5, window) == pytest.approx(fmean(expected))


@pytest.mark.parametrize(
    ("measure", "theirs", "gap"), [("npmi", "c_npmi", 0.02), ("umass", "u_mass", 1e-6)]
)
def test_gensim_agrees(measure, theirs, gap):
    gensim = pytest.importorskip("gensim")
    # gensim loses a word when one of its repeats leaves the window, so these texts have none.
    texts = [list(dict.fromkeys(words)) for words in planted().documents]
    peer = gensim.models.CoherenceModel(
        topics=top_terms(fitted(), 10),
        texts=texts,
        dictionary=gensim.corpora.Dictionary(texts),
        coherence=theirs,
        processes=1,
    )
    ours = galpi.coherence(fitted(), Corpus.from_tokens(texts), measure)
    assert ours == pytest.approx(peer.get_coherence(), abs=gap)


def test_without_word_order_the_document_is_the_window():
    corpus = corpus_with()
    counts = np.zeros((len(corpus), len(corpus.vocabulary)))
    np.add.at(
        counts, (np.arange(len(corpus)).repeat(corpus.arrays.lengths), corpus.arrays.words), 1
    )
    bags = Corpus.from_counts(counts, corpus.vocabulary)
    assert galpi.coherence(fitted(), bags) == galpi.coherence(fitted(), corpus, window=999)


def test_reprints_are_not_counted_again():
    documents = planted().documents
    copied = Corpus.from_tokens(documents + [documents[0]] * 50, reprints=True)
    once = Corpus.from_tokens(documents, reprints=True)
    assert galpi.coherence(fitted(), copied) == galpi.coherence(fitted(), once)


def test_words_that_the_corpus_lacks_are_left_out():
    model = galpi.LDA(1, n_sweeps=1).fit(Corpus.from_tokens([["a", "a", "b", "c"]]))
    assert galpi.coherence(model, Corpus.from_tokens([["a", "b"], ["a"]])) == pytest.approx(
        0, abs=1e-9
    )
    assert galpi.coherence(model, Corpus.from_tokens([["a", "b"]])) == 1
    assert math.isnan(galpi.coherence(model, Corpus.from_tokens([["a"]])))
    with pytest.raises(ValueError, match="no word that the model knows"):
        galpi.coherence(model, Corpus.from_tokens([["z"]]))


@pytest.mark.parametrize("wrong", [{"measure": "cv"}, {"n_words": 1}, {"window": 0}])
def test_bad_arguments_are_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        galpi.coherence(fitted(), corpus_with(), **wrong)


@pytest.mark.parametrize(
    ("documents", "words", "size", "window"),
    [([1], [0], 1, 1), ([-1], [0], 1, 1), ([0], [2], 1, 1), ([0], [0], 2, 1), ([0], [0], 1, 0)],
)
def test_the_core_refuses_numbers_out_of_range(documents, words, size, window):
    corpus = core_corpus(Corpus.from_tokens([["a", "b"]]).arrays, 2)
    with pytest.raises(ValueError, match=r"outside|must"):
        _core.count_cooccurrence(corpus, np.array(documents), np.uint32(words), size, window, 1)
