"""Credible intervals."""

import numpy as np
import pytest
from scipy import stats

import galpi
from corpora.planted import match_topics, plant
from galpi import Corpus
from galpi.analysis.beta_mixtures import BetaMixtures
from galpi.analysis.posteriors import Dirichlets
from study_cases import corpus_with, fitted, planted


@pytest.mark.parametrize("n_states", [1, 5])
def test_a_flat_prior_gives_beta_3_2_and_then_beta_4_3(n_states):
    model = galpi.LDA(1, eta=1, learn_priors=False, n_sweeps=10)
    for words, (a, b) in [(["yes", "yes", "no"], (3, 2)), (["yes", "no"], (4, 3))]:
        corpus = Corpus.from_tokens([words])
        result = galpi.credible_intervals(model.partial_fit(corpus), corpus, n_states=n_states)
        found = result.words.set_index("word")[["probability", "low", "high"]]
        for word, beta in [("yes", stats.beta(a, b)), ("no", stats.beta(b, a))]:
            expected = [beta.mean(), *beta.interval(0.9)]
            np.testing.assert_allclose(found.loc[word], expected, atol=1e-6)
        np.testing.assert_allclose(result.documents[["share", "low", "high"]], 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("probability", [0.005, 0.05, 0.5, 0.95, 0.995])
def test_quantiles_invert_the_mixtures_distribution(probability):
    random = np.random.default_rng(0)
    totals = np.rint(10 ** random.uniform(0, 6, (2000, 1)))
    counts = random.binomial(totals.astype(int), random.beta(0.2, 0.5, (2000, 3)))
    a = counts + 10 ** random.uniform(-2, 0, (2000, 1))
    b = totals - counts + 10 ** random.uniform(-0.5, 1, (2000, 1))
    found = BetaMixtures(a, b).quantile(probability)[:, None]
    below, above = (stats.beta.cdf(found * f, a, b).mean(axis=1) for f in (0.9999, 1.0001))
    assert np.all((below <= probability) & (probability <= above))


def test_states_without_a_prior_are_draws_of_the_shares():
    draws = Dirichlets(19, 1, 2)
    for state in range(19):
        draws.put(state, np.array([[state + 1, 19 - state]]), np.array([20.0]))
    np.testing.assert_allclose(draws.intervals(0.9, 1)[:, 0, 0], [0.05, 0.95])


def test_ninety_percent_intervals_cover_the_planted_values():
    truth = plant(5, 500, n_words=400, mean_length=60, alpha=0.5, eta=0.2)
    corpus = Corpus.from_tokens(truth.documents)
    model = galpi.LDA(5, n_jobs=1).fit(corpus)
    planted_as = np.argsort(match_topics(truth, model.topic_word_, model.vocabulary_)[0])

    def coverage(**options):
        result = galpi.credible_intervals(model, corpus, n_words=60, **options)
        shares, words = result.documents, result.words
        columns = [truth.vocabulary.index(word) for word in words["word"]]
        shares["truth"] = truth.doc_topic[shares["document"], planted_as[shares["topic"]]]
        words["truth"] = truth.topic_word[planted_as[words["topic"]], columns]
        return [table.eval("low <= truth <= high").mean() for table in (shares, words)]

    assert coverage() == pytest.approx([0.9, 0.9], abs=0.04)
    assert max(coverage(n_states=1)) < 0.8


def test_chosen_documents_get_the_same_intervals_and_the_model_is_unchanged():
    model, corpus = fitted(), corpus_with()
    everything = galpi.credible_intervals(model, corpus, n_states=4).documents
    chosen = galpi.credible_intervals(model, corpus, n_states=4, documents=[7, 2]).documents
    assert chosen.equals(everything.iloc[[*range(35, 40), *range(10, 15)]].reset_index(drop=True))
    np.testing.assert_array_equal(everything["share"], model.doc_topic_.ravel())
    words_only = galpi.credible_intervals(model, corpus, n_states=1, documents=[], n_words=2)
    assert (len(words_only.documents), len(words_only.words)) == (0, 10)


def test_a_reprint_has_its_originals_figures_and_an_empty_row_has_none():
    documents = planted().documents[:20]
    corpus = Corpus.from_tokens([[], *documents, documents[4]], reprints=True)
    table = galpi.credible_intervals(galpi.LDA(2, n_sweeps=9).fit(corpus), corpus).documents
    figures = table.set_index("document")[["share", "low", "high"]]
    assert figures.loc[0].isna().all(axis=None)
    assert figures.loc[21].to_numpy().tolist() == figures.loc[5].to_numpy().tolist()


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"corpus": Corpus.from_tokens(planted().documents[1:])}, "corpus that it was trained on"),
        ({"level": 90}, "level must be between"),
        ({"documents": [600]}, "between 0 and 599"),
        ({"documents": 3}, "a list of row numbers"),
        ({"documents": [0] * 2000, "n_states": 100_000}, "the limit is"),
    ],
)
def test_bad_arguments_are_named(wrong, message):
    with pytest.raises((TypeError, ValueError), match=message):
        galpi.credible_intervals(fitted(), **{"corpus": corpus_with()} | wrong)
