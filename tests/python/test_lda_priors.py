"""LDA's seed words and partial_fit."""

import numpy as np
import pytest
from sklearn.base import clone

import galpi
from corpora.planted import match_topics
from galpi import Corpus
from model_cases import assert_same_fit
from study_cases import corpus_with, marks, planted


def places(model):
    matched, similarity = match_topics(planted(), model.topic_word_, model.vocabulary_)
    assert similarity.min() > 0.9
    return matched.tolist()


def batch(first, last):
    return Corpus.from_tokens(planted().documents[first:last])


@pytest.mark.parametrize("seed", range(4))
def test_seeded_topics_take_the_numbers_asked_for(seed):
    model = galpi.LDA(5, seed_words={4: marks(0), 1: marks(3)}, n_sweeps=150, random_state=seed)
    matched, _ = match_topics(planted(), model.fit(corpus_with()).topic_word_, model.vocabulary_)
    assert (matched[0], matched[3]) == (4, 1)


@pytest.mark.parametrize(
    "seed_words",
    [
        [marks(0), marks(1)],
        [marks(0), marks(1), []],
        (set(marks(0)), tuple(marks(1))),
        {np.int64(0): np.array(marks(0)), 1: marks(1) * 2},
    ],
)
def test_seed_words_may_come_in_any_container(seed_words, tmp_path):
    expected = galpi.LDA(5, seed_words={0: marks(0), 1: marks(1)}, n_sweeps=20).fit(batch(0, 100))
    galpi.LDA(5, seed_words=seed_words, n_sweeps=10).fit(batch(0, 100)).save(tmp_path / "m.galpi")
    loaded = galpi.load(tmp_path / "m.galpi")
    assert_same_fit(clone(loaded).set_params(n_sweeps=20).fit(batch(0, 100)), expected)
    assert_same_fit(loaded.resume(batch(0, 100), 10), expected)


def test_an_unknown_seed_word_is_pointed_out():
    with pytest.warns(UserWarning, match="없는말") as caught:
        galpi.LDA(5, seed_words=[[*marks(0), "없는말"]], n_sweeps=1).fit(batch(0, 50))
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("seed_words", "message"),
    [
        ([["없는말"]], "not in the vocabulary"),
        ({5: marks(0)}, "between 0 and 4"),
        ({"경제": marks(0)}, "must be a whole number"),
        (marks(0), "a list of words for each topic"),
        (7, "seed_words"),
        ([iter(marks(0))], "a list of words for each topic"),
        ([[marks(0)]], "a list of words for each topic"),
    ],
)
def test_bad_seed_words_are_named(seed_words, message):
    with pytest.raises((TypeError, ValueError), match=message):
        galpi.LDA(5, seed_words=seed_words, n_sweeps=1).fit(batch(0, 50))


def test_topics_keep_their_numbers_and_names_over_many_batches():
    model = galpi.LDA(5, seed_words=[marks(topic) for topic in range(5)], n_sweeps=60)
    model.partial_fit(batch(0, 150)).name_topics({2: "주거"})
    for first in range(150, 600, 50):
        assert places(model.partial_fit(batch(first, first + 50))) == [0, 1, 2, 3, 4]
    assert model.topic_names_[2] == "주거"
    assert np.abs(model.doc_topic_ - planted().doc_topic[550:]).mean() < 0.04


def test_a_new_word_joins_the_topic_that_it_appears_with():
    model = galpi.LDA(5, seed_words=[marks(topic) for topic in range(5)]).fit(batch(0, 400))
    before, known = places(model), list(model.vocabulary_)
    about_one = [
        [*words, "신조어", "신조어"]
        for words, shares in zip(planted().documents[400:], planted().doc_topic[400:], strict=True)
        if shares[1] > 0.8
    ]
    model.partial_fit(Corpus.from_tokens(about_one))
    assert model.vocabulary_[: len(known)] == known
    assert places(model) == before  # although the batch has only one of them
    assert model.transform([["신조어"] * 3]).argmax() == before[1]


def test_with_one_topic_batches_add_up_to_the_whole():
    options = {"n_topics": 1, "learn_priors": False, "n_sweeps": 7}
    whole, stepwise = galpi.LDA(**options).fit(batch(0, 90)), galpi.LDA(**options)
    for first in (0, 30, 60):
        stepwise.partial_fit(batch(first, first + 30))
    assert dict(stepwise.top_words(999)[0]) == pytest.approx(dict(whole.top_words(999)[0]))


def test_saving_between_and_within_batches_changes_nothing(tmp_path):
    def reloaded(model):
        model.save(tmp_path / "m.galpi")
        return galpi.load(tmp_path / "m.galpi")

    expected = galpi.LDA(5, n_sweeps=40).fit(batch(0, 100)).partial_fit(batch(100, 200))
    model = reloaded(galpi.LDA(5, n_sweeps=40).fit(batch(0, 100)))
    model = reloaded(model.set_params(n_sweeps=15).partial_fit(batch(100, 200)))
    assert_same_fit(model.resume(batch(100, 200), 25), expected)
    assert galpi.stability(model, batch(100, 200), 1)["stability"].min() > 0.9


def test_fit_forgets_the_earlier_batches():
    model = galpi.LDA(5, n_sweeps=10).fit(batch(0, 50)).partial_fit(batch(50, 100))
    assert_same_fit(model.fit(batch(0, 50)), galpi.LDA(5, n_sweeps=10).fit(batch(0, 50)))


def test_a_batch_in_the_models_own_vocabulary_still_brings_its_new_words():
    model = galpi.LDA(2, n_sweeps=10).fit(batch(0, 50))
    documents = [[*words, "신조어"] for words in planted().documents[50:60]]
    model.partial_fit(Corpus.from_tokens(documents, preparation=model.preparation_))
    assert "신조어" in model.vocabulary_


def test_a_batch_is_read_with_the_models_tokenizer():
    plain = galpi.PlainTokenizer()
    tuned = galpi.PlainTokenizer(stopwords=["said"], synonyms={"flats": "housing"})
    model = galpi.LDA(2, n_sweeps=10).fit(Corpus.from_texts(["housing rents"], tokenizer=tuned))
    model.partial_fit(Corpus.from_texts(["flats said landlords"], tokenizer=plain))
    assert model.vocabulary_ == ["housing", "rents", "landlords"]


def test_a_refused_batch_leaves_the_model_as_it_was():
    model = galpi.LDA(5, n_sweeps=10).fit(batch(0, 50))
    with pytest.raises(ValueError, match="corpus is empty"):
        model.partial_fit(Corpus.from_tokens([[]]))
    with pytest.raises(ValueError, match="n_topics has changed"):
        model.set_params(n_topics=6).partial_fit(batch(50, 100))
    assert_same_fit(model, galpi.LDA(5, n_sweeps=10).fit(batch(0, 50)))
