"""A corpus's shares, and the articles to read."""

import numpy as np
import pytest

import galpi
from galpi import Corpus
from galpi.analysis.shares import document_shares
from study_cases import corpus_with, fitted, planted


def test_the_training_corpus_has_the_models_own_shares(tmp_path):
    documents = planted().documents[:50]
    corpus = Corpus.from_tokens([[], *documents, documents[0]], reprints=True)
    model = galpi.LDA(3, n_sweeps=20).fit(corpus)
    model.save(tmp_path / "m.galpi")
    for each in (model, galpi.load(tmp_path / "m.galpi")):
        np.testing.assert_array_equal(document_shares(each, corpus), model.doc_topic_)
    other_reprint = Corpus.from_tokens([[], *documents, documents[1]], reprints=True)
    np.testing.assert_array_equal(
        document_shares(model, other_reprint)[-1], model.transform([documents[1]])[0]
    )


def test_another_corpus_of_the_same_size_is_transformed():
    backwards = Corpus.from_tokens(planted().documents[::-1])
    np.testing.assert_array_equal(
        document_shares(fitted(), backwards), fitted().transform(backwards)
    )


def test_representative_articles_have_the_highest_shares():
    table = galpi.representative(fitted(), corpus_with(title=[f"t{row}" for row in range(600)]), 3)
    assert " ".join(table) == "topic name rank document share id title"
    best = np.argsort(-fitted().doc_topic_, axis=0, kind="stable")[:3].T.ravel()
    assert table["document"].tolist() == best.tolist()
    assert table["title"].tolist() == [f"t{row}" for row in best]


@pytest.mark.parametrize("reprints", [True, False])
def test_a_story_is_listed_once(reprints):
    corpus = Corpus.from_tokens(planted().documents[:40] * 3, reprints=reprints)
    assert sorted(galpi.representative(fitted(), corpus, 999)["document"][:40]) == list(range(40))
    assert sorted(galpi.similar(fitted(), corpus, 41, 999)["document"]) == [0, *range(2, 40)]


def test_near_empty_articles_come_last():
    first, second = ([word for word, _ in topic] for topic in fitted().top_words(5)[:2])
    corpus = Corpus.from_tokens([first, first * 6 + second * 4, first * 4 + second * 6, []])
    table = galpi.representative(fitted(), corpus).query("topic == 0")
    assert table["document"].tolist() == [1, 2, 0]
    assert table["share"].idxmax() == 2


def test_similar_articles_share_the_topic_of_a_row_or_a_query():
    model, corpus = fitted(), corpus_with()
    words = [word for word, _ in model.top_words(3)[4]]
    table = galpi.similar(model, corpus, " ".join(words))
    assert table.equals(galpi.similar(model, corpus, words))
    assert table["topic"].tolist() == [4] * 10
    assert table["similarity"].is_monotonic_decreasing
    row = table["document"][0]
    alike = galpi.similar(model, corpus, to=row, n=5)
    assert alike["topic"].tolist() == [4] * 5
    assert row not in alike["document"].tolist()


def test_a_query_is_prepared_as_the_articles_were():
    texts = [
        "Rents and housing rise",
        "Housing rents fall",
        "The striker scores",
        "Striker scores twice",
    ]
    corpus = Corpus.from_texts(texts, tokenizer=galpi.PlainTokenizer(), min_df=1)
    model = galpi.LDA(2, learn_priors=False).fit(corpus)
    assert set(galpi.similar(model, corpus, "HOUSING, rents?", 2)["document"]) == {0, 1}


@pytest.mark.parametrize(
    ("to", "message"),
    [(2, "between 0 and 1"), (1, "Row 1 has no word"), ("zzz", "no word"), (0.5, "a row number")],
)
def test_a_bad_target_is_named(to, message):
    with pytest.raises((TypeError, ValueError), match=message):
        galpi.similar(fitted(), Corpus.from_tokens([planted().documents[0], []]), to)
