"""Finding the same topics in two models."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from galpi.models.fit import Floats

# A topic came back if it has at least half of its probability in common with its match.
CAME_BACK = 0.5


def match_topics(topics: Floats, others: Floats) -> tuple[NDArray[np.intp], Floats]:
    """Pair topics one to one. For each of `topics`: its match or -1, and their similarity.

    Similarity is the probability that the two have in common, Σ min(p, q). Unlike a cosine, it is
    not carried by the one or two words that every topic of a narrow corpus puts first.
    """
    rows, columns = linear_sum_assignment(np.sqrt(topics) @ np.sqrt(others).T, maximize=True)
    matches, similarity = np.full(len(topics), -1), np.zeros(len(topics))
    matches[rows] = columns
    similarity[rows] = np.minimum(topics[rows], others[columns]).sum(axis=1).clip(max=1)
    return matches, similarity
