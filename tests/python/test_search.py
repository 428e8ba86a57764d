"""Choosing the number of topics."""

import numpy as np
import pandas as pd
import pytest

import galpi
from corpora.planted import plant
from galpi import Corpus
from galpi.evaluation.heldout import in_random_order
from galpi.evaluation.recommendation import recommend
from galpi.evaluation.selection import default_grid
from study_cases import corpus_with, planted


def runs(n_topics, perplexity, coherence=0.1, stability=0.8):
    columns = {"perplexity": perplexity, "coherence": coherence, "stability": stability}
    others = {"came_back": 0.75, "diversity": 1.0, "seed": 0, "n_sweeps": 1}
    return pd.DataFrame({"n_topics": n_topics, **columns, **others})


@pytest.mark.parametrize(("true", "grid"), [(5, None), (8, range(4, 13))])
def test_the_planted_number_or_its_neighbour_is_recommended(true, grid):
    corpus = Corpus.from_tokens(plant(true, 400, n_words=500, mean_length=50).documents)
    result = galpi.search(corpus, grid, n_jobs=1)
    tried = result.table["n_topics"].tolist()
    assert abs(tried.index(result.best_n_topics) - tried.index(true)) <= 1
    assert len(result.runs) == 3 * len(tried)
    assert result.reason.startswith(f"K = {result.best_n_topics} ")
    assert result.reason in repr(result)


@pytest.mark.parametrize(
    ("scores", "best", "rule", "edge"),
    [
        (runs([5, 10, 20], [200, 100, 99.5], stability=[0.5, 0.6, 1]), 10, "plateau", None),
        (runs([5, 10, 20], [200, 120, 100], [0.1, 0.2, 0.1]), 10, "balance", None),
        (runs([5, 10, 20], [200, 102, 100]), 10, "balance", None),
        (runs([5, 10, 20], [200, 150, 100], [0.1002, 0.1001, 0.1]), 20, "balance", "largest"),
        (runs([5, 10], [100, 110]), 5, "plateau", "smallest"),
        (runs([7], [100]), 7, "only", None),
    ],
)
def test_the_recommendation_and_its_grounds(scores, best, rule, edge):
    result = recommend(scores, inferred=False)
    assert (result.best_n_topics, result.rule, result.edge) == (best, rule, edge)
    assert "75% of its topics came back" in result.reason


def test_a_model_that_infers_its_number_gets_the_median():
    result = recommend(runs([12, 9, 10], [100, 101, 102]), inferred=True)
    assert result.table["n_topics"].tolist() == [result.best_n_topics] == [10]
    assert "9 to 12" in result.reason


def test_a_models_settings_are_used_and_threads_change_nothing():
    model = galpi.LDA(n_sweeps=7, random_state=5)
    one, two = (galpi.search(corpus_with(), [3, 2, 3], model, 2, n_jobs=n).runs for n in (1, 2))
    assert one.equals(two)
    assert one[["n_topics", "seed", "n_sweeps"]].to_numpy().tolist() == [
        [size, seed, 7] for size in (2, 3) for seed in (5, 6)
    ]
    assert model.get_params() == galpi.LDA(n_sweeps=7, random_state=5).get_params()


def test_one_seed_has_no_stability():
    result = galpi.search(corpus_with(), [1, 5], n_seeds=1, n_sweeps=30)
    assert (result.best_n_topics, result.most_stable_at) == (5, None)
    assert "stability" not in result.reason


def test_held_out_words_are_scored_in_an_order_that_owes_nothing_to_storage():
    documents = planted().documents
    stored = Corpus.from_tokens([sorted(words) for words in documents])
    mixed = in_random_order(stored)
    np.testing.assert_array_equal(mixed.arrays.words, in_random_order(corpus_with()).arrays.words)
    assert sorted(mixed.tokens(3)) == stored.tokens(3) != mixed.tokens(3)


def test_the_default_grid_grows_with_the_corpus():
    assert [default_grid(n)[-1] for n in (2, 100, 1400, 10**6)] == [3, 10, 40, 100]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"n_topics": []}, "n_topics is empty"),
        ({"n_topics": [0, 5]}, "n_topics must be between"),
        ({"n_topics": "5-10"}, "must be numbers"),
        ({"model": "nmf"}, "no model 'nmf'"),
        ({"model": galpi.LDA}, "a model such as"),
        ({"n_seeds": 0}, "n_seeds"),
        ({"sweeps": 5}, "sweeps"),
    ],
)
def test_bad_arguments_are_named(wrong, message):
    with pytest.raises((TypeError, ValueError), match=message):
        galpi.search(corpus_with(), **wrong)
