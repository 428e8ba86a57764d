from itertools import product
from math import factorial, lgamma, log

import numpy as np
import pytest
from scipy.special import logsumexp

import galpi
from corpora.planted import match_topics, plant
from proofs import (
    SIGNIFICANCE,
    count_tables,
    final_states,
    log_polya,
    p_value,
    past_warm_up,
    start_chain,
)


def partition(labels):
    """Topics renumbered by first appearance."""
    numbers = {}
    return tuple(numbers.setdefault(label, len(numbers)) for label in labels)


def seatings(n_customers, n_tables):
    """Unsigned Stirling numbers of the first kind."""
    if n_tables in (0, n_customers):
        return int(n_tables == n_customers)
    fewer = n_customers - 1
    return seatings(fewer, n_tables - 1) + fewer * seatings(fewer, n_tables)


def log_joint(corpus, topics, alpha, gamma, eta):
    """The Chinese restaurant franchise, summed over all seatings that give these topics."""
    by_document, by_word = count_tables(corpus, topics, max(topics) + 1)
    cells = [(k, n) for row in by_document for k, n in enumerate(row) if n]
    terms = []
    for tables in product(*(range(1, n + 1) for _, n in cells)):
        per_topic = np.bincount([k for k, _ in cells], tables).astype(int)
        total = sum(tables)
        terms.append(
            sum(log(seatings(n, m)) for (_, n), m in zip(cells, tables, strict=True))
            + total * log(alpha)
            + sum(log(gamma * factorial(m - 1)) for m in per_topic)
            - lgamma(gamma + total)
        )
    return logsumexp(terms) + sum(log_polya(row, eta) for row in by_word)


@pytest.mark.parametrize("n_sweeps", [29, 30], ids=["after a sweep", "after splits and merges"])
def test_partitions_follow_the_enumerated_posterior(n_sweeps):
    corpus = galpi.Corpus.from_tokens([["a", "a", "b"], ["b", "c"]])
    priors = {"alpha": 1.3, "gamma": 0.8, "eta": 0.4}
    model = galpi.HDP(2, learn_priors=False, **priors)
    found = final_states(
        model, corpus, lambda state: partition(state["topics"]), n_sweeps=n_sweeps, warm=True
    )
    states = {partition(labels) for labels in product(range(5), repeat=5)}
    assert p_value(found, {z: log_joint(corpus, z, **priors) for z in states}) > SIGNIFICANCE
    wrong = priors | {"gamma": 1.0}
    assert p_value(found, {z: log_joint(corpus, z, **wrong) for z in states}) < SIGNIFICANCE


def follow(model, corpus, n_states, spacing, read):
    chain = start_chain(model, corpus)
    chain.restore(past_warm_up(chain.state()))
    chain.train(300)
    values = []
    for _ in range(n_states):
        chain.train(spacing)
        values.append(read(chain.state()))
    return np.array(values)


@pytest.mark.parametrize("schedule", ["exact", "fast"])
def test_with_one_word_tables_match_the_closed_form(schedule):
    corpus = galpi.Corpus.from_tokens([["a"] * 20] * 200)
    model = galpi.HDP(5, alpha=1, eta=1e4, learn_priors=False, schedule=schedule, n_jobs=1)
    tables = follow(model, corpus, 150, 5, lambda state: state["n_tables"][0]) / 200
    assert tables.mean() == pytest.approx(sum(1 / n for n in range(1, 21)), abs=0.06)


def test_with_one_word_the_concentrations_follow_their_priors():
    """Geweke's test, since data that can take one value only need not be drawn again."""
    corpus = galpi.Corpus.from_tokens([["a"] * 4, ["a"] * 2, ["a"]])
    draws = follow(
        galpi.HDP(2, n_jobs=1),
        corpus,
        3000,
        15,
        lambda state: (state["concentration"][0], state["gamma"][0]),
    )
    np.testing.assert_allclose(draws.mean(axis=0), [1, 10], rtol=0.08)
    np.testing.assert_allclose(np.median(draws, axis=0), np.log(2) * np.array([1, 10]), rtol=0.1)


@pytest.mark.parametrize(("n_documents", "length"), [(400, 12), (100, 100)])
def test_the_fast_schedule_matches_the_exact_sweep(n_documents, length):
    planted = plant(6, n_documents, n_words=600, mean_length=length)
    corpus = galpi.Corpus.from_tokens(planted.documents)
    settings = {"alpha": 0.6, "eta": 0.03, "learn_priors": False, "n_sweeps": 1200}
    found = {}
    for schedule in ("fast", "exact"):
        fits = [
            galpi.HDP(10, schedule=schedule, random_state=seed, **settings).fit(corpus)
            for seed in range(3)
        ]
        found[schedule] = (
            # The median, since now and then a chain stays in a poorer mode.
            np.median([fit.trace_.loc[500:].mean() for fit in fits]),
            np.mean([fit.n_topics_trace_.loc[500:] for fit in fits]),
        )
    assert found["fast"][0] == pytest.approx(found["exact"][0], abs=0.01)
    assert found["fast"][1] == pytest.approx(found["exact"][1], abs=1.5)


@pytest.mark.parametrize("start", [2, 100])
@pytest.mark.parametrize("n_topics", [8, 25])
def test_it_finds_the_planted_topics(n_topics, start):
    planted = plant(n_topics, 60 * n_topics)
    model = galpi.HDP(start).fit(galpi.Corpus.from_tokens(planted.documents))
    assert abs(np.sum(model.topic_shares_ >= 0.01) - n_topics) <= 2
    assert match_topics(planted, model.topic_word_, model.vocabulary_)[1].min() > 0.9
    assert len(model.shown_topics_) <= n_topics + 2


@pytest.fixture(scope="module")
def corpus():
    return galpi.Corpus.from_tokens(plant(5, 200, n_words=300).documents)


def test_outputs_hold_the_live_topics_largest_first(corpus):
    chain = start_chain(galpi.HDP(40), corpus)
    chain.train(97)
    state, estimate = chain.state(), chain.current_estimate()
    by_document, by_word = count_tables(corpus, state["topics"], len(state["weights"]))
    assert sorted(estimate["slots"]) == sorted(set(state["topics"]))
    np.testing.assert_array_equal(estimate["doc_topic"], by_document[:, estimate["slots"]].ravel())
    np.testing.assert_array_equal(estimate["word_topic"], by_word[estimate["slots"]].T.ravel())
    assert (np.diff(by_word[estimate["slots"]].sum(axis=1)) <= 0).all()
    assert state["weights"].sum() == pytest.approx(1)

    model = galpi.HDP(40, n_sweeps=97).fit(corpus)
    assert model.n_topics_ == model.n_topics_trace_.loc[97] == len(estimate["slots"])
    assert model.topic_weights_.sum() == pytest.approx(1)


def test_names_follow_their_topics_through_resume(corpus):
    model = galpi.HDP(10, n_sweeps=150).fit(corpus)
    words = {f"t{topic}": model.topic_word_[topic] for topic in range(5)}
    model.name_topics(list(words)).resume(corpus, 200)
    for name, before in words.items():
        assert (model.topic_word_ @ before).argmax() == model.topic_names_.index(name)


def test_to_lda_hands_over_the_topics_and_the_chain(corpus, tmp_path):
    hdp = galpi.HDP(10, n_sweeps=203).fit(corpus)
    hdp.to_lda().save(tmp_path / "lda.galpi")
    lda = galpi.load(tmp_path / "lda.galpi")
    assert type(lda) is galpi.LDA
    np.testing.assert_array_equal(lda.topic_word_, hdp.topic_word_)
    np.testing.assert_array_equal(lda.transform(corpus), hdp.transform(corpus))
    lda.resume(corpus, 20)
    assert lda.n_topics_ == hdp.n_topics_
    assert np.abs(lda.doc_topic_ - hdp.doc_topic_).sum(axis=1).mean() < 0.05


def test_a_long_chain_on_a_tiny_corpus_stays_finite():
    corpus = galpi.Corpus.from_tokens([["a", "b", "a"], ["c"], ["b", "c"]])
    model = galpi.HDP(2, n_sweeps=50_000, n_jobs=1).fit(corpus)
    assert np.isfinite(model.trace_).all()
    assert np.isfinite(model.topic_word_).all()
