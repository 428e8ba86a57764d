import json
import lzma
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.special import logsumexp, softmax

import galpi
from galpi.models.fit import core_corpus
from proofs import SIGNIFICANCE, log_polya, p_value
from word_order_stories import FORMS, make, plant_phrases

DOCUMENTS, _ = plant_phrases()


@pytest.fixture(scope="module", params=FORMS)
def small_model(request):
    random = np.random.default_rng(0)
    units = [["a"], ["b"], ["c"], ["d"], ["a", "b"], ["c", "c", "d"], ["d", "a"]]
    documents = [
        [word for unit in random.choice(7, 8, p=shares) for word in units[unit]]
        for shares in random.dirichlet([0.3] * 7, 25)
    ]
    model = make(
        request.param, 3, 3.0, n_sweeps=100, alpha=[0.3, 0.6, 1], eta=1, learn_priors=False
    )
    return model.fit(galpi.Corpus.from_tokens(documents))


def enumerate_document(model, words, linked):
    """Each assignment's topic counts and log p(words, z), from the arrays of the estimate."""
    estimate = model._fit.estimate
    afresh = estimate["base"].reshape(4, 3).T + estimate["eta"][:, None]
    afresh /= afresh.sum(axis=1, keepdims=True)
    base = np.full_like(afresh, 1 / 4) if estimate["flat_base"][0] else afresh
    continued = np.repeat((estimate["concentration"][:, None] * base)[:, None], 4, axis=1)
    second = np.repeat(np.arange(4), np.diff(estimate["pair_starts"]))
    continued[estimate["pair_topics"], estimate["pair_contexts"], second] += estimate["pair_counts"]
    continued /= continued.sum(axis=2, keepdims=True)
    chance = np.ones((4, 3))
    if "gamma" in estimate:
        switches = estimate["switches"].reshape(4, 3, 2) + estimate["gamma"]
        chance = switches[..., 0] / switches.sum(axis=2)

    states = np.array(list(product(range(3), repeat=len(words))))
    counts = np.stack([(states == k).sum(axis=1) for k in range(3)], axis=1)
    joints = np.array([log_polya(row, model.alpha_) for row in counts])
    for i, word in enumerate(words):
        z, v = states[:, i], words[i - 1]
        continuing = chance[v, states[:, i - 1]] * linked[i]
        joints += np.log((1 - continuing) * afresh[z, word] + continuing * continued[z, v, word])
    return counts, joints


def log_probability(model, words):
    return logsumexp(enumerate_document(model, words, np.arange(len(words)) > 0)[1])


@pytest.mark.parametrize("sentences", [[[3]], [[0, 0, 1, 2]], [[2, 2, 3], [0, 1, 1, 3]]])
def test_new_documents_match_enumeration(small_model, sentences):
    words = [word for sentence in sentences for word in sentence]
    linked = [i > 0 for sentence in sentences for i in range(len(sentence))]
    counts, joints = enumerate_document(small_model, words, linked)
    document = [[[small_model.vocabulary_[word] for word in sentence] for sentence in sentences]]
    found = small_model.log_probability(document, 50_000)[0]
    assert found == pytest.approx(logsumexp(joints), abs=0.02)
    expected = softmax(joints) @ counts + small_model.alpha_
    np.testing.assert_allclose(
        small_model.transform(document)[0], expected / expected.sum(), atol=0.07
    )


@pytest.mark.parametrize(("context", "tolerance"), [([], 1e-6), ([2], 1e-6), ([0, 1, 3], 0.03)])
def test_the_next_word_matches_enumeration(small_model, context, tolerance):
    expected = softmax([log_probability(small_model, [*context, word]) for word in range(4)])
    found = small_model.next_word([small_model.vocabulary_[word] for word in context])
    assert list(found.index) == small_model.vocabulary_
    np.testing.assert_allclose(found, expected, atol=tolerance)


def test_an_unknown_word_or_a_break_resets_the_context(small_model):
    after_break = small_model.next_word([["c"], []])
    assert after_break.equals(small_model.next_word(["c", "never seen"]))
    assert np.abs(after_break - small_model.next_word(["c"])).max() > 0.05
    with pytest.raises(TypeError, match="context"):
        small_model.next_word(3)


def test_samples_follow_the_enumerated_story(small_model):
    shape = core_corpus(galpi.Corpus.from_tokens([["a"] * 3] * 20_000).arrays, 4)
    words, _ = small_model._fit.predictor.generate(shape, 0, 1)
    found = Counter(map(tuple, words.reshape(-1, 3).tolist()))
    joints = {it: log_probability(small_model, it) for it in product(range(4), repeat=3)}
    assert p_value(found, joints) > SIGNIFICANCE


def test_an_estimate_with_any_array_damaged_is_refused_or_harmless(small_model):
    fit, document = small_model._fit, [["a", "b", "c", "c", "d"]]
    n_refused = 0
    for name, array in fit.estimate.items():
        worst = np.nan if array.dtype.kind == "f" else np.iinfo(array.dtype).max
        for damaged in (array[:-1], np.full_like(array, worst), np.zeros_like(array), array[::-1]):
            model = type(small_model)(n_jobs=1)
            model._fit = replace(fit, estimate=fit.estimate | {name: damaged})
            try:
                model._fit.predictor  # noqa: B018
            except ValueError:
                n_refused += 1
                continue
            assert np.isfinite(model.transform(document)).all(), name
            assert np.isfinite(model.log_probability(document)).all(), name
            assert model.next_word(["a"]).sum() == pytest.approx(1), name
            assert len(model.sample(5)) == 5
            if hasattr(model, "phrases"):
                assert len(model.top_phrases()) == 3
    assert n_refused >= len(fit.estimate)


@pytest.mark.parametrize("n_sweeps", [20, 150])
def test_word_order_lowers_perplexity(n_sweeps):
    train, heldout = galpi.Corpus.from_tokens(DOCUMENTS).split(0.2)
    models = {form: make(form, 5, n_sweeps=n_sweeps) for form in FORMS}
    models["lda"] = galpi.LDA(5, n_sweeps=n_sweeps, n_jobs=1)
    found = {name: galpi.perplexity(it.fit(train), heldout, 16) for name, it in models.items()}
    assert max(found[form] for form in FORMS) < 0.75 * found["lda"]


@pytest.mark.parametrize("form", ["bigram", "tng"])
def test_a_model_is_found_again_from_its_samples(form):
    truth = make(form, 5, n_sweeps=150).fit(galpi.Corpus.from_tokens(DOCUMENTS))
    found = make(form, 5, n_sweeps=150, random_state=1).fit(truth.sample(600))
    similarity = np.corrcoef(truth.topic_word_, found.topic_word_)[:5, 5:]
    assert similarity[linear_sum_assignment(similarity, maximize=True)].min() > 0.9


@pytest.mark.parametrize("form", FORMS)
def test_input_without_word_order_is_refused(form):
    bags = galpi.Corpus.from_counts(np.array([[2, 1], [1, 3]]), ["a", "b"])
    with pytest.raises(ValueError, match=r"order of words.*use LDA"):
        make(form, 2).fit(bags)
    with pytest.raises(TypeError, match="backoff"):
        make(form, 2).set_params(backoff="no").fit(galpi.Corpus.from_tokens([["a"]]))


@pytest.fixture(scope="module")
def news(data_folder):
    with lzma.open(data_folder / "english" / "ap.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def test_back_off_beats_the_plain_form_on_news(news):
    train, heldout = galpi.Corpus.from_texts(news[:600], tokenizer=galpi.PlainTokenizer()).split(
        0.1
    )
    found = {
        it: galpi.perplexity(make(it, 10, n_sweeps=120).fit(train), heldout, 16) for it in FORMS
    }
    assert found["bigram"] < found["bigram-plain"]
    assert found["tng"] < found["tng-plain"]


def test_one_topic_knows_the_order_of_english_words(news):
    tokenizer = galpi.PlainTokenizer(english_stopwords=False)
    corpus = galpi.Corpus.from_texts(news, tokenizer=tokenizer, min_df=1)
    sentences = ["they love each other", "they love other each"]
    for model in (galpi.BigramTopicModel(1, n_sweeps=1), galpi.TopicalNGram(1, n_sweeps=1)):
        right, wrong = model.fit(corpus).log_probability(sentences)
        assert right > wrong + 2
    right, wrong = galpi.LDA(1, n_sweeps=1).fit(corpus).log_probability(sentences)
    assert right == pytest.approx(wrong)
