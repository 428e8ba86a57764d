"""Small fitted models for the tests of evaluation and analysis."""

from functools import cache

import numpy as np
import pandas as pd

import galpi
from corpora.planted import plant
from galpi import Corpus


@cache
def planted(n_topics=5, n_documents=600):
    return plant(n_topics, n_documents, n_words=300, mean_length=40, seed=1)


def marks(topic, n=3):
    """Words that belong to one planted topic."""
    topics = planted().topic_word
    lead = 2 * topics[topic] - topics.sum(axis=0)
    return [planted().vocabulary[word] for word in np.argsort(-lead)[:n]]


@cache
def fitted(n_topics=5):
    """Seed words keep it out of the local optima that one seed in a few ends in."""
    seeds = [marks(topic) for topic in range(n_topics)]
    model = galpi.LDA(n_topics, seed_words=seeds, seed_weight=0.1, n_sweeps=100, n_jobs=1)
    return model.fit(corpus_with())


def corpus_with(**columns):
    """The corpus that `fitted` models were trained on, with these metadata columns."""
    return Corpus.from_tokens(planted().documents, pd.DataFrame(columns) if columns else None)


def months(numbers):
    return (np.datetime64("2020-01") + np.asarray(numbers)).astype("datetime64[s]")
