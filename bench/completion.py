"""Perplexity by document completion: one scorer for every tool, which shares no code with any.

Half of each held-out document is shown, to estimate its topic shares with the topics frozen. The
other half is scored: exp(-mean log sum_k theta_dk phi_kw). Lower is better.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

ITERATIONS = 50


class Halves(NamedTuple):
    shown: list[str]
    scored: list[str]


def halve(documents: Iterable[Sequence[str]], known: Collection[str]) -> list[Halves]:
    """Deal each document's known words into two random halves, the same ones on every call."""
    rng = np.random.default_rng(0)
    halves = []
    for document in documents:
        words = [word for word in document if word in known]
        rng.shuffle(words)
        halves.append(Halves(words[: len(words) // 2], words[len(words) // 2 :]))
    if not any(scored for _, scored in halves):
        raise ValueError("no held-out word occurs in the training documents")
    return halves


def perplexity(
    halves: Sequence[Halves], topic_word: ArrayLike, vocabulary: Sequence[str], alpha: ArrayLike
) -> float:
    """Score (K, V) topics, whose columns `vocabulary` names, under the per-topic prior `alpha`."""
    word_topic = np.array(np.transpose(topic_word), dtype=np.float64, order="C")
    # No tool gains from rows that sum to more than 1.
    word_topic /= word_topic.sum(axis=0)
    prior = np.broadcast_to(np.asarray(alpha, dtype=np.float64), word_topic.shape[1])
    row = {word: index for index, word in enumerate(vocabulary)}
    shares = [_estimate_shares(word_topic[[row[w] for w in shown]], prior) for shown, _ in halves]
    return perplexity_of_shares(halves, word_topic.T, vocabulary, shares)


def perplexity_of_shares(
    halves: Sequence[Halves], topic_word: ArrayLike, vocabulary: Sequence[str], shares: ArrayLike
) -> float:
    """Score with the shares that a tool itself inferred from the shown halves."""
    word_topic = np.ascontiguousarray(np.transpose(topic_word), dtype=np.float64)
    row = {word: index for index, word in enumerate(vocabulary)}
    log_probability = sum(
        np.log(word_topic[[row[word] for word in scored]] @ own / own.sum()).sum()
        for (_, scored), own in zip(halves, np.asarray(shares), strict=True)
    )
    return float(np.exp(-log_probability / sum(len(scored) for _, scored in halves)))


def _estimate_shares(
    likelihood: NDArray[np.float64], prior: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Approximate the posterior mean of a document's shares, given p(token i | topic k).

    This is the collapsed Gibbs conditional with expected counts in place of drawn ones (CVB0), so
    the score has no sampling noise. `belief[i, k]` is the chance that token i has topic k.
    """
    belief = np.zeros_like(likelihood)
    for _ in range(ITERATIONS):
        belief = likelihood * (belief.sum(axis=0) - belief + prior)
        belief /= belief.sum(axis=1, keepdims=True)
    shares: NDArray[np.float64] = (belief.sum(axis=0) + prior) / (len(belief) + prior.sum())
    return shares
