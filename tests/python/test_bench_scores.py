"""The measures that bench/compare_lda.py applies to every tool, on cases worked out on paper."""

import lzma
import math

import numpy as np
import pytest

from bench.completion import Halves, halve, perplexity
from bench.documents import hold_out, load
from bench.fits import count_pairs, joint_log_likelihood

OVERLAPPING = np.array([[0.8, 0.2], [0.4, 0.6]])


def test_disjoint_topics_give_the_dirichlet_posterior():
    topics = [[0.5, 0.5, 0, 0], [0, 0, 0.25, 0.75]]
    # The shares are (3 + 1, 1 + 3) / 8 in the first document, and the prior's in the second.
    halves = [Halves(list("aabc"), list("ad")), Halves([], ["c"])]
    expected = ((1 / 2 * 0.5) * (1 / 2 * 0.75) * (3 / 4 * 0.25)) ** (-1 / 3)
    assert perplexity(halves, topics, list("abcd"), [1, 3]) == pytest.approx(expected)


def test_one_shown_word_gives_the_exact_predictive():
    # p(z | a) = (1 * 0.8, 3 * 0.4) / 2, so the shares are (1 + 0.4, 3 + 0.6) / 5.
    expected = 1 / (0.28 * 0.2 + 0.72 * 0.6)
    found = perplexity([Halves(["a"], ["b"])], OVERLAPPING, ["a", "b"], [1, 3])
    assert found == pytest.approx(expected)


def test_two_shown_words_reach_the_fixed_point():
    # Each token's belief in topic 0 solves b = 0.8 (1 + b) / (0.8 (1 + b) + 0.4 (2 - b)).
    share = (1 + 2 * (math.sqrt(3) - 1)) / 4
    found = perplexity([Halves(["a", "a"], ["b"])], OVERLAPPING, ["a", "b"], 1)
    assert found == pytest.approx(1 / (share * 0.2 + (1 - share) * 0.6))


def test_the_scale_and_column_order_of_topics_do_not_matter():
    halves = [Halves(list("aab"), list("ab"))]
    rescaled = OVERLAPPING[:, ::-1] * [[10], [3]]
    assert perplexity(halves, rescaled, ["b", "a"], 0.1) == pytest.approx(
        perplexity(halves, OVERLAPPING, ["a", "b"], 0.1)
    )


def test_each_known_token_lands_in_one_half():
    ((shown, scored),) = halve([list("abxcdey")], set("abcde"))
    assert (len(shown), sorted(shown + scored)) == (2, list("abcde"))
    with pytest.raises(ValueError, match="no held-out word"):
        halve([["x"]], {"a"})


def test_no_copy_of_a_held_out_document_is_trained_on():
    distinct = [[f"{number:02}"] for number in range(30)]
    training, held = hold_out(distinct * 2)
    assert (len(held), sorted(training + held)) == (3, distinct)


def test_a_compressed_corpus_reads_like_a_plain_one(tmp_path):
    data = "\ufeff가 나\r\n\r\n다\r\n".encode()
    (tmp_path / "a.txt").write_bytes(data)
    (tmp_path / "a.xz").write_bytes(lzma.compress(data))
    assert load(tmp_path / "a.txt") == load(tmp_path / "a.xz") == [["가", "나"], ["다"]]


def test_the_joint_likelihood_is_the_product_of_the_urn_draws():
    words, topics = [0, 0, 1], [0, 0, 1]
    doc_topic, topic_word = (
        count_pairs([0, 0, 0], topics, (1, 2)),
        count_pairs(topics, words, (2, 2)),
    )
    p_topics, p_words = 1 / 4 * 2 / 5 * 3 / 6, 0.5 / 1 * 1.5 / 2 * 0.5 / 1
    found = joint_log_likelihood(doc_topic, topic_word, [1, 3], 0.5)
    assert found == pytest.approx(math.log(p_topics * p_words) / 3)
