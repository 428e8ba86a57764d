"""Shares over time, and the hot and cold table."""

import numpy as np
import pandas as pd
import pytest

import galpi
from galpi import Corpus
from galpi.analysis.means import Means, corrected
from galpi.analysis.shares import Stories
from galpi.analysis.slopes import fit_slopes
from study_cases import corpus_with, fitted, months, planted

N = 600


def p_values(shares, periods):
    stories = Stories(shares, np.ones(len(shares)), np.arange(len(shares)), periods)
    return fit_slopes(stories, Means.of(stories), np.arange(periods.max() + 1.0))[2]


def test_shares_and_slopes_are_those_of_the_articles():
    numbers = np.random.default_rng(0).choice([0, 1, 2, 5, 9], N)
    result = galpi.trends(fitted(), corpus_with(date=months(numbers)), "month")
    shares = fitted().doc_topic_
    assert " ".join(result.shares) == "period topic name share low high n_articles"
    table = result.shares.pivot(index="period", columns="topic")
    np.testing.assert_allclose(table["share"], pd.DataFrame(shares).groupby(numbers).mean())
    assert table["n_articles"][0].tolist() == np.unique(numbers, return_counts=True)[1].tolist()
    assert table.index.tolist() == pd.DatetimeIndex(months([0, 1, 2, 5, 9])).tolist()
    np.testing.assert_allclose(result.slopes["slope"], np.polyfit(numbers, shares, 1)[0])


@pytest.mark.parametrize(
    ("sign", "trend", "peak"), [(1, "hot", [9, 10, 11]), (-1, "cold", [0, 1, 2])]
)
def test_a_planted_change_is_found(sign, trend, peak):
    random = np.random.default_rng(0)
    weights = np.exp(sign * np.outer(fitted().doc_topic_[:, 2], np.arange(12) - 5.5) / 2)
    numbers = [random.choice(12, p=row / row.sum()) for row in weights]
    result = galpi.trends(fitted(), corpus_with(date=months(numbers)))
    assert result.freq == "month"
    assert result.slopes["trend"][2] == trend
    assert (result.slopes["trend"] == trend).sum() == 1
    assert result.peaks["period"][2] in months(peak)


@pytest.mark.parametrize(("n_periods", "n_articles"), [(3, 600), (5, 60), (8, 600), (50, 200)])
def test_shuffled_dates_give_no_more_false_trends_than_stated(n_periods, n_articles):
    random = np.random.default_rng(n_periods)
    shares, periods = fitted().doc_topic_[:n_articles], np.arange(n_articles) % n_periods
    p = np.array([p_values(shares, random.permutation(periods)) for _ in range(200)])
    assert np.mean([corrected(row).min() < 0.05 for row in p]) <= 0.05
    assert np.mean(p < 0.05) <= 0.05


def test_slow_swings_are_seldom_taken_for_trends():
    """Errors that ignore autocorrelation call a quarter of these series significant."""
    series = np.random.default_rng(0).normal(0, 0.03, (100, 1000))
    for at in range(1, 100):
        series[at] += 0.5 * series[at - 1]
    periods = np.arange(100).repeat(10)
    assert np.mean(p_values(0.5 + series[periods], periods) < 0.05) < 0.1


def test_one_stray_date_makes_no_trend_and_no_peak():
    numbers = np.arange(N) % 4
    numbers[fitted().doc_topic_[:, 0].argmax()] = 900
    result = galpi.trends(fitted(), corpus_with(date=months(numbers)), "month")
    assert result.slopes["p"].min() > 0.1
    assert result.peaks["n_articles"].min() > 1


def test_reprints_count_in_shares_but_add_no_evidence():
    documents, dates = planted().documents[:120], months(np.arange(120) % 6)
    once, copied = (
        galpi.trends(
            fitted(), Corpus.from_tokens(documents * n, {"date": np.tile(dates, n)}, reprints=True)
        )
        for n in (1, 4)
    )
    assert copied.shares["n_articles"].equals(4 * once.shares["n_articles"])
    np.testing.assert_allclose(copied.slopes["p"], once.slopes["p"])
    np.testing.assert_allclose(copied.shares[["low", "high"]], once.shares[["low", "high"]])


def test_sentences_count_as_their_article():
    documents = [[words[:10], words[10:]] for words in planted().documents]
    corpus = Corpus.from_tokens(documents, {"date": months(np.arange(N) % 6)})
    whole, parts = (galpi.trends(fitted(), c).shares for c in (corpus, corpus.group("sentence")))
    assert parts["n_articles"].equals(whole["n_articles"])
    np.testing.assert_allclose(parts[["low", "high"]], whole[["low", "high"]], atol=0.04)


@pytest.mark.parametrize(
    ("days", "freq"), [(1, "day"), (20, "day"), (200, "week"), (1000, "month"), (9000, "year")]
)
def test_the_default_period_suits_the_dates(days, freq):
    dates = np.datetime64("2000-01-01") + np.arange(N) * days // N
    assert galpi.trends(fitted(), corpus_with(date=dates)).freq == freq


@pytest.mark.parametrize(
    "monday",
    ["2024.03.04.", 20240304, pd.Timestamp("2024-03-04 23:00"), pd.Timestamp("2024-03-03 16:00Z")],
)
def test_dates_are_read_as_in_a_file(monday):
    result = galpi.trends(fitted(), corpus_with(day=[monday] * N), "week", date="day")
    assert set(result.shares["period"]) == {pd.Timestamp("2024-03-04")}
    assert result.slopes["p"].isna().all()
    assert set(result.slopes["trend"]) == {""}
    assert "no test" in repr(result)


def test_undated_and_flagged_rows_are_left_out():
    corpus = corpus_with(
        date=[None] * 10 + ["2024-01-01"] * (N - 10), excluded=[None] * (N - 5) + ["예외"] * 5
    )
    result = galpi.trends(fitted(), corpus)
    assert (result.n_undated, set(result.shares["n_articles"])) == (10, {N - 15})


@pytest.mark.filterwarnings("error")
def test_one_topic_is_flat():
    result = galpi.trends(fitted(1), corpus_with(date=months(np.arange(N) % 12)))
    np.testing.assert_allclose(result.shares[["share", "low", "high"]], 1)
    assert result.slopes[["slope", "p_corrected", "trend"]].to_numpy().tolist() == [[0, 1, ""]]


@pytest.mark.parametrize(
    ("columns", "freq", "message"),
    [
        ({}, None, "no column 'date'"),
        ({"date": [None] * N}, None, "is blank"),
        ({"date": [2024] * N}, None, "such as '2024'"),
        ({"date": months([0] * N)}, "M", "freq must be"),
    ],
)
def test_what_is_missing_is_named(columns, freq, message):
    with pytest.raises(ValueError, match=message):
        galpi.trends(fitted(), corpus_with(**columns), freq)


def test_a_few_articles_from_long_ago_do_not_hide_a_trend():
    numbers = 300 + np.argsort(np.argsort(fitted().doc_topic_[:, 2])) // 50
    without = galpi.trends(fitted(), corpus_with(date=months(numbers)), "month").slopes
    numbers[:6] = 0, 40, 90, 150, 220, 280
    result = galpi.trends(fitted(), corpus_with(date=months(numbers)), "month")
    assert result.n_stray == 6
    assert result.shares["period"].nunique() == 18
    assert result.slopes["slope"][2] == pytest.approx(without["slope"][2], rel=0.05)
