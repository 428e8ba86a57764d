"""Diversity, exclusivity and stability."""

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

import galpi
from galpi import Corpus
from galpi.evaluation.matching import similarity_to_matches
from study_cases import corpus_with, fitted


def test_diversity_is_the_share_of_distinct_top_words():
    words = [word for topic in fitted().top_words(25) for word, _ in topic]
    assert galpi.diversity(fitted()) == pytest.approx(len(set(words)) / len(words))
    assert galpi.diversity(fitted(), n_words=10**6) == pytest.approx(1 / 5)


def test_exclusivity_is_the_topics_part_of_its_top_words():
    model = fitted()
    totals = dict(zip(model.vocabulary_, model.topic_word_.sum(axis=0), strict=True))
    expected = [np.mean([p / totals[word] for word, p in topic]) for topic in model.top_words(10)]
    np.testing.assert_allclose(galpi.exclusivity(model, per_topic=True)["exclusivity"], expected)
    assert galpi.exclusivity(fitted(1)) == galpi.diversity(fitted(1)) == 1


def test_topics_are_matched_one_to_one():
    topics = np.array([[0.8, 0.2, 0, 0], [0.6, 0.4, 0, 0], [0, 0, 0.5, 0.5]])
    similarity = similarity_to_matches(topics, np.array([[0, 0, 0.3, 0.7], [0.9, 0.1, 0, 0]]))
    assert similarity == pytest.approx([0.9, 0, 0.8])


def test_planted_topics_come_back_and_topics_of_noise_do_not():
    table = galpi.stability(galpi.LDA(5, n_jobs=1).fit(corpus_with()), corpus_with())
    assert table["came_back"].mean() > 0.6
    assert 0.6 < table["stability"].mean() < 1
    noise = Corpus.from_tokens(
        np.random.default_rng(0).integers(0, 300, (200, 30)).astype(str).tolist()
    )
    model = galpi.LDA(5, n_sweeps=50, learn_priors=False).fit(noise)
    assert galpi.stability(model, noise)["came_back"].max() == 0


def test_the_quality_table_gathers_every_measure_under_the_users_names():
    corpus = corpus_with()
    model = galpi.LDA(3, n_sweeps=20, random_state=2**64 - 1).fit(corpus).name_topics({1: "주거"})
    before = model.topic_word_.copy()
    table = galpi.topic_quality(model, corpus, n_seeds=1)
    assert " ".join(table) == (
        "topic name share npmi umass c_v diversity exclusivity stability came_back"
    )
    assert table["name"][1] == "주거"
    assert table["c_v"].mean() == pytest.approx(galpi.coherence(model, corpus, "c_v"))
    assert galpi.topic_quality(model, corpus, n_seeds=0).equals(table.iloc[:, :-2])
    np.testing.assert_array_equal(model.topic_word_, before)


def test_what_is_not_a_fitted_model_is_refused():
    with pytest.raises(NotFittedError):
        galpi.diversity(galpi.LDA())
    with pytest.raises(TypeError, match="fitted galpi model, not Corpus"):
        galpi.topic_quality(corpus_with(), fitted())


def test_an_empty_topic_is_not_stable():
    corpus = Corpus.from_tokens([["a", "b"] * 10, ["c", "d"] * 10] * 10)
    model = galpi.LDA(6, alpha=1e-4, eta=1, learn_priors=False, n_sweeps=2000).fit(corpus)
    empty = model.topic_shares_ < 0.001
    assert empty.any()
    assert (galpi.stability(model, corpus)["stability"][empty] == 0).all()
