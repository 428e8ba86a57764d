from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
from scipy.special import logsumexp, softmax

import galpi
from planted_sentences import plant_windows
from proofs import SIGNIFICANCE, count_tables, final_states, log_polya, p_value, start_chain
from sentence_proofs import FIXED, assert_schedules_agree, best_prior

PRIORS = {"alpha": [0.3, 0.9], "local_alpha": [0.7, 0.2], "kind_prior": [0.8, 0.4]}


class Counts(NamedTuple):
    """In the order of their priors."""

    global_topics: np.ndarray  # per document
    local_topics: np.ndarray  # per window
    kinds: np.ndarray  # per window
    offsets: np.ndarray  # per sentence


def priors_of(arrays):
    return [arrays[name] for name in ("global_alpha", "local_alpha", "kind_prior", "window_prior")]


def count_windows(documents, state, priors):
    n_global, n_local, _, window = map(len, priors)
    tokens, n_sentences, n_windows = [], 0, 0
    for row, sentences in enumerate(documents):
        for words in filter(None, sentences):
            tokens += [(row, n_sentences, n_windows)] * len(words)
            n_sentences, n_windows = n_sentences + 1, n_windows + 1
        n_windows += window - 1
    counts = Counts(
        np.zeros((len(documents), n_global), int),
        np.zeros((n_windows, n_local), int),
        np.zeros((n_windows, 2), int),
        np.zeros((n_sentences, window), int),
    )
    for (row, sentence, first_window), topic, offset in zip(tokens, *state, strict=True):
        counts.offsets[sentence, offset] += 1
        counts.kinds[first_window + offset, int(topic >= n_global)] += 1
        if topic < n_global:
            counts.global_topics[row, topic] += 1
        else:
            counts.local_topics[first_window + offset, topic - n_global] += 1
    return counts


def log_prior(documents, state, priors):
    """log p(topics, windows), from the generative story alone."""
    tables = zip(count_windows(documents, state, priors), priors, strict=True)
    return sum(log_polya(row, prior) for table, prior in tables for row in table if row.any())


def log_joint(documents, corpus, state, priors, eta):
    _, by_word = count_tables(corpus, state[0], len(priors[0]) + len(priors[1]))
    return log_prior(documents, state, priors) + sum(log_polya(row, eta) for row in by_word)


def all_states(n_tokens, priors):
    topics = product(range(len(priors[0]) + len(priors[1])), repeat=n_tokens)
    return list(product(topics, product(range(len(priors[3])), repeat=n_tokens)))


def read_state(state):
    return tuple(state["topics"].tolist()), tuple(state["offsets"].tolist())


def assert_follows_posterior(model, documents, n_chains):
    corpus = galpi.Corpus.from_tokens(documents)
    priors = priors_of(start_chain(model, corpus).state())
    found = final_states(model, corpus, read_state, n_chains)
    states = all_states(len(corpus.arrays.words), priors)
    joints = {state: log_joint(documents, corpus, state, priors, model.eta) for state in states}
    assert p_value(found, joints) > SIGNIFICANCE
    return found, joints


def test_whole_states_follow_the_enumerated_posterior():
    documents = [[["a", "b"], [], ["a"]], []]
    model = galpi.MGLDA(2, 2, window_prior=0.6, eta=0.3, **PRIORS, **FIXED)
    found, joints = assert_follows_posterior(model, documents, 12_000)
    # The test can tell: a slightly different prior is rejected.
    priors = [*PRIORS.values(), [0.6] * 3]
    other = [priors[0], [0.7, 0.3], *priors[2:]]
    for state in joints:
        joints[state] += log_prior(documents, state, other) - log_prior(documents, state, priors)
    assert p_value(found, joints) < SIGNIFICANCE


def test_documents_share_their_words_in_the_posterior():
    model = galpi.MGLDA(2, 1, 2, window_prior=0.6, eta=0.3, **PRIORS, **FIXED)
    model.set_params(local_alpha=0.5)
    assert_follows_posterior(model, [[["a"], ["b"]], [["b", "a"]]], 8000)


def test_topics_in_different_vectors_follow_the_posterior():
    alpha, local_alpha = np.full(17, 0.002), np.full(17, 0.002)
    alpha[[0, 15, 16]], local_alpha[[0, 15, 16]] = (0.3, 0.8, 0.5), (0.6, 0.2, 0.9)
    model = galpi.MGLDA(17, 17, 2, alpha=alpha, local_alpha=local_alpha, eta=0.7, **FIXED)
    assert_follows_posterior(model, [[["a"], ["b"]]], 4000)


@pytest.mark.parametrize("schedule", ["fast", "exact"])
def test_with_one_word_the_posterior_is_the_prior(schedule):
    documents = [[["a"] * 5] * 4] * 2000
    model = galpi.MGLDA(2, 2, window_prior=0.6, schedule=schedule, **PRIORS, **FIXED)
    chain = start_chain(model, galpi.Corpus.from_tokens(documents))
    chain.train(100)
    state = chain.state()
    priors = priors_of(state)
    for table, prior in zip(
        count_windows(documents, read_state(state), priors), priors, strict=True
    ):
        np.testing.assert_allclose(best_prior(table, len(prior)), prior, rtol=0.2)


@pytest.mark.parametrize(("n_documents", "n_sentences"), [(400, 2), (40, 20), (500, 12)])
def test_the_fast_schedule_matches_the_exact_sweep(n_documents, n_sentences):
    corpus = galpi.Corpus.from_tokens(plant_windows(5, 3, n_documents, n_sentences).documents)
    assert_schedules_agree(galpi.MGLDA(5, 3), corpus)


@pytest.mark.parametrize("schedule", ["fast", "exact"])
@pytest.mark.parametrize("shape", [(1, 1, 1), (15, 16, 3), (16, 17, 2), (17, 10, 3), (65, 3, 16)])
def test_tables_and_likelihood_equal_a_recount(shape, schedule):
    documents = [[], *plant_windows(3, 2, 140, 2).documents, [["w0000"] * 700, [], ["w0001"]], []]
    corpus = galpi.Corpus.from_tokens(documents)
    chain = start_chain(galpi.MGLDA(*shape, schedule=schedule), corpus)
    chain.train(42)
    state, estimate = chain.state(), chain.current_estimate()
    by_document, by_word = count_tables(corpus, state["topics"], shape[0] + shape[1])
    np.testing.assert_array_equal(estimate["doc_topic"], by_document.ravel())
    np.testing.assert_array_equal(estimate["word_topic"], by_word.T.ravel())
    expected = log_joint(documents, corpus, read_state(state), priors_of(state), state["eta"][0])
    assert chain.log_likelihood() == pytest.approx(expected / len(state["topics"]), rel=1e-9)


def test_learned_priors_maximise_the_likelihood_and_find_the_truth():
    documents = plant_windows(4, 3, 300, kind=(1.5, 1.0), gamma=0.5).documents
    corpus = galpi.Corpus.from_tokens(documents)
    model = galpi.MGLDA(4, 3, n_sweeps=500, n_jobs=1).fit(corpus)
    state = model._fit.state
    counts = count_windows(documents, read_state(state), priors_of(state))
    learned = model.alpha_, model.local_alpha_, model.kind_prior_, [model.window_prior_]
    for table, prior, truth in zip(counts, learned, (0.1, 0.1, (1.5, 1.0), 0.5), strict=True):
        np.testing.assert_allclose(prior, best_prior(table, len(prior)), rtol=0.03)
        np.testing.assert_allclose(prior, np.broadcast_to(truth, len(prior)), rtol=0.4)
    _, by_word = count_tables(corpus, state["topics"], 7)
    np.testing.assert_allclose(model.eta_, best_prior(by_word, 1), rtol=0.01)


@pytest.mark.parametrize(
    ("window", "new"), [(3, [["a", "d"], [], ["a"]]), (1, [["a"], ["b", "a"], ["e", "d"]])]
)
def test_new_documents_match_enumeration(window, new):
    documents = [[list("aab"), list("abc")], [list("dde"), list("ef")], [list("cfg")]] * 5
    model = galpi.MGLDA(2, 2, window, n_sweeps=100, window_prior=0.6, eta=0.5, **PRIORS, **FIXED)
    model.fit(galpi.Corpus.from_tokens(documents))
    words = [model.vocabulary_.index(word) for sentence in new for word in sentence]
    priors = priors_of(model._fit.estimate)
    states = all_states(len(words), priors)
    topics = np.array([state[0] for state in states])
    joints = np.log(model.topic_word_[topics, words]).sum(axis=1)
    joints += [log_prior([new], state, priors) for state in states]
    assert model.log_probability([new], 50_000)[0] == pytest.approx(logsumexp(joints), abs=0.02)
    counts = np.stack([(topics == k).sum(axis=1) for k in range(4)], axis=1)
    expected = softmax(joints) @ counts + model._fit.estimate["alpha"]
    np.testing.assert_allclose(model.transform([new])[0], expected / expected.sum(), atol=0.15)
