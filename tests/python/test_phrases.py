from dataclasses import replace

import numpy as np
import pytest

import galpi
from galpi.token_arrays import Link
from word_order_stories import make, plant_phrases

DOCUMENTS, PLANTED = plant_phrases()


def shown(model, n=10):
    return [{phrase for phrase, _ in topic} for topic in model.top_phrases(n)]


@pytest.mark.parametrize(("form", "n_sweeps"), [("tng", 20), ("tng", 200), ("tng-plain", 200)])
def test_planted_phrases_are_found_and_little_else(form, n_sweeps):
    model = make(form, 5, n_sweeps=n_sweeps).fit(galpi.Corpus.from_tokens(DOCUMENTS))
    found, planted = shown(model, 100), set().union(*PLANTED)
    assert sum(max(len(own & topic) for topic in found) for own in PLANTED) >= 0.9 * len(planted)
    assert len(set().union(*found) & planted) >= 0.9 * len(set().union(*found))


def test_a_phrase_that_topics_share_weighs_less_than_its_count():
    documents = [[*it, *[["far", "wide"]] * 3] for it in DOCUMENTS]
    model = make("tng", 5, n_sweeps=20, alpha=1, learn_priors=False)
    for topic in model.fit(galpi.Corpus.from_tokens(documents)).top_phrases(100):
        weights = [weight for _, weight in topic]
        assert weights == sorted(weights, reverse=True)
    estimate, far = model._fit.estimate, model.vocabulary_.index("far")
    firsts = estimate["phrase_words"][estimate["phrase_links"] == Link.BREAK]
    counts = estimate["phrase_counts"][firsts == far].astype(float)
    listed = [dict(topic).get("far wide", 0) for topic in model.top_phrases(100)]
    assert len(counts) > 1
    assert sum(listed) == pytest.approx((counts**2).sum() / counts.sum())


def test_shuffled_words_have_no_phrases():
    random = np.random.default_rng(0)
    documents = [random.permutation(np.concatenate(it)).tolist() for it in DOCUMENTS]
    model = make("tng", 5, n_sweeps=100).fit(galpi.Corpus.from_tokens(documents))
    assert model.top_phrases() == [[]] * 5
    assert model.phrases(documents[:2]) == [[], []]


def with_filler(sentence, n_documents=40, seed=0):
    random = np.random.default_rng(seed)
    filler = [f"q{a}{b}" for a in "abcdefghijklmnop" for b in "abcdefghijklmnop"]
    return [
        " ".join([*random.choice(filler, 20), sentence, *random.choice(filler, 20)])
        for _ in range(n_documents)
    ]


def fit_texts(texts):
    corpus = galpi.Corpus.from_texts(
        texts, tokenizer=galpi.PlainTokenizer(stopwords=["removed"]), repeats=False
    )
    return make("tng", 1, n_sweeps=70).fit(corpus)


def test_a_phrase_crosses_nothing_that_was_removed():
    model = fit_texts(
        with_filler("supreme court justice")
        + with_filler("secretary of state", seed=1)
        + with_filler("interest removed rate", seed=2)
        + with_filler("stock. Market", seed=3)
    )
    ((phrase, weight),) = model.top_phrases()[0]
    assert phrase == "supreme court justice"
    assert 35 <= weight <= 40
    texts = [
        "A Supreme Court justice met the supreme court justice.",
        "supreme court of justice",
        "",
    ]
    assert model.phrases(texts) == [["supreme court justice"] * 2, [], []]
    # A function word still passes on the context, and a full stop does not.
    assert model.next_word("the secretary of").idxmax() == "state"
    assert model.next_word("the secretary.")["state"] < 0.05


def test_a_phrase_of_one_document_or_a_shared_sentence_is_not_kept():
    sentence = " ".join(f"shared{letter}" for letter in "abcdefghijklmn")
    model = fit_texts([*with_filler(sentence), "lonely refrain. Qaa, " * 50])
    assert model.top_phrases() == [[]]


def test_parts_of_one_word_are_shown_as_they_are_mostly_written(tmp_path):
    documents = [text.split() for text in with_filler("국민 연금 개혁")]
    corpus = galpi.Corpus.from_tokens(documents)
    links = corpus.arrays.links.copy()
    links[np.flatnonzero(corpus.arrays.words == corpus.vocabulary.index("연금"))[5:]] = Link.SOLID
    corpus.arrays = replace(corpus.arrays, links=links)
    make("tng", 1, n_sweeps=70).fit(corpus).save(tmp_path / "model.galpi")
    model = galpi.load(tmp_path / "model.galpi")
    assert shown(model) == [{"국민연금 개혁"}]
    assert model.phrases(documents[:1]) == [["국민 연금 개혁"]]
    with pytest.raises(ValueError, match="n must be"):
        model.top_phrases(0)
