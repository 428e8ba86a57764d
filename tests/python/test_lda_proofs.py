from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import gammaln, logsumexp, softmax

import galpi
from corpora.planted import match_topics, plant
from galpi import _core
from model_cases import assert_same_fit
from proofs import SIGNIFICANCE, count_tables, final_states, log_polya, p_value, start_chain

TINY = [["a", "a", "b"], [], ["b", "c"]]
FIXED = {"learn_priors": False, "n_jobs": 1}


def log_joint(corpus, topics, alpha, eta):
    """From the generative story alone. `eta` may be a matrix, a row per topic."""
    by_document, by_word = count_tables(corpus, topics, len(alpha))
    eta = np.broadcast_to(eta, by_word.shape)
    return sum(log_polya(row, alpha) for row in by_document) + sum(map(log_polya, by_word, eta))


def read_topics(state):
    return tuple(state["topics"].tolist())


def test_whole_states_follow_the_enumerated_posterior():
    corpus, alpha = galpi.Corpus.from_tokens(TINY), [0.3, 0.9, 0.5]
    found = final_states(galpi.LDA(3, alpha=alpha, eta=0.4, **FIXED), corpus, read_topics)
    states = list(product(range(3), repeat=5))
    assert p_value(found, {z: log_joint(corpus, z, alpha, 0.4) for z in states}) > SIGNIFICANCE
    # The test can tell: a slightly different prior is rejected.
    assert p_value(found, {z: log_joint(corpus, z, alpha, 0.55) for z in states}) < SIGNIFICANCE


def test_topics_in_different_vectors_follow_the_posterior():
    corpus = galpi.Corpus.from_tokens([["a", "b"]])
    alpha = np.full(35, 0.002)
    alpha[[0, 15, 16, 32, 34]] = 0.3, 0.8, 0.5, 0.2, 0.6
    found = final_states(galpi.LDA(35, alpha=alpha, eta=0.7, **FIXED), corpus, read_topics)
    joints = {z: log_joint(corpus, z, alpha, 0.7) for z in product(range(35), repeat=2)}
    assert p_value(found, joints) > SIGNIFICANCE


def test_seed_words_are_a_prior():
    corpus, alpha = galpi.Corpus.from_tokens(TINY), [0.4, 0.8]
    model = galpi.LDA(2, alpha=alpha, eta=0.5, seed_words={1: ["a"]}, seed_weight=1, **FIXED)
    eta = [[0.5, 0.5, 0.5], [2.5, 0.5, 0.5]]
    joints = {z: log_joint(corpus, z, alpha, eta) for z in product(range(2), repeat=5)}
    assert p_value(final_states(model, corpus, read_topics, 4000), joints) > SIGNIFICANCE
    model.set_params(n_sweeps=3).fit(corpus)
    assert model.log_likelihood_ * 5 == pytest.approx(joints[read_topics(model._fit.state)])


@pytest.mark.parametrize("schedule", ["fast", "exact"])
def test_with_one_word_the_posterior_is_the_prior(schedule):
    alpha, length = np.array([0.2, 0.5, 1.3]), 20
    corpus = galpi.Corpus.from_tokens([["a"] * length] * 3000)
    chain = start_chain(galpi.LDA(3, alpha=alpha, schedule=schedule, **FIXED), corpus)
    chain.train(120)
    counts = chain.current_estimate()["doc_topic"].reshape(-1, 3)
    share = alpha / alpha.sum()
    variance = length * share * (1 - share) * (length + alpha.sum()) / (1 + alpha.sum())
    assert (np.abs(counts.mean(axis=0) - length * share) < 4 * np.sqrt(variance / 3000)).all()
    np.testing.assert_allclose(counts.var(axis=0), variance, rtol=0.15)


@pytest.mark.parametrize(
    ("n_documents", "length", "n_seeds"), [(400, 12, 12), (60, 150, 6), (1500, 100, 2)]
)
def test_the_fast_schedule_matches_the_exact_sweep(n_documents, length, n_seeds):
    """Both start from one settled state, so that they are compared within the same mode."""
    planted = plant(8, n_documents, n_words=1500, mean_length=length, eta=0.05)
    corpus = galpi.Corpus.from_tokens(planted.documents)
    settled = galpi.LDA(8, n_sweeps=1000, **FIXED).fit(corpus)._fit.state
    means = {}
    for schedule in ("fast", "exact"):
        traces = []
        for seed in range(n_seeds):
            chain = start_chain(galpi.LDA(8, schedule=schedule, random_state=seed, **FIXED), corpus)
            chain.restore(settled)
            chain.train(200 if n_documents < 1000 else 60)
            traces.append(chain.state()["trace"][102:])
        means[schedule] = np.mean(traces)
    assert means["fast"] == pytest.approx(means["exact"], abs=0.01)


@pytest.mark.parametrize("schedule", ["fast", "exact"])
@pytest.mark.parametrize("n_topics", [1, 15, 16, 17, 128, 129, 300])
def test_tables_and_likelihood_equal_a_recount(n_topics, schedule):
    documents = [*plant(4, 30, n_words=60, mean_length=50).documents, ["w00"] * 700]
    corpus = galpi.Corpus.from_tokens([[], *documents, []])
    chain = start_chain(galpi.LDA(n_topics, schedule=schedule), corpus)
    chain.train(42)
    state, estimate = chain.state(), chain.current_estimate()
    by_document, by_word = count_tables(corpus, state["topics"], n_topics)
    np.testing.assert_array_equal(estimate["doc_topic"], by_document.ravel())
    np.testing.assert_array_equal(estimate["word_topic"], by_word.T.ravel())
    expected = log_joint(corpus, state["topics"], state["alpha"], state["eta"][0])
    assert chain.log_likelihood() == pytest.approx(expected / len(state["topics"]), rel=1e-9)


@pytest.fixture(scope="module")
def many_topics():
    """With the fast schedule, this corpus and this many topics get the sparse kernel."""
    documents = plant(30, 500, n_words=800, mean_length=40).documents
    corpus = galpi.Corpus.from_tokens([[], *documents, ["w000"] * 900, ["w001"]])
    return corpus, {"n_topics": 400, "alpha": np.linspace(0.002, 0.03, 400), "eta": 0.02}


def test_the_sparse_kernel_matches_the_exact_sweep(many_topics):
    corpus, settings = many_topics
    chain = start_chain(galpi.LDA(**settings, **FIXED), corpus)
    chain.train(1000)
    settled = chain.state()
    means = {}
    for schedule, seed in product(("fast", "exact"), range(3)):
        model = galpi.LDA(schedule=schedule, random_state=seed, **settings, **FIXED)
        chain = start_chain(model, corpus)
        chain.restore(settled)
        chain.train(150)
        means.setdefault(schedule, []).append(chain.state()["trace"][102:].mean())
    assert np.mean(means["fast"]) == pytest.approx(np.mean(means["exact"]), abs=0.01)


def test_the_sparse_kernel_draws_from_the_prior_where_it_should():
    """Words that occur once tell nothing, so their documents follow the prior."""
    alpha = np.linspace(0.001, 0.004, 400)
    documents = [[f"w{2 * d}", f"w{2 * d + 1}"] for d in range(9000)]
    chain = start_chain(
        galpi.LDA(400, alpha=alpha, eta=30, **FIXED), galpi.Corpus.from_tokens(documents)
    )
    chain.train(30)
    topics = chain.state()["topics"].reshape(-1, 2)
    together = np.sum(alpha * (alpha + 1)) / (alpha.sum() * (alpha.sum() + 1))
    assert np.mean(topics[:, 0] == topics[:, 1]) == pytest.approx(together, abs=0.03)
    assert topics.mean() == pytest.approx(alpha @ np.arange(400) / alpha.sum(), abs=7)


def test_the_sparse_kernel_keeps_its_counts_and_its_bits(many_topics):
    corpus, settings = many_topics
    whole = galpi.LDA(n_sweeps=40, n_jobs=1, **settings).fit(corpus)
    before = galpi.simd_level()
    for level, n_jobs in (("avx2", 2), ("baseline", 3)):
        _core.limit_simd_level(level)
        try:
            parts = galpi.LDA(n_sweeps=17, n_jobs=n_jobs, **settings).fit(corpus).resume(corpus, 23)
        finally:
            _core.limit_simd_level(before)
        assert_same_fit(parts, whole)
    chain = start_chain(galpi.LDA(**settings), corpus)
    chain.train(12)
    by_document, by_word = count_tables(corpus, chain.state()["topics"], 400)
    np.testing.assert_array_equal(chain.current_estimate()["doc_topic"], by_document.ravel())
    np.testing.assert_array_equal(chain.current_estimate()["word_topic"], by_word.T.ravel())


def test_learned_priors_maximise_the_likelihood_and_find_the_truth():
    truth = np.array([0.05, 0.1, 0.2, 0.4])
    planted = plant(4, 1500, n_words=400, mean_length=200, alpha=truth, eta=0.05)
    corpus = galpi.Corpus.from_tokens(planted.documents)
    model = galpi.LDA(4, n_sweeps=200).fit(corpus)
    by_document, by_word = count_tables(corpus, model._fit.state["topics"], 4)

    def best(counts, n_priors):
        def loss(logs):
            prior = np.broadcast_to(np.exp(logs), counts.shape[1])
            rows = gammaln(prior.sum()) - gammaln(counts.sum(axis=1) + prior.sum())
            return -(rows.sum() + (gammaln(counts + prior) - gammaln(prior)).sum())

        return np.exp(minimize(loss, np.full(n_priors, -2.0), method="L-BFGS-B").x)

    np.testing.assert_allclose(model.alpha_, best(by_document, 4), rtol=0.01)
    np.testing.assert_allclose(model.eta_, best(by_word, 1), rtol=0.01)
    matched, similarity = match_topics(planted, model.topic_word_, model.vocabulary_)
    assert similarity.min() > 0.99
    np.testing.assert_allclose(model.alpha_[matched], truth, rtol=0.2)


@pytest.fixture(scope="module")
def small_model():
    planted = plant(3, 60, n_words=8, mean_length=20, alpha=0.5, eta=1.0)
    model = galpi.LDA(3, n_sweeps=100, alpha=[0.3, 0.6, 1.0], eta=2, **FIXED)
    return model.fit(galpi.Corpus.from_tokens(planted.documents))


def enumerate_document(model, words):
    """Each assignment's topic counts and log p(words, z), with the topics frozen."""
    states = np.array(list(product(range(3), repeat=len(words))))
    counts = np.stack([(states == k).sum(axis=1) for k in range(3)], axis=1)
    emissions = np.log(model.topic_word_[states, words]).sum(axis=1)
    return counts, emissions + [log_polya(row, model.alpha_) for row in counts]


@pytest.mark.parametrize("words", [[3], [0, 0, 5, 1], [7, 2, 2, 4, 0, 6, 1]])
def test_new_documents_match_enumeration(small_model, words):
    counts, joints = enumerate_document(small_model, words)
    document = [[small_model.vocabulary_[word] for word in words]]
    found = small_model.log_probability(document, 50_000)[0]
    assert found == pytest.approx(logsumexp(joints), abs=0.02)
    expected = softmax(joints) @ counts + small_model.alpha_
    np.testing.assert_allclose(
        small_model.transform(document)[0], expected / expected.sum(), atol=0.05
    )
