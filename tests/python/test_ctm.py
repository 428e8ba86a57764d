from itertools import product

import numpy as np
import pytest
from scipy.special import log_softmax, logsumexp, softmax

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

MEAN = np.array([0.5, -0.3, 0.0])
COVARIANCE = np.array([[1.5, 0.9, -0.4], [0.9, 1.2, 0.1], [-0.4, 0.1, 0.8]])
FIXED = {"mean": MEAN, "covariance": COVARIANCE, "learn_priors": False, "n_jobs": 1}


def quadrature(covariance=COVARIANCE):
    """Gauss-Hermite nodes of the prior: their log-shares and log-weights."""
    points, weights = np.polynomial.hermite_e.hermegauss(20)
    nodes = np.array(list(product(points, repeat=3)))
    log_weights = np.log(list(product(weights / weights.sum(), repeat=3))).sum(axis=1)
    return log_softmax(MEAN + nodes @ np.linalg.cholesky(covariance).T, axis=1), log_weights


def test_whole_states_follow_the_posterior_by_quadrature():
    corpus = galpi.Corpus.from_tokens([["a", "a", "b"], ["b", "c"]])
    model = galpi.CTM(3, eta=0.4, **FIXED)
    found = final_states(
        model, corpus, lambda state: tuple(state["topics"].tolist()), n_sweeps=40, warm=True
    )

    def joints(covariance):
        log_shares, log_weights = quadrature(covariance)
        result = {}
        for topics in product(range(3), repeat=5):
            by_document, by_word = count_tables(corpus, topics, 3)
            of_topics = logsumexp(by_document @ log_shares.T + log_weights, axis=1).sum()
            result[topics] = of_topics + sum(log_polya(row, 0.4) for row in by_word)
        return result

    assert p_value(found, joints(COVARIANCE)) > SIGNIFICANCE
    assert p_value(found, joints(np.diag(np.diag(COVARIANCE)))) < SIGNIFICANCE


@pytest.mark.parametrize("schedule", ["fast", "exact"])
def test_with_one_word_the_logits_follow_the_prior(schedule):
    corpus = galpi.Corpus.from_tokens([["a"] * 5] * 4000)
    chain = start_chain(galpi.CTM(3, schedule=schedule, **FIXED), corpus)
    chain.train(200)
    logits = chain.state()["logits"].reshape(-1, 3)
    np.testing.assert_allclose(logits.mean(axis=0), MEAN, atol=0.08)
    np.testing.assert_allclose(np.cov(logits.T), COVARIANCE, atol=0.12)


def test_with_one_word_mean_and_covariance_follow_their_prior():
    """Geweke's test, since data that can take one value only need not be drawn again."""
    corpus = galpi.Corpus.from_tokens([["a"] * 3, ["a"] * 2, ["a"], ["a"]])
    chain = start_chain(galpi.CTM(3, mean=MEAN, covariance=COVARIANCE, n_jobs=1), corpus)
    chain.restore(past_warm_up(chain.state()))
    means, covariances = [], []
    for _ in range(4000):
        chain.train(25)
        estimate = chain.current_estimate()
        means.append(estimate["mean"])
        covariances.append(estimate["covariance"])
    np.testing.assert_allclose(np.mean(means, axis=0), MEAN, atol=0.1)
    np.testing.assert_allclose(np.cov(np.transpose(means)), COVARIANCE, atol=0.15)
    np.testing.assert_allclose(np.mean(covariances, axis=0), COVARIANCE.ravel(), atol=0.05)


def test_the_fast_schedule_matches_the_exact_sweep():
    planted = plant(3, 600, n_words=400, mean_length=12, covariance=4 * COVARIANCE)
    corpus = galpi.Corpus.from_tokens(planted.documents)
    settings = {"covariance": 4 * np.eye(3), "learn_priors": False, "n_sweeps": 1200}
    fast, exact = (
        np.mean(
            [
                galpi.CTM(3, schedule=it, random_state=seed, **settings)
                .fit(corpus)
                .trace_.loc[400:]
                for seed in range(4)
            ]
        )
        for it in ("fast", "exact")
    )
    assert fast == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize("words", [[3], [0, 0, 5, 1], [7, 2, 2, 4, 0, 6, 1] * 4])
def test_new_documents_match_quadrature(words):
    planted = plant(3, 60, n_words=8, mean_length=20, alpha=0.5, eta=0.6)
    model = galpi.CTM(3, n_sweeps=100, eta=0.5, **FIXED)
    model.fit(galpi.Corpus.from_tokens(planted.documents))
    log_shares, log_weights = quadrature()
    joints = log_weights + np.log(np.exp(log_shares) @ model.topic_word_[:, words]).sum(axis=1)
    document = [[model.vocabulary_[word] for word in words]]
    assert model.log_probability(document, 50_000)[0] == pytest.approx(logsumexp(joints), abs=0.04)
    expected = softmax(joints) @ np.exp(log_shares)
    np.testing.assert_allclose(model.transform(document)[0], expected, atol=0.06)


def test_short_documents_match_importance_sampling_under_a_wide_correlated_prior():
    """News gives such priors, and a chain of small steps does not cross them in time."""
    random = np.random.default_rng(0)
    factors = random.normal(size=(30, 4))
    covariance = 4 * factors @ factors.T + 0.2 * np.eye(30)
    planted = plant(30, 1000, covariance=covariance)
    model = galpi.CTM(30, covariance=covariance, learn_priors=False, n_sweeps=80)
    model.fit(galpi.Corpus.from_tokens(planted.documents))
    known = {word: number for number, word in enumerate(model.vocabulary_)}
    documents = [[word for word in words if word in known][:2] for words in planted.documents[:60]]
    draws = softmax(random.multivariate_normal(np.zeros(30), covariance, 50_000), axis=1)
    expected = []
    for words in documents:
        weights = np.prod(draws @ model.topic_word_[:, [known[word] for word in words]], axis=1)
        expected.append(weights @ draws / weights.sum())
    distances = np.abs(model.transform(documents) - expected).sum(axis=1) / 2
    assert distances.mean() < 0.15  # the noise of 16 chains is about 0.1


@pytest.mark.parametrize("seed", range(3))
def test_it_recovers_planted_correlations(seed):
    factors = np.random.default_rng(seed).normal(size=(12, 3))
    covariance = 0.7 * factors @ factors.T + np.eye(12)
    planted = plant(12, 2000, covariance=covariance, seed=seed)
    model = galpi.CTM(12).fit(galpi.Corpus.from_tokens(planted.documents))
    matched, _ = match_topics(planted, model.topic_word_, model.vocabulary_)
    centring = np.eye(12) - 1 / 12
    truth = centring @ covariance @ centring
    truth /= np.sqrt(np.outer(np.diag(truth), np.diag(truth)))
    pairs = np.triu_indices(12, 1)
    found = model.correlations_[np.ix_(matched, matched)]
    assert np.corrcoef(truth[pairs], found[pairs])[0, 1] >= 0.9

    graph = model.correlation_graph()
    assert list(graph.nodes) == list(range(12))
    assert graph.number_of_edges() == np.sum(found[pairs] >= 0.33) > 0
    for a, b, correlation in graph.edges(data="correlation"):
        assert correlation == model.correlations_[a, b] == model.correlations_[b, a]


@pytest.mark.parametrize("story", [{"covariance": 2 * np.eye(12)}, {"alpha": 0.1}])
def test_independent_topics_get_no_edge(story):
    corpus = galpi.Corpus.from_tokens(plant(12, 1000, **story).documents)
    assert galpi.CTM(12).fit(corpus).correlation_graph(0.33).number_of_edges() == 0


@pytest.mark.parametrize(
    ("n_topics", "n_documents", "length", "n_sweeps"),
    [(4, 3, 3, 50_000), (200, 300, 4, 150), (200, 12, 5000, 150)],
)
def test_hard_cases_stay_finite_and_positive_definite(n_topics, n_documents, length, n_sweeps):
    corpus = galpi.Corpus.from_tokens(plant(5, n_documents, mean_length=length).documents)
    model = galpi.CTM(n_topics, n_sweeps=n_sweeps).fit(corpus)
    for values in (
        model.trace_,
        model.doc_topic_,
        model.correlations_,
        model.transform([["w001"]]),
    ):
        assert np.isfinite(values).all()
    assert np.linalg.eigvalsh(model.covariance_).min() > 0


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"mean": [0, 0]}, "mean"),
        ({"covariance": np.ones((3, 3))}, "positive definite"),
        ({"covariance": np.triu(COVARIANCE)}, "symmetric"),
    ],
)
def test_bad_priors_are_named(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        galpi.CTM(3, **parameters).fit(galpi.Corpus.from_tokens([["a", "b"]]))
