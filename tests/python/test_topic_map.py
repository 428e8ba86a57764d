"""The map of topics, and the arrays for pyLDAvis."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import galpi
from galpi import Corpus
from study_cases import fitted, planted


@pytest.mark.parametrize("n_topics", [2, 3])
def test_up_to_three_topics_lie_at_their_jensen_shannon_distances(n_topics):
    points = galpi.topic_map(fitted(n_topics))[["x", "y"]]
    in_bits = pdist(fitted(n_topics).topic_word_, "jensenshannon") / np.sqrt(np.log(2))
    np.testing.assert_allclose(pdist(points), in_bits, atol=1e-4)
    assert points["x"][0] > 0


def test_one_topic_lies_at_the_origin():
    assert galpi.topic_map(fitted(1))[["x", "y", "share"]].to_numpy().tolist() == [[0, 0, 1]]


def test_pyldavis_gets_the_rows_that_count_and_keeps_topic_numbers():
    documents = planted().documents[:30]
    corpus = Corpus.from_tokens([[], *documents])
    data = galpi.pyldavis_data(fitted(), corpus)
    np.testing.assert_allclose(data["doc_topic_dists"], fitted().transform(documents))
    assert data["doc_lengths"].tolist() == [len(words) for words in documents]
    word = documents[0][0]
    occurrences = sum(words.count(word) for words in documents)
    assert data["term_frequency"][data["vocab"].index(word)] == occurrences
    assert (data["sort_topics"], data["start_index"]) == (False, 0)
