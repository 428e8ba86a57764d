"""Finding the same topics in two models."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from galpi.models.base import TopicModel
from galpi.models.fit import Floats

# A topic came back if it has at least half of its probability in common with its match.
CAME_BACK = 0.5
_FEWEST_TOKENS = 10


def topics_to_match(model: TopicModel) -> Floats:
    """The shown topics. Those with next to no tokens are zero: their priors would always match."""
    tokens = model.topic_shares_ * model._fitted().n_tokens
    topics: Floats = (model.topic_word_ * (tokens >= _FEWEST_TOKENS)[:, None])[model.shown_topics_]
    return topics


def similarity_to_matches(topics: Floats, others: Floats) -> Floats:
    """Pair topics one to one, and give each of `topics` its pair's similarity, or 0 if left over.

    Similarity is the probability that the two have in common, Σ min(p, q). Unlike a cosine, it is
    not carried by the one or two words that every topic of a narrow corpus puts first.
    """
    rows, columns = linear_sum_assignment(np.sqrt(topics) @ np.sqrt(others).T, maximize=True)
    similarity = np.zeros(len(topics))
    similarity[rows] = np.minimum(topics[rows], others[columns]).sum(axis=1).clip(max=1)
    return similarity
