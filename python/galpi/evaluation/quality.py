"""Whether topics differ from each other, and whether they come back under another seed."""

from typing import Literal, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from galpi.analysis.shares import as_seen_by, checked_model
from galpi.analysis.tables import topic_rows
from galpi.corpus import Corpus
from galpi.evaluation.cooccurrence import COHERENCE_MEASURES, coherence
from galpi.evaluation.matching import CAME_BACK, similarity_to_matches, topics_to_match
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats
from galpi.models.words import rank_words

MOST_SEEDS = 1000


@overload
def diversity(model: TopicModel, n_words: int = ..., per_topic: Literal[False] = ...) -> float: ...
@overload
def diversity(
    model: TopicModel, n_words: int = ..., *, per_topic: Literal[True]
) -> pd.DataFrame: ...
def diversity(
    model: TopicModel, n_words: int = 25, per_topic: bool = False
) -> float | pd.DataFrame:
    """The share of distinct words among all topics' top words (Dieng, Ruiz and Blei 2020).

    Per topic, a word that n topics list counts 1/n; the mean of those is the whole model's.
    """
    words = _top_words(model, n_words)
    values = (1 / np.bincount(words.ravel())[words]).mean(axis=1)
    return _mean_or_table(model, "diversity", values, per_topic)


@overload
def exclusivity(
    model: TopicModel, n_words: int = ..., per_topic: Literal[False] = ...
) -> float: ...
@overload
def exclusivity(
    model: TopicModel, n_words: int = ..., *, per_topic: Literal[True]
) -> pd.DataFrame: ...
def exclusivity(
    model: TopicModel, n_words: int = 10, per_topic: bool = False
) -> float | pd.DataFrame:
    """A top word's probability in its topic over its sum in all topics, averaged: 1 if unshared."""
    words, topics = _top_words(model, n_words), model.topic_word_[model.shown_topics_]
    values = (np.take_along_axis(topics, words, 1) / topics.sum(axis=0)[words]).mean(axis=1)
    return _mean_or_table(model, "exclusivity", values, per_topic)


def stability(model: TopicModel, corpus: Corpus, n_seeds: int = 3) -> pd.DataFrame:
    """Train again under `n_seeds` other seeds, for as many sweeps, and look for each topic.

    The columns are topic, name, stability (the probability that the topic has in common with its
    match, averaged over seeds) and came_back (the share of seeds in which that is at least half).
    """
    corpus = as_seen_by(model, corpus)
    fit, topics = model._fitted(), topics_to_match(model)
    first_seed = fit.settings["random_state"] + 1
    similarities = []
    for seed in seeds_from(first_seed, checks.whole_number("n_seeds", n_seeds, 1, MOST_SEEDS)):
        changes = {"random_state": seed, "n_jobs": model.n_jobs, "progress": model.progress}
        other = type(model)(**fit.settings | changes)
        other._train(corpus, max(model.n_sweeps_, 1), fit.inherited)
        similarities.append(similarity_to_matches(topics, topics_to_match(other)))
    found = np.array(similarities)
    return topic_rows(
        model,
        model.shown_topics_,
        stability=found.mean(axis=0),
        came_back=(found >= CAME_BACK).mean(axis=0),
    )


def topic_quality(model: TopicModel, corpus: Corpus, n_seeds: int = 3) -> pd.DataFrame:
    """A row per topic: name, share, npmi, umass, c_v, diversity, exclusivity, stability, came_back.

    The last two cost `n_seeds` more fits. With `n_seeds=0` they are left out.
    """
    n_seeds = checks.whole_number("n_seeds", n_seeds, 0, MOST_SEEDS)
    corpus, topics = as_seen_by(model, corpus), model.shown_topics_
    parts = [coherence(model, corpus, measure, per_topic=True) for measure in COHERENCE_MEASURES]
    parts += [diversity(model, per_topic=True), exclusivity(model, per_topic=True)]
    if n_seeds:
        parts.append(stability(model, corpus, n_seeds))
    table = topic_rows(model, topics, share=model.topic_shares_[topics])
    return pd.concat([table, *(part.drop(columns=["topic", "name"]) for part in parts)], axis=1)


def seeds_from(first: int, n: int) -> list[int]:
    return [(first + step) % 2**64 for step in range(n)]


def _top_words(model: TopicModel, n_words: int) -> NDArray[np.intp]:
    n_words = checks.whole_number("n_words", n_words, 1, 2**31)
    ranked = rank_words(checked_model(model)._fitted(), n_words, "probability")
    return np.array([ranked[topic] for topic in model.shown_topics_])


def _mean_or_table(
    model: TopicModel, name: str, values: Floats, per_topic: bool
) -> float | pd.DataFrame:
    if checks.flag("per_topic", per_topic):
        return topic_rows(model, model.shown_topics_, **{name: values})
    return float(values.mean())
