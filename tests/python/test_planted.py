import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import corpora.planted
from corpora.planted import Planted, match_topics, plant


def word_counts(planted):
    counters = [Counter(document) for document in planted.documents]
    return np.array([[counter[word] for word in planted.vocabulary] for counter in counters])


def test_sizes_are_as_asked_and_no_document_is_empty():
    planted = plant(3, n_documents=2000, n_words=11, mean_length=2)
    lengths = [len(document) for document in planted.documents]
    assert (len(lengths), min(lengths)) == (2000, 1)
    assert np.mean(lengths) == pytest.approx(2, abs=0.1)
    assert len(set(planted.vocabulary)) == 11
    assert (planted.topic_word.shape, planted.doc_topic.shape) == ((3, 11), (2000, 3))
    np.testing.assert_allclose(planted.topic_word.sum(axis=1), 1)
    np.testing.assert_allclose(planted.doc_topic.sum(axis=1), 1)


def test_the_seed_decides_the_corpus():
    first, again, other = (plant(3, n_documents=20, seed=seed).documents for seed in (1, 1, 2))
    assert first == again != other


def test_each_document_follows_its_own_mixture():
    planted = plant(4, n_documents=10, n_words=12, mean_length=20_000, alpha=0.5, eta=0.3)
    counts = word_counts(planted)
    shares = counts / counts.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(shares, planted.doc_topic @ planted.topic_word, atol=0.015)


def test_tokens_are_not_grouped_by_topic():
    (document,) = plant(2, n_documents=1, n_words=50, mean_length=20_000, alpha=100).documents
    first, second = Counter(document[:10_000]), Counter(document[-10_000:])
    assert (first - second).total() < 400


def test_alpha_per_topic_sets_the_mean_shares():
    planted = plant(3, n_documents=5000, mean_length=1, alpha=[1, 3, 6])
    np.testing.assert_allclose(planted.doc_topic.mean(axis=0), [0.1, 0.3, 0.6], atol=0.01)


def test_centred_log_shares_have_the_centred_covariance():
    covariance = np.array([[2, 1.5, 0], [1.5, 2, 0], [0, 0, 1]])
    planted = plant(3, n_documents=20_000, mean_length=1, covariance=covariance)
    centring = np.eye(3) - 1 / 3
    found = np.cov(np.log(planted.doc_topic) @ centring, rowvar=False)
    np.testing.assert_allclose(found, centring @ covariance @ centring, atol=0.04)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n_documents": 0}, "n_documents"),
        ({"eta": 0}, "eta"),
        ({"alpha": [1, 2, 3]}, "alpha"),
        ({"alpha": 0}, "alpha"),
        ({"covariance": np.eye(3)}, "2 by 2"),
        ({"covariance": [[1, 2], [2, 1]]}, "positive definite"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        plant(2, **arguments)


def test_matching_undoes_a_shuffle_of_topics_and_words():
    planted = plant(4, n_documents=1)
    fitted = planted.topic_word[[2, 0, 3, 1], ::-1]
    matched, similarity = match_topics(planted, fitted, planted.vocabulary[::-1])
    assert matched.tolist() == [1, 3, 0, 2]
    np.testing.assert_allclose(similarity, 1)


def test_a_fitted_topic_is_matched_once_and_missing_words_lower_its_similarity():
    topics = np.array([[0.2, 0.4, 0.4], [0.5, 0.5, 0.0]])
    planted = Planted([], ["a", "b", "c"], topics, np.empty((0, 2)))
    matched, similarity = match_topics(planted, [[1.0]], ["b"])
    assert matched.tolist() == [-1, 0]
    np.testing.assert_allclose(similarity, [0, 0.5**0.5])


def test_the_script_writes_a_document_per_line():
    command = [sys.executable, corpora.planted.__file__, "3", "--documents", "5", "--seed", "7"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [line.split() for line in lines] == plant(3, n_documents=5, seed=7).documents
