"""Corpora drawn from known topics, to see whether a model finds them again.

As a script, it writes a document per line: python corpora/planted.py 20 > planted.txt
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Planted:
    """Documents, and the distributions that they were drawn from.

    `vocabulary` names the columns of `topic_word` (K, V), including words that were never drawn.
    `doc_topic` (D, K) holds the shares that each document's topics were drawn with.
    """

    documents: list[list[str]]
    vocabulary: list[str]
    topic_word: NDArray[np.float64]
    doc_topic: NDArray[np.float64]


def plant(
    n_topics: int,
    n_documents: int = 1000,
    n_words: int = 1000,
    mean_length: float = 80,
    alpha: ArrayLike = 0.1,
    eta: float = 0.02,
    covariance: ArrayLike | None = None,
    seed: int = 0,
) -> Planted:
    """Draw a corpus by LDA's generative story or, given a `covariance`, by CTM's.

    Topics are Dirichlet(`eta`). A document's shares are Dirichlet(`alpha`), where `alpha` is one
    number or one per topic; with a (K, K) `covariance` they are softmax(y), y ~ N(0, covariance),
    and `alpha` is not used. Lengths are 1 + Poisson(`mean_length` - 1), so no document is empty.
    """
    if min(n_topics, n_documents, n_words, mean_length) < 1:
        raise ValueError("n_topics, n_documents, n_words and mean_length must be at least 1.")
    if not eta > 0:
        raise ValueError("eta must be above 0.")
    rng = np.random.default_rng(seed)
    topic_word = rng.dirichlet(np.full(n_words, eta), size=n_topics)
    if covariance is None:
        doc_topic = _dirichlet_shares(rng, alpha, n_documents, n_topics)
    else:
        doc_topic = _logistic_normal_shares(rng, covariance, n_documents, n_topics)

    lengths = 1 + rng.poisson(mean_length - 1, size=n_documents)
    counts = rng.multinomial(lengths, doc_topic)
    # Tokens are drawn a topic at a time, then shuffled and gathered into their documents.
    words = np.concatenate(
        [rng.choice(n_words, n, p=p) for n, p in zip(counts.sum(axis=0), topic_word, strict=True)]
    )
    owners = np.repeat(np.tile(np.arange(n_documents), n_topics), counts.T.ravel())
    order = np.lexsort((rng.random(words.size), owners))

    width = len(str(n_words - 1))
    vocabulary = [f"w{word:0{width}}" for word in range(n_words)]
    tokens = np.array(vocabulary, dtype=object)[words[order]]
    documents = [part.tolist() for part in np.split(tokens, np.cumsum(lengths)[:-1])]
    return Planted(documents, vocabulary, topic_word, doc_topic)


def _dirichlet_shares(
    rng: np.random.Generator, alpha: ArrayLike, n_documents: int, n_topics: int
) -> NDArray[np.float64]:
    prior = np.asarray(alpha, dtype=np.float64)
    if prior.shape not in {(), (n_topics,)} or not np.all(prior > 0):
        raise ValueError(f"alpha must be one number above 0, or {n_topics} of them.")
    return rng.dirichlet(np.broadcast_to(prior, n_topics), size=n_documents)


def _logistic_normal_shares(
    rng: np.random.Generator, covariance: ArrayLike, n_documents: int, n_topics: int
) -> NDArray[np.float64]:
    matrix = np.asarray(covariance, dtype=np.float64)
    if matrix.shape != (n_topics, n_topics):
        raise ValueError(f"covariance must be {n_topics} by {n_topics}, not {matrix.shape}.")
    # Unlike an SVD's, a Cholesky factor is unique, so the draw does not depend on the LAPACK.
    logits = rng.multivariate_normal(np.zeros(n_topics), matrix, n_documents, method="cholesky")
    weights: NDArray[np.float64] = np.exp(logits - logits.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def match_topics(
    planted: Planted, topic_word: ArrayLike, vocabulary: Sequence[str]
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Pair planted and fitted topics one to one, so that their total similarity is greatest.

    `vocabulary` names the columns of the fitted `topic_word`, in any order. Returns, for each
    planted topic, the fitted topic's number and the cosine of their word distributions. When too
    few topics were fitted, a planted topic left over gets -1 and a similarity of 0.
    """
    from scipy.optimize import linear_sum_assignment

    fitted = np.asarray(topic_word, dtype=np.float64)
    if fitted.ndim != 2 or fitted.shape[1] != len(vocabulary):
        raise ValueError(f"topic_word needs a column for each of the {len(vocabulary)} words.")
    _, planted_columns, fitted_columns = np.intersect1d(
        planted.vocabulary, vocabulary, return_indices=True
    )
    cosines = planted.topic_word[:, planted_columns] @ fitted[:, fitted_columns].T
    cosines /= np.outer(np.linalg.norm(planted.topic_word, axis=1), np.linalg.norm(fitted, axis=1))
    rows, columns = linear_sum_assignment(cosines, maximize=True)
    matched = np.full(len(cosines), -1, dtype=np.intp)
    similarity = np.zeros(len(cosines))
    matched[rows], similarity[rows] = columns, cosines[rows, columns]
    return matched, similarity


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Write a corpus with planted topics, a document per line.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("n_topics", type=int)
    parser.add_argument("--documents", dest="n_documents", type=int)
    parser.add_argument("--words", dest="n_words", type=int)
    parser.add_argument("--mean-length", type=float)
    parser.add_argument("--alpha", type=float)
    parser.add_argument("--eta", type=float)
    parser.add_argument("--seed", type=int)
    try:
        planted = plant(**vars(parser.parse_args()))
    except ValueError as error:
        parser.error(str(error))
    sys.stdout.writelines(" ".join(document) + "\n" for document in planted.documents)


if __name__ == "__main__":
    main()
