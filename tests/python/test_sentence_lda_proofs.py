from collections import Counter
from itertools import chain as joined
from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp, softmax

import galpi
from corpora.planted import match_topics
from planted_sentences import plant_sentences
from proofs import SIGNIFICANCE, final_states, log_polya, p_value, start_chain
from sentence_proofs import FIXED, assert_schedules_agree, best_prior

WARM_SWEEPS = 50


def units_of(documents, vocabulary, unit=1):
    """(document, words) for each unit that has words. A state lists those in rising order."""
    number = {word: index for index, word in enumerate(vocabulary)}
    return [
        (row, sorted(number[word] for word in words))
        for row, sentences in enumerate(documents)
        for first in range(0, len(sentences), unit)
        if (words := list(joined(*sentences[first : first + unit])))
    ]


def count_tables(units, state, n_documents, n_topics, n_words):
    """Units by document and topic, and tokens by topic and word with the background last."""
    topics, switches = np.asarray(state[0]), np.asarray(state[1])
    rows, words = zip(*units, strict=True)
    by_document = np.zeros((n_documents, n_topics), int)
    by_word = np.zeros((n_topics + 1, n_words), int)
    np.add.at(by_document, (list(rows), topics), 1)
    sources = np.where(switches, n_topics, np.repeat(topics, list(map(len, words))))
    np.add.at(by_word, (sources, np.concatenate(words)), 1)
    return by_document, by_word


def log_joint(by_document, by_word, alpha, eta):
    """From the generative story alone."""
    return (
        sum(log_polya(row, alpha) for row in by_document)
        + log_polya([by_word[:-1].sum(), by_word[-1].sum()], 1.0)
        + sum(log_polya(row, eta) for row in by_word)
    )


def enumerate_states(documents, corpus, alpha, eta, unit=1):
    units = units_of(documents, corpus.vocabulary, unit)
    shape = len(documents), len(alpha), len(corpus.vocabulary)
    states = product(
        product(range(len(alpha)), repeat=len(units)),
        product(range(2), repeat=len(corpus.arrays.words)),
    )
    return {state: log_joint(*count_tables(units, state, *shape), alpha, eta) for state in states}


def read_state(state):
    return tuple(state["topics"].tolist()), tuple(state["switches"].tolist())


@pytest.mark.parametrize(
    ("documents", "unit"),
    [
        ([[["a", "b", "a"], [], ["a"]], [], [["b", "c"]]], 1),
        ([[["a"], ["b", "a"], ["b"]], [["a"], []]], 2),
    ],
)
def test_whole_states_follow_the_enumerated_posterior(documents, unit):
    corpus, alpha = galpi.Corpus.from_tokens(documents), [0.4, 0.9]
    model = galpi.SentenceLDA(2, unit, alpha=alpha, eta=0.4, **FIXED)
    found = final_states(model, corpus, read_state, 8000, WARM_SWEEPS + 40)
    assert p_value(found, enumerate_states(documents, corpus, alpha, 0.4, unit)) > SIGNIFICANCE
    # The test can tell: a slightly different prior is rejected.
    assert p_value(found, enumerate_states(documents, corpus, alpha, 0.6, unit)) < SIGNIFICANCE


def test_one_sweep_draws_each_topic_from_its_conditional():
    """Sharper than whole states, in which a pull toward the present topic nearly cancels out."""
    documents = [[list("aaabb"), list("aabc"), list("abcc")]]
    corpus, alpha = galpi.Corpus.from_tokens(documents), [0.4, 0.9, 0.6]
    units, before, switches = units_of(documents, corpus.vocabulary), (0, 1, 0), [0] * 12 + [1]
    chain = start_chain(galpi.SentenceLDA(3, alpha=alpha, eta=0.8, **FIXED), corpus)
    start = chain.state() | {"topics": np.uint16(before), "switches": np.uint8(switches)}
    found = Counter()
    for sweep in range(8000):  # random numbers are keyed by the sweep
        start["position"] = np.uint32([sweep, 0, 1])
        chain.restore(start | {"trace": np.zeros(sweep // 10)})
        chain.train(1)
        found[read_state(chain.state())[0]] += 1

    def log_step(s, after):
        options = [((*after[:s], k, *before[s + 1 :]), switches) for k in range(3)]
        joints = [log_joint(*count_tables(units, it, 1, 3, 3), alpha, 0.8) for it in options]
        return joints[after[s]] - logsumexp(joints)

    steps = {z: sum(log_step(s, z) for s in range(3)) for z in product(range(3), repeat=3)}
    assert p_value(found, steps) > SIGNIFICANCE


def test_topics_in_different_vectors_follow_the_posterior():
    documents = [[["a", "a"], ["b"]]]
    corpus, alpha = galpi.Corpus.from_tokens(documents), np.full(18, 0.01)
    alpha[[0, 15, 16, 17]] = 0.3, 0.8, 0.5, 0.6
    model = galpi.SentenceLDA(18, alpha=alpha, eta=0.5, **FIXED)
    found = final_states(model, corpus, read_state, 4000, WARM_SWEEPS + 25)
    assert p_value(found, enumerate_states(documents, corpus, alpha, 0.5)) > SIGNIFICANCE


@pytest.mark.parametrize("schedule", ["fast", "exact"])
def test_with_one_word_the_posterior_is_the_prior(schedule):
    alpha, n_sentences = np.array([0.2, 0.5, 1.3]), 10
    corpus = galpi.Corpus.from_tokens([[["a"] * 3, ["a"]] * (n_sentences // 2)] * 2000)
    chain = start_chain(galpi.SentenceLDA(3, alpha=alpha, schedule=schedule, **FIXED), corpus)
    chain.train(WARM_SWEEPS + 60)
    counts = chain.current_estimate()["doc_topic"].reshape(-1, 3)
    share = alpha / alpha.sum()
    variance = n_sentences * share * (1 - share) * (n_sentences + alpha.sum()) / (1 + alpha.sum())
    assert (np.abs(counts.mean(axis=0) - n_sentences * share) < 4 * np.sqrt(variance / 2000)).all()
    np.testing.assert_allclose(counts.var(axis=0), variance, rtol=0.2)


@pytest.mark.parametrize(("n_documents", "n_sentences"), [(400, 2), (40, 20), (700, 12)])
def test_the_fast_schedule_matches_the_exact_sweep(n_documents, n_sentences):
    planted, _ = plant_sentences(6, n_documents, n_sentences)
    assert_schedules_agree(galpi.SentenceLDA(6), galpi.Corpus.from_tokens(planted.documents))


@pytest.mark.parametrize("schedule", ["fast", "exact"])
@pytest.mark.parametrize("n_topics", [1, 15, 16, 17, 112, 113])
def test_tables_and_likelihood_equal_a_recount(n_topics, schedule):
    documents = [[], *plant_sentences(4, 140, 3)[0].documents, [["w0000"] * 700, []], []]
    corpus = galpi.Corpus.from_tokens(documents)
    chain = start_chain(galpi.SentenceLDA(n_topics, schedule=schedule), corpus)
    chain.train(WARM_SWEEPS + 12)
    state, estimate = chain.state(), chain.current_estimate()
    units = units_of(documents, corpus.vocabulary)
    tables = count_tables(units, read_state(state), len(corpus), n_topics, len(corpus.vocabulary))
    np.testing.assert_array_equal(estimate["doc_topic"], tables[0].ravel())
    np.testing.assert_array_equal(estimate["word_topic"], tables[1][:-1].T.ravel())
    np.testing.assert_array_equal(estimate["background"], tables[1][-1])
    expected = log_joint(*tables, state["alpha"], state["eta"][0])
    assert chain.log_likelihood() == pytest.approx(expected / len(state["switches"]), rel=1e-9)


def test_learned_priors_maximise_the_likelihood_and_find_the_truth():
    truth = np.array([0.1, 0.2, 0.4, 0.8])
    planted, _ = plant_sentences(4, 1000, alpha=truth)
    corpus = galpi.Corpus.from_tokens(planted.documents)
    model = galpi.SentenceLDA(4, n_sweeps=200, n_jobs=1).fit(corpus)
    units = units_of(planted.documents, corpus.vocabulary)
    tables = count_tables(units, read_state(model._fit.state), 1000, 4, len(corpus.vocabulary))
    np.testing.assert_allclose(model.alpha_, best_prior(tables[0], 4), rtol=0.01)
    np.testing.assert_allclose(model.eta_, best_prior(tables[1], 1), rtol=0.01)
    matched, _ = match_topics(planted, model.topic_word_, model.vocabulary_)
    np.testing.assert_allclose(model.alpha_[matched[:4]], truth, rtol=0.2)


@pytest.mark.parametrize("unit", [1, 2])
def test_new_documents_match_enumeration(unit):
    documents = [[list("aab"), list("abc")], [list("dde"), list("ef")], [list("cfg")]] * 5
    model = galpi.SentenceLDA(3, unit, n_sweeps=150, alpha=[0.3, 0.6, 1.0], eta=1.5, **FIXED)
    model.fit(galpi.Corpus.from_tokens(documents))
    share = model.background_share_
    emissions = np.log((1 - share) * model.topic_word_ + share * model.background_)
    new = [[list("aba"), list("d"), [], list("edd"), list("ba"), list("gfe"), list("ee")]]
    likelihoods = [emissions[:, w].sum(axis=1) for _, w in units_of(new, model.vocabulary_, unit)]
    states = np.array(list(product(range(3), repeat=len(likelihoods))))
    counts = np.stack([(states == k).sum(axis=1) for k in range(3)], axis=1)
    joints = np.array([log_polya(row, model.alpha_) for row in counts])
    joints += sum(row[topics] for row, topics in zip(likelihoods, states.T, strict=True))
    assert model.log_probability(new, 50_000)[0] == pytest.approx(logsumexp(joints), abs=0.01)
    expected = softmax(joints) @ counts + model.alpha_
    np.testing.assert_allclose(model.transform(new)[0], expected / expected.sum(), atol=0.05)
