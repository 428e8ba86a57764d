"""Groups, splits and saved copies of a corpus."""

import datetime as dt
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from galpi import Corpus, PlainTokenizer
from galpi.archive import DamagedFileError, read_archive, write_archive

TEXTS = ["Ants dig. Bees fly.\nCats nap. Dogs run. Eels swim.", "", "Owls hunt.", "Owls hunt."]


def rows(corpus):
    return [" ".join(corpus.tokens(row)) for row in range(len(corpus))]


@pytest.fixture
def corpus():
    return Corpus.from_texts(TEXTS, {"id": list("abcd")}, tokenizer=PlainTokenizer())


@pytest.mark.parametrize(
    ("arguments", "first_article"),
    [
        (["sentence"], ["ants dig", "bees fly", "cats nap", "dogs run", "eels swim"]),
        (["paragraph"], ["ants dig bees fly", "cats nap dogs run eels swim"]),
        ([3], ["ants dig bees fly cats nap", "dogs run eels swim"]),
        ([3, 2], ["ants dig bees fly cats nap", "cats nap dogs run eels swim"]),
    ],
)
def test_groups(corpus, arguments, first_article):
    groups, n = corpus.group(*arguments), len(first_article)
    assert rows(groups) == [*first_article, "", "owls hunt", "owls hunt"]
    assert groups.metadata["parent"].tolist() == [0] * n + [1, 2, 3]
    assert groups.metadata["id"].tolist() == ["a"] * n + ["b", "c", "d"]
    assert groups.metadata["excluded"].fillna("").tolist() == [""] * n + ["empty", "", "reprint"]
    assert groups.original[-1] == n + 1
    assert groups.texts[n - 1][slice(*groups.sentence_spans[-3])] == "Eels swim."


def test_groups_under_other_settings_keep_their_rows_and_spans(corpus):
    other = Corpus.from_texts(TEXTS, tokenizer=PlainTokenizer(lowercase=False))
    groups = corpus.group(2).prepared_as(other.preparation)
    assert rows(groups)[:3] == ["Ants dig Bees fly", "Cats nap Dogs run", "Eels swim"]
    assert groups.sentence_spans.tolist() == corpus.sentence_spans.tolist()


@pytest.mark.parametrize("arguments", [["word"], [0], [2, 3], [2, 0], ["paragraph", 1], [1.5]])
def test_bad_groups(corpus, arguments):
    with pytest.raises(ValueError, match=r"unit|stride"):
        corpus.group(*arguments)


def test_text_without_sentences_cannot_be_grouped():
    with pytest.raises(ValueError, match="no sentence boundaries"):
        Corpus.from_tokens([["a"]]).group("sentence")


@pytest.mark.parametrize("grouped", [False, True])
def test_a_split_keeps_copies_together_and_learns_from_train_alone(grouped):
    docs = [[[f"own{n}", "shared"], ["shared"]] for n in range(50)] * 2
    corpus = Corpus.from_tokens(docs, {"story": [*range(50)] * 2}, reprints=True)
    corpus = corpus.group("sentence") if grouped else corpus
    train, heldout = corpus.split(0.1)
    held = set(heldout.metadata["story"])
    assert len(held) == 5
    assert len(train) + len(heldout) == len(corpus)
    assert set(train.vocabulary) == {"shared"} | {f"own{n}" for n in range(50) if n not in held}
    assert heldout.arrays.n_unknown.sum() == 10
    assert train.metadata["story"][train.original].tolist() == train.metadata["story"].tolist()
    assert set(corpus.split(0.1)[1].metadata["story"]) == held
    assert set(corpus.split(0.1, random_state=1)[1].metadata["story"]) != held


def assert_same(one, other):
    assert (one.vocabulary, one.texts) == (other.vocabulary, other.texts)
    assert one.preparation.to_json() == other.preparation.to_json()
    assert str(one.summary()) == str(other.summary())
    pd.testing.assert_frame_equal(one.metadata, other.metadata)
    np.testing.assert_equal(vars(one.arrays), vars(other.arrays))
    for name in ("trained", "counted", "original", "sentence_spans"):
        np.testing.assert_equal(getattr(one, name), getattr(other, name))


def test_saving_and_pickling(corpus, tmp_path):
    dates = pd.to_datetime(["2024-01-02 03:04", None, "2024-05-06 00:00", "2024-05-07 00:00"])
    corpus.metadata["date"] = dates
    corpus.metadata["local"] = dates.tz_localize("Asia/Seoul")
    corpus.metadata["month"] = dates.to_period("M")
    corpus.metadata["press"] = pd.Categorical(["나", "가", None, "가"], ["나", "가"], ordered=True)
    corpus.metadata["band"] = pd.cut([1, 2, 3, 4], 2)
    corpus.metadata["views"] = pd.array([2**60 + 1, None, 3, 4], "Int64")
    corpus.metadata["score"] = [0.1, np.nan, np.inf, 2.0]
    corpus.metadata[7] = [["a", 1], {"k": (1, 2)}, dt.date(2024, 1, 2), "007"]
    tokens = Corpus.from_tokens([["a", "b"], []])
    for original in (corpus, corpus.group(2, 1), corpus.split(0.5)[1], tokens):
        original.save(tmp_path / "말뭉치")
        assert_same(Corpus.load(tmp_path / "말뭉치"), original)
        assert_same(pickle.loads(pickle.dumps(original)), original)


def test_format_version_1_still_loads():
    corpus = Corpus.load(Path(__file__).parents[1] / "fixtures" / "corpus-v1.corpus")
    assert rows(corpus) == [
        "최저임금 위원회 더불어민주당",
        "최저임금 위원회 더불어민주당",
        "",
        "최저임금 위원회",
    ]
    assert corpus.metadata["date"][0] == pd.Timestamp("2024-03-01")
    assert corpus.texts[3][slice(*corpus.sentence_spans[-1])] == "최저임금위원회가 열렸다."


@pytest.mark.parametrize(
    "name", ["words", "links", "sentence_starts", "document_starts", "original", "text_of_row"]
)
def test_a_damaged_file_is_refused(corpus, tmp_path, name):
    corpus.save(tmp_path / "c")
    content, arrays = read_archive(tmp_path / "c", "corpus", 1)
    arrays[name][1] = 200
    write_archive(tmp_path / "c", "corpus", 1, content, arrays)
    with pytest.raises(DamagedFileError, match=name):
        Corpus.load(tmp_path / "c")
