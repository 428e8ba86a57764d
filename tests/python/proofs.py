"""Tools for proving that a sampler draws from the posterior that it claims."""

from collections import Counter
from math import lgamma

import numpy as np
from scipy.special import softmax
from scipy.stats import chisquare

from galpi.models.fit import core_corpus

SIGNIFICANCE = 1e-4


def start_chain(model, corpus):
    """The production chain that `model.fit(corpus)` would run."""
    core = core_corpus(corpus.arrays, len(corpus.vocabulary))
    return model._start_chain(core, model._inheritance(corpus))


def past_warm_up(state, n_sweeps=1000):
    """The same state, as if reached after the sweeps in which a model only warms up."""
    position = np.array([n_sweeps, 0, 1], np.uint32)
    return state | {"position": position, "trace": np.zeros(n_sweeps // 10)}


def final_states(model, corpus, read, n_chains=12_000, n_sweeps=25, warm=False):
    """Runs many chains from one start, and counts `read(state)` of where they end."""
    model.set_params(n_jobs=1)
    start = start_chain(model, corpus).state()
    if warm:
        start = past_warm_up(start)
    found = Counter()
    for seed in range(n_chains):
        model.random_state = seed
        chain = start_chain(model, corpus)
        chain.restore(start)
        chain.train(n_sweeps)
        found[read(chain.state())] += 1
    return found


def p_value(found, log_joints):
    """Pearson's test of counted states against {state: log p(w, state)}; rare states are pooled."""
    assert set(found) <= set(log_joints), "the chain reached an impossible state"
    expected = softmax(list(log_joints.values())) * sum(found.values())
    observed = np.array([found[state] for state in log_joints], dtype=float)
    rare = expected < 5
    if rare.any():
        observed = np.append(observed[~rare], observed[rare].sum())
        expected = np.append(expected[~rare], expected[rare].sum())
    assert len(expected) >= 8, "too few likely states for the test to mean much"
    return chisquare(observed, expected).pvalue


def log_polya(counts, prior):
    """log p of one sequence with these counts, with its Dirichlet distribution integrated out."""
    prior = np.broadcast_to(prior, len(counts))
    rising = sum(lgamma(n + a) - lgamma(a) for n, a in zip(counts, prior, strict=True))
    return rising - lgamma(sum(counts) + prior.sum()) + lgamma(prior.sum())


def count_tables(corpus, topics, n_topics):
    """(D, K) and (K, V) counts, from every token's topic in reading order."""
    arrays, topics = corpus.arrays, np.asarray(topics)
    by_document = np.zeros((len(corpus), n_topics), int)
    by_word = np.zeros((n_topics, len(corpus.vocabulary)), int)
    np.add.at(by_document, (np.repeat(np.arange(len(corpus)), arrays.lengths), topics), 1)
    np.add.at(by_word, (topics, arrays.words), 1)
    return by_document, by_word
