"""What Sentence-LDA and MG-LDA find, and the shapes of text that they meet."""

import numpy as np
import pytest

import galpi
from corpora.planted import match_topics
from model_cases import assert_same_fit
from planted_sentences import plant_sentences, plant_windows

both = pytest.mark.parametrize("make", [galpi.SentenceLDA, galpi.MGLDA])


def fit(model, documents, n_sweeps=150):
    return model.set_params(n_sweeps=n_sweeps, n_jobs=1).fit(galpi.Corpus.from_tokens(documents))


def shuffled(documents):
    rng = np.random.default_rng(0)
    return [[rng.permutation(words).tolist() for words in document] for document in documents]


@pytest.mark.parametrize(("seed", "background"), [(0, 0.3), (1, 0.3), (2, 0.5), (3, 0)])
def test_planted_sentence_topics_are_recovered(seed, background):
    planted, topics = plant_sentences(8, 400, background=background, seed=seed)
    model = fit(galpi.SentenceLDA(8), planted.documents)
    found = np.vstack([model.topic_word_, model.background_])
    matched, similarity = match_topics(planted, found, model.vocabulary_)
    assert similarity[: 9 if background else 8].min() > 0.97
    assert model.background_share_ == pytest.approx(background, abs=0.02)
    assert (model.sentence_topics(planted.documents)["topic"] == matched[topics]).mean() > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_planted_local_topics_are_recovered_as_local(seed):
    planted = plant_windows(6, 4, 200, seed=seed)
    model = fit(galpi.MGLDA(6, 4), planted.documents, 250)
    matched, similarity = match_topics(planted, model.topic_word_, model.vocabulary_)
    assert similarity.min() > 0.97
    assert [model.topic_kind_[topic] for topic in matched] == ["global"] * 6 + ["local"] * 4


@pytest.mark.parametrize("unit", [1, 3])
def test_the_order_inside_sentences_changes_nothing_in_sentence_lda(unit):
    documents = plant_sentences(5, 120)[0].documents
    training, heldout = documents[:100], documents[100:]
    model = fit(galpi.SentenceLDA(5, unit), training)
    assert_same_fit(fit(galpi.SentenceLDA(5, unit), shuffled(training)), model)
    np.testing.assert_array_equal(model.transform(shuffled(heldout)), model.transform(heldout))
    for n_sentences in (unit, 2 * unit, 10):
        starts = [document[:n_sentences] for document in heldout]
        expected = model.log_probability(starts)
        np.testing.assert_allclose(model.log_probability(shuffled(starts)), expected, rtol=1e-12)


def test_the_sentences_of_a_unit_share_their_topic():
    documents = plant_sentences(5, 60)[0].documents
    table = fit(galpi.SentenceLDA(5, unit=2), documents).sentence_topics(documents)
    shares = table.filter(like="topic_").to_numpy()
    np.testing.assert_allclose(shares[0::2], shares[1::2])


@both
def test_a_short_run_gives_a_sensible_model(make):
    documents = plant_sentences(6, 320)[0].documents
    one_topic = galpi.perplexity(fit(galpi.LDA(1), documents[:300], 1), documents[300:])
    assert galpi.perplexity(fit(make(6), documents[:300], 20), documents[300:]) < 0.75 * one_topic


@both
def test_more_particles_hardly_move_the_perplexity(make):
    documents = plant_windows(4, 3, 115).documents
    model = fit(make(4), documents[:100], 100)
    expected = galpi.perplexity(model, documents[100:], 256)
    assert galpi.perplexity(model, documents[100:]) == pytest.approx(expected, rel=0.01)


def two_subjects(n_sentences, length):
    """Even documents use the words a0 to a9, and odd ones b0 to b9."""
    rng = np.random.default_rng(0)
    return [
        [[f"{letter}{n}" for n in rng.integers(10, size=length)] for _ in range(n_sentences)]
        for letter in "ab" * 30
    ]


@both
@pytest.mark.parametrize(
    "documents",
    [
        pytest.param(two_subjects(1, 20), id="one-sentence documents"),
        pytest.param(two_subjects(20, 1), id="one-word sentences"),
        pytest.param(two_subjects(3, 8) + two_subjects(1, 5000)[:2], id="5,000-word sentences"),
    ],
)
def test_odd_sentences_work(make, documents):
    model = fit(make(2), documents)
    is_a = np.char.startswith(model.vocabulary_, "a")
    for shares in (model.doc_topic_, model.transform(documents)):
        on_a = (shares @ model.topic_word_)[:, is_a].sum(axis=1)
        assert on_a[0::2].min() > 0.7 > 0.3 > on_a[1::2].max()
    assert np.isfinite(model.log_likelihood_)
    assert 9.5 < galpi.perplexity(model, documents[-2:], 8) < 14


def test_a_long_sentence_is_judged_by_all_its_words():
    model = fit(galpi.SentenceLDA(2), two_subjects(3, 8))
    mostly_b, only_b = model.transform([[["a0"] * 2000 + ["b0"] * 3000], [["b0"] * 50]])
    np.testing.assert_allclose(mostly_b, only_b, atol=1e-6)


@both
def test_text_without_sentence_boundaries_is_refused_with_the_cause(make):
    with pytest.raises(ValueError, match="needs sentence boundaries"):
        fit(make(2), [["a", "b", "c"], ["b", "c"]])
    with pytest.raises(ValueError, match="bag of words"):
        make(2).fit(galpi.Corpus.from_counts(np.eye(2, dtype=int), ["a", "b"]))


@pytest.mark.parametrize(
    ("make", "parameters", "error"),
    [
        (galpi.SentenceLDA, {"unit": 0}, ValueError),
        (galpi.SentenceLDA, {"unit": "paragraph"}, TypeError),
        (galpi.MGLDA, {"n_local_topics": 0}, ValueError),
        (galpi.MGLDA, {"n_local_topics": 9999}, ValueError),
        (galpi.MGLDA, {"window": 17}, ValueError),
        (galpi.MGLDA, {"local_alpha": [0.1, 0.2]}, ValueError),
        (galpi.MGLDA, {"kind_prior": 0}, ValueError),
        (galpi.MGLDA, {"window_prior": None}, TypeError),
    ],
)
def test_bad_arguments_are_named(make, parameters, error):
    with pytest.raises(error, match=next(iter(parameters))):
        fit(make(2, **parameters), two_subjects(2, 3))


@both
def test_an_estimate_with_any_array_damaged_is_refused_or_harmless(make):
    corpus = galpi.Corpus.from_tokens(two_subjects(4, 5))
    trained = make(3, n_sweeps=60).fit(corpus)._fit
    core, n_refused = trained.core_corpus(corpus.arrays.take(np.arange(3))), 0
    for name, array in trained.estimate.items():
        for damaged in (array[:-1], array[:0], np.tile(array, 20), array * np.nan, array * 0):
            try:
                predictor = make._freeze(trained.estimate | {name: damaged})
                shares, _ = predictor.infer(core, True, 1)
            except ValueError:
                n_refused += 1
            else:
                assert np.isfinite(shares).all(), name
                assert np.isfinite(predictor.log_probabilities(core, 4, 1)).all(), name
    assert n_refused >= 2 * len(trained.estimate)


@both
def test_samples_have_the_structure_that_the_model_expects(make):
    model = fit(make(4), plant_sentences(4, 100, alpha=2)[0].documents)
    drawn = model.sample(30, random_state=1)
    starts = drawn.arrays.sentence_starts[1:-1]
    words = np.array(drawn.vocabulary)[drawn.arrays.words]
    documents = np.split(words, drawn.arrays.token_starts[1:-1])
    rng = np.random.default_rng(0)
    mixed = np.split(np.concatenate([rng.permutation(tokens) for tokens in documents]), starts)
    bounds = drawn.arrays.document_starts
    across = [[s.tolist() for s in mixed[bounds[d] : bounds[d + 1]]] for d in range(30)]
    assert galpi.perplexity(model, drawn, 16) < 0.97 * galpi.perplexity(model, across, 16)
