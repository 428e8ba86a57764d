"""Shares by group, their intervals and their tests."""

import numpy as np
import pandas as pd
import pytest

import galpi
from galpi import Corpus
from study_cases import corpus_with, fitted, planted

N = 600


def test_a_planted_difference_is_found():
    keen = (fitted().doc_topic_[:, 3] > 0.3) & (np.arange(N) % 2 == 0) | (np.arange(N) % 9 == 0)
    result = galpi.compare(fitted(), corpus_with(press=np.where(keen, "keen", "rest")))
    assert " ".join(result.shares) == "group topic name share low high n_articles"
    assert result.shares["group"].unique().tolist() == ["rest", "keen"]
    np.testing.assert_allclose(result.shares["share"][5:], fitted().doc_topic_[keen].mean(axis=0))
    assert result.tests.loc[3, ["differs", "highest"]].tolist() == [True, "keen"]


@pytest.mark.parametrize("sizes", [[0.97, 0.03], [1 / 60] * 60])
def test_random_groups_seldom_differ_and_their_intervals_cover(sizes):
    random, corpus = np.random.default_rng(0), corpus_with()
    overall, alarms, covered = fitted().doc_topic_.mean(axis=0), [], []
    for _ in range(100):
        corpus.metadata["press"] = random.choice(len(sizes), N, p=sizes)
        result = galpi.compare(fitted(), corpus, level=0.9)
        alarms.append(result.tests["differs"].any())
        small = result.shares[result.shares["n_articles"] < 100]
        truth = overall[small["topic"]]
        covered.append(np.mean((small["low"] <= truth) & (truth <= small["high"])))
    assert np.mean(alarms) <= 0.1
    assert 0.87 < np.mean(covered) < 0.95


def test_reprints_are_not_independent_evidence():
    documents = planted().documents[:100]
    story = documents[fitted().doc_topic_[:100, 0].argmax()]
    press = {"press": ["a", "b"] * 50 + ["b"] * 80}
    known, unknown = (
        galpi.compare(fitted(), Corpus.from_tokens(documents + [story] * 80, press, reprints=on))
        for on in (True, False)
    )
    np.testing.assert_allclose(known.shares["share"], unknown.shares["share"])
    assert unknown.tests["differs"][0]
    assert not known.tests["differs"].any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("n_groups", "n_topics"), [(1, 5), (500, 5), (N, 5), (3, 1)])
def test_extreme_cases_find_nothing(n_groups, n_topics):
    result = galpi.compare(fitted(n_topics), corpus_with(press=np.arange(N) % n_groups))
    shares = result.shares
    assert len(shares) == n_groups * n_topics
    assert shares.eval("0 <= low <= share <= high <= 1").all()
    assert not result.tests["differs"].any()
    assert ("no test" in repr(result)) == (n_topics > 1)


def test_blank_cells_are_left_out_and_spaces_make_no_group():
    result = galpi.compare(fitted(), corpus_with(desk=["a", " a ", "", None, "b", 7] * 100), "desk")
    sizes = result.shares.groupby("group", sort=False)["n_articles"].first()
    assert (sizes.to_dict(), result.n_ungrouped) == ({"a": 200, "b": 100, 7: 100}, 200)


def test_users_text_stays_text():
    label = "</table><b>\x1b[2J"
    corpus = corpus_with(**{label: [label, "b"] * 300})
    model = galpi.LDA(2, n_sweeps=5).fit(corpus).name_topics([label])
    result = galpi.compare(model, corpus, label)
    assert result.tests["name"][0] == label
    assert "<b>" not in result._repr_html_()
    assert "&lt;b&gt;" in result._repr_html_()
    assert "\x1b" not in repr(result)


@pytest.mark.parametrize(
    ("columns", "by", "message"),
    [
        ({}, "press", r"no column 'press'.*\['id', 'excluded'\]"),
        ({"press": [" "] * N}, "press", "blank for every article"),
        ({"tags": pd.Series([["a"]] * N)}, "tags", "one label per article"),
        ({}, ["id"], "one metadata column"),
    ],
)
def test_bad_columns_are_named(columns, by, message):
    with pytest.raises((TypeError, ValueError), match=message):
        galpi.compare(fitted(), corpus_with(**columns), by)
