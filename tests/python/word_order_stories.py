"""The generative stories of the models of word order, sharing nothing with their samplers."""

from collections import Counter, defaultdict
from functools import cache
from itertools import product
from math import log, prod

import numpy as np
from scipy.special import gammaln, logsumexp

import galpi
from proofs import count_tables, log_polya

FORMS = {
    "bigram": (galpi.BigramTopicModel, True),
    "bigram-plain": (galpi.BigramTopicModel, False),
    "tng": (galpi.TopicalNGram, True),
    "tng-plain": (galpi.TopicalNGram, False),
}

# Quadrature over an exponential prior of mean 1, on a logarithmic grid.
GRID = np.geomspace(1e-6, 40, 120)
LOG_WEIGHTS = np.log(GRID) - GRID - logsumexp(np.log(GRID) - GRID)


def make(form, n_topics, mean_concentration=None, **parameters):
    kind, backoff = FORMS[form]
    model = kind(n_topics, backoff=backoff, **{"n_jobs": 1} | parameters)
    if mean_concentration:
        model._mean_concentration = mean_concentration
    return model


def log_rising(x, n):
    return gammaln(x + n) - gammaln(x)


@cache
def seatings(customers, tables):
    """The unsigned Stirling numbers of the first kind."""
    if customers == 0 or tables == 0:
        return int(customers == tables)
    return seatings(customers - 1, tables - 1) + (customers - 1) * seatings(customers - 1, tables)


class Counts:
    """Everything that a state counts. A switch of 0 continues, and 1 starts afresh."""

    def __init__(self, arrays, topics, continues):
        self.pairs, self.contexts, self.afresh = Counter(), Counter(), Counter()
        self.switches = defaultdict(lambda: [0, 0])
        words = arrays.words.tolist()
        for i, (k, w) in enumerate(zip(topics, words, strict=True)):
            if arrays.links[i]:
                self.switches[topics[i - 1], words[i - 1]][1 - continues[i]] += 1
            if continues[i]:
                self.pairs[k, words[i - 1], w] += 1
                self.contexts[k, words[i - 1]] += 1
            else:
                self.afresh[k, w] += 1


def log_switches(switches, continuing, afresh):
    return sum(
        log_rising(continuing, a) + log_rising(afresh, b) - log_rising(continuing + afresh, a + b)
        for a, b in switches
    )


@cache
def _log_switches_integrated(switches):
    grid = log_switches(switches, GRID[:, None], GRID) + LOG_WEIGHTS[:, None] + LOG_WEIGHTS
    return logsumexp(grid)


@cache
def _log_restaurants_integrated(n_tables, customers, mean):
    b = GRID * mean
    return logsumexp(n_tables * np.log(b) - sum(log_rising(b, n) for n in customers) + LOG_WEIGHTS)


def log_joint(form, corpus, topics, continues, alpha, eta, mean_concentration):
    """log p(w, z, x), with the tables summed out and θ, φ, b and γ integrated out."""
    counts, n_topics, n_words = (
        Counts(corpus.arrays, topics, continues),
        len(alpha),
        len(corpus.vocabulary),
    )
    customers = [
        tuple(sorted(n for (j, _), n in counts.contexts.items() if j == k)) for k in range(n_topics)
    ]
    terms = []
    for tables in product(*(range(1, n + 1) for n in counts.pairs.values())):
        draws, n_tables = np.zeros((n_topics, n_words), int), [0] * n_topics
        for cell, n in counts.afresh.items():
            draws[cell] += n
        for (k, _, w), n in zip(counts.pairs, tables, strict=True):
            draws[k, w] += 0 if form == "tng-plain" else n
            n_tables[k] += n
        term = log(prod(map(seatings, counts.pairs.values(), tables)))
        term -= sum(tables) * log(n_words) if form == "tng-plain" else 0
        rows = [draws.sum(axis=0)] if form == "bigram-plain" else draws
        term += sum(log_polya(row, eta) for row in rows)
        for own_tables, own_customers in zip(n_tables, customers, strict=True):
            term += _log_restaurants_integrated(own_tables, own_customers, mean_concentration)
        terms.append(term)
    total = np.logaddexp.reduce(terms)
    total += sum(log_polya(row, alpha) for row in count_tables(corpus, topics, n_topics)[0])
    if form.startswith("tng"):
        total += _log_switches_integrated(tuple(sorted(map(tuple, counts.switches.values()))))
    return total


def draw_words(form, links, topics, state, random):
    """Switches and words, given the topics and the state's φ, b and γ."""
    b = state["concentration"]
    afresh = state["drawn_words"].reshape(-1, len(b)).T.cumsum(axis=1, dtype=float)
    switches, seated = defaultdict(lambda: state["gamma"].copy()), defaultdict(list)
    words, continues = [], []
    for i, k in enumerate(topics):
        word = int(np.searchsorted(afresh[k], random.random() * afresh[k, -1]))
        continuing = bool(links[i])
        if continuing and form.startswith("tng"):
            urn = switches[topics[i - 1], words[-1]]
            continuing = bool(random.random() * urn.sum() < urn[0])
            urn[1 - continuing] += 1
        if continuing:
            earlier = seated[k, words[-1]]
            seat = int(random.random() * (len(earlier) + b[k]))
            if seat < len(earlier):
                word = earlier[seat]
            elif form == "tng-plain":
                word = int(random.integers(afresh.shape[1]))
            earlier.append(word)
        words.append(word)
        continues.append(continuing)
    return np.array(words, np.uint32), np.array(continues, np.uint8)


def plant_phrases(n_topics=5, n_documents=500, n_units=60, n_phrases=8, seed=0):
    """Documents whose topics draw words and phrases, and each topic's phrases.

    A phrase's words also occur alone, and every topic uses some common words.
    """
    random = np.random.default_rng(seed)
    own = [[f"t{k}w{i}" for i in range(120)] for k in range(n_topics)]
    common = [f"common{i}" for i in range(20)]
    sizes = [2 + i % 3 for i in range(n_phrases)]
    units, phrases = [], []
    for words in own:
        parts = np.split(random.choice(words, sum(sizes), replace=False), np.cumsum(sizes)[:-1])
        units.append([[word] for word in words + common] + [part.tolist() for part in parts])
        phrases.append({" ".join(part) for part in parts})
    weights = np.concatenate(
        [1 / np.arange(3, 123), 0.3 / np.arange(1, 21), np.full(n_phrases, 0.12)]
    )
    documents = []
    for shares in random.dirichlet(np.full(n_topics, 0.2), n_documents):
        topics = random.choice(n_topics, n_units, p=shares)
        chosen = random.choice(len(weights), n_units, p=weights / weights.sum())
        drawn = [units[k][unit] for k, unit in zip(topics, chosen, strict=True)]
        documents.append(
            [[word for unit in drawn[i : i + 10] for word in unit] for i in range(0, n_units, 10)]
        )
    return documents, phrases
