import json
import pickle

import numpy as np
import pytest

from galpi import Corpus, KoreanTokenizer, PlainTokenizer
from galpi.text import morphemes
from galpi.text.preparation import Preparation

TEXTS = [
    "[가온일보 한도윤 기자] 민주당이 최저임금을 논의했다.",
    "위원회는 예산을 늘렸다. 노조가 반발했다.",
    "비정규직 노조가 파업했다.",
]
NEW = ["최저임금위원회와 민주당, 고래를 논의했다.", None, "예산이 줄었다. ⓒ 노조일보 무단전재 금지"]
EXPECTED = [["최저임금", "위원회", "더불어민주당"], [], ["예산"]]


def words(preparation, new):
    arrays = preparation.encode(new)
    documents = np.split(arrays.words, arrays.token_starts[1:-1])
    return [[preparation.vocabulary[word] for word in document] for document in documents]


@pytest.fixture(scope="module")
def corpus():
    tokenizer = KoreanTokenizer(stopwords=["논의"], synonyms={"민주당": "더불어민주당"})
    return Corpus.from_texts(TEXTS, tokenizer=tokenizer)


def test_new_text_is_prepared_as_the_training_text_was(corpus):
    preparation = corpus.preparation
    assert preparation.encode(corpus) is corpus.arrays
    np.testing.assert_equal(vars(preparation.encode(TEXTS)), vars(corpus.arrays))
    assert words(preparation, NEW) == EXPECTED
    assert [words(preparation, [text])[0] for text in NEW] == EXPECTED
    assert preparation.encode(NEW).n_unknown.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "options", [{"min_df": 3}, {"tokenizer": str.split}, {"boilerplate": False}]
)
def test_a_corpus_made_by_other_settings_is_prepared_again(corpus, options):
    assert words(corpus.preparation, Corpus.from_texts(NEW, **options)) == EXPECTED


def test_token_lists_go_through_the_word_lists(corpus):
    new = [["민주당", "논의", "고래"], [["노조"], ["예산"]]]
    assert words(corpus.preparation, new) == [["더불어민주당"], ["노조", "예산"]]


def test_a_corpus_under_a_frozen_preparation(corpus):
    new = Corpus.from_texts(["고래가 왔다.", *NEW], preparation=corpus.preparation)
    assert new.vocabulary == corpus.vocabulary
    assert new.metadata["excluded"].fillna("").tolist() == ["no known word", "", "empty", ""]


def test_json_and_pickle(corpus):
    text = json.dumps(corpus.preparation.to_json())
    assert words(Preparation.from_json(json.loads(text)), NEW) == EXPECTED
    assert words(pickle.loads(pickle.dumps(corpus.preparation)), NEW) == EXPECTED


def test_an_absent_step_is_off():
    saved = Corpus.from_texts(
        ["a"], tokenizer=PlainTokenizer(lowercase=False)
    ).preparation.to_json()
    assert saved["tokenizer"] == {"name": "plain", "english_stopwords": True, "addresses": True}
    bare = Preparation.from_json({"vocabulary": ["The"], "tokenizer": {"name": "plain"}})
    assert words(bare, ["The end"]) == [["The"]]


def test_a_callable_is_not_saved():
    corpus = Corpus.from_texts(["a b"], tokenizer=str.split)
    saved = corpus.preparation.to_json()
    assert words(Preparation.from_json(saved), corpus) == [["a", "b"]]
    assert words(Preparation.from_json(saved, tokenizer=str.split), ["b c"]) == [["b"]]
    with pytest.raises(ValueError, match=r"tokenizer= to galpi\.load"):
        Preparation.from_json(saved).encode(["a"])


@pytest.mark.parametrize(
    "change",
    [
        {"vocabulary": ["a", "a"]},
        {"vocabulary": [1]},
        {"stemming": True},
        {"repeats": "abc"},
        {"tokenizer": {"name": "other"}},
        {"tokenizer": {"name": "korean", "stopwords": "words.txt"}},
        {"tokenizer": {"name": "korean", "synonyms": "words.txt"}},
        {"tokenizer": {"name": "korean", "n_jobs": 4}},
        {"tokenizer": {"name": "korean", "bylines": 3}},
    ],
)
def test_a_malformed_preparation_is_refused(change):
    with pytest.raises(ValueError, match="preparation"):
        Preparation.from_json({"vocabulary": ["a"]} | change)


@pytest.mark.parametrize(("new", "message"), [("예산", "one string"), (["a", ["b"]], "only texts")])
def test_bad_documents(corpus, new, message):
    with pytest.raises(TypeError, match=message):
        corpus.preparation.encode(new)


@pytest.fixture
def analysed(monkeypatch):
    """The texts that reach Kiwi. All settings share one instance, to save starting others."""
    texts = []
    kiwi = morphemes._instances(morphemes.os.getpid())((), 1)

    class Recorder:
        def tokenize(self, batch, **options):
            batch = list(batch)
            texts.extend(batch)
            return kiwi.tokenize(batch, **options)

    monkeypatch.setattr(morphemes, "_instances", lambda process: lambda *settings: Recorder())
    return texts


def test_the_cache_pays_once(tmp_path, analysed):
    first = Corpus.from_texts(TEXTS, cache=tmp_path)
    assert analysed == TEXTS
    analysed.clear()
    np.testing.assert_equal(
        vars(Corpus.from_texts(TEXTS, cache=tmp_path).arrays), vars(first.arrays)
    )
    other = KoreanTokenizer(stopwords=["노조"], synonyms={"예산": "돈"}, keep="all", bylines=False)
    assert "돈" in Corpus.from_texts(TEXTS, tokenizer=other, min_df=1, cache=tmp_path).vocabulary
    assert analysed == []
    Corpus.from_texts([*TEXTS, "새 글"], tokenizer=KoreanTokenizer(["최저 임금"]), cache=tmp_path)
    assert analysed == [TEXTS[0], "새 글"]


def test_a_second_run_applies_no_rules_again(tmp_path, monkeypatch):
    texts = ["폭우로 하천이 넘쳤다.", "은행이 금리를 내렸다."]
    first = Corpus.from_texts(texts, cache=tmp_path)
    monkeypatch.delattr("galpi.corpus.tokenizing.tokenize")
    assert Corpus.from_texts(texts, cache=tmp_path).tokens(1) == first.tokens(1)


def test_the_cache_is_used_only_when_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("GALPI_CACHE", str(tmp_path))
    Corpus.from_texts(TEXTS)
    assert not any(tmp_path.iterdir())
    Corpus.from_texts(TEXTS, cache=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["analyses.sqlite", "terms"]


def test_a_damaged_cache_costs_only_time(tmp_path):
    (tmp_path / "analyses.sqlite").write_bytes(b"not a database" * 100)
    with pytest.warns(UserWarning, match="without the cache"):
        corpus = Corpus.from_texts(TEXTS, cache=tmp_path)
    assert corpus.vocabulary == Corpus.from_texts(TEXTS).vocabulary


@pytest.mark.parametrize(
    "change",
    [
        {"titles": ["고래"] * 3},
        {"boilerplate": False},
        {"tokenizer": KoreanTokenizer(compounds=False)},
        {"tokenizer": KoreanTokenizer(stopwords=["노조"])},
        {"tokenizer": PlainTokenizer()},
    ],
)
def test_a_warm_cache_never_changes_the_result(tmp_path, change):
    before = Corpus.from_texts(TEXTS, cache=tmp_path)
    expected = Corpus.from_texts(TEXTS, **change)
    assert expected.vocabulary != before.vocabulary
    for damage in (False, False, True):
        for path in (tmp_path / "terms").iterdir() if damage else ():
            path.write_bytes(path.read_bytes()[:-40])
        cached = Corpus.from_texts(TEXTS, cache=tmp_path, **change)
        assert str(cached.summary()) == str(expected.summary())
        assert cached.vocabulary == expected.vocabulary
