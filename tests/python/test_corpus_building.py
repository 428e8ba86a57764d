import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_matrix

from galpi import Corpus, KoreanTokenizer, PlainTokenizer
from galpi.token_arrays import Link


def rows(corpus):
    return [corpus.tokens(row) for row in range(len(corpus))]


def reasons(corpus):
    return corpus.metadata["excluded"].fillna("").tolist()


def story(seed, length=60):
    return [f"w{word}" for word in random.Random(seed).choices(range(5000), k=length)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.lists(st.sampled_from("abcdef"), max_size=4), max_size=3), max_size=8),
    st.integers(1, 3),
)
def test_tokens_against_a_plain_count(docs, min_df):
    flat = [[word for sentence in doc for word in sentence] for doc in docs]
    frequency = Counter(word for doc in flat for word in set(doc))
    kept = [[word for word in doc if frequency[word] >= min_df] for doc in flat]
    counts = Counter(word for doc in kept for word in doc)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("galpi.text.terms._CHUNK_TOKENS", 5)
        corpus = Corpus.from_tokens(docs, min_df=min_df)
    assert rows(corpus) == kept
    assert corpus.vocabulary == sorted(counts, key=lambda word: (-counts[word], word))
    assert (corpus.arrays.n_unknown + corpus.arrays.lengths).tolist() == list(map(len, flat))
    assert corpus.trained.tolist() == list(map(bool, kept))


def test_flat_tokens_have_order_and_no_sentences():
    corpus = Corpus.from_tokens([["a", "x", "b", "a"], ["a", "b"], []], min_df=2)
    assert (corpus.arrays.ordered, corpus.arrays.has_sentences) == (True, False)
    assert corpus.arrays.links[:3].tolist() == [Link.BREAK, Link.BREAK, Link.SPACE]
    assert corpus.texts is None
    assert reasons(corpus) == ["", "", "empty"]


def test_a_rare_compound_falls_back_to_its_longest_known_parts():
    texts = [
        "최저임금과 위원회, 비정규직",
        "위원회와 최저임금, 정규직",
        "최저임금위원회와 정규직",
        "사건의진실",
        "사건과 진실",
    ]
    corpus = Corpus.from_texts(texts, min_df=2)
    assert corpus.tokens(0) == ["최저임금", "위원회"]  # and never 정규직
    assert corpus.tokens(2) == ["최저임금", "위원회", "정규직"]
    assert corpus.tokens(3) == ["사건", "진실"]
    links = corpus.arrays.links[corpus.arrays.token_starts[2:4] + 1]
    assert links.tolist() == [Link.SOLID, Link.GAP]


@pytest.mark.parametrize(("size", "min_df"), [(10, 1), (50, 2), (300, 4), (600, 5)])
def test_the_default_min_df_falls_for_small_corpora(size, min_df):
    docs = [["all"] + [f"in{n}" for n in range(1, 7) if row < n] for row in range(size)]
    assert Corpus.from_tokens(docs, min_df=None).vocabulary[-1] == f"in{min_df}"


def test_unusable_rows_stay_and_are_named():
    texts = ["예산이 늘었다.", "", np.nan, None, pd.NA, "\ud83d", 7, "예산 \ud83d 삭감", "..."]
    corpus = Corpus.from_texts(texts)
    assert reasons(corpus) == ["", *["empty"] * 5, "not text", "", "empty"]
    assert corpus.summary().excluded == {"empty": [1, 2, 3, 4, 5, 8], "not text": [6]}
    assert corpus.tokens(7) == ["예산", "삭감"]
    assert corpus.counted.tolist() == corpus.trained.tolist()


@pytest.mark.parametrize(
    "unit", ["예산안국회", "a", "기자 ", "(", "1.", "/", "@", "e\u0301", "<!--"]
)
def test_a_long_run_is_cut_into_pieces_and_leaves_its_neighbours_whole(unit):
    corpus = Corpus.from_texts([unit * (6000 // len(unit)), "예산이 늘었다."])
    assert corpus.tokens(1) == ["예산"]
    assert max(map(len, corpus.vocabulary)) <= 60


def test_titles_are_a_paragraph_in_front():
    corpus = Corpus.from_texts(["물가가 올랐다.", None], titles=["금리 동결", "환율 급등"])
    assert corpus.texts[0] == "금리 동결\n\n물가가 올랐다."
    assert rows(corpus.group("paragraph")) == [["금리", "동결"], ["물가"], ["환율", "급등"]]
    assert corpus.metadata["title"].tolist() == ["금리 동결", "환율 급등"]


def test_reasons_in_the_metadata_are_honoured():
    metadata = pd.DataFrame({"excluded": [None, "reprint", "flagged", " "]}, index=[9, 7, 5, 3])
    corpus = Corpus.from_tokens([["a"], ["a"], ["a", "only"], ["b"]], metadata)
    assert corpus.trained.tolist() == [True, False, False, True]
    assert corpus.counted.tolist() == [True, True, False, True]
    assert corpus.vocabulary == ["a", "b"]
    assert corpus.metadata.index.tolist() == [0, 1, 2, 3]
    assert list(metadata) == ["excluded"]


def test_reprints_are_those_at_the_stated_similarity():
    originals = [story(seed) for seed in range(200)]
    near = [doc[:49] + story(-1 - n, 9) for n, doc in enumerate(originals)]  # 47 / 67 trigrams
    far = [doc[:48] + story(1000 + n, 10) for n, doc in enumerate(originals)]  # 46 / 68
    near = [doc[:49] + [f"{word}x" for word in doc[49:]] for doc in near]
    corpus = Corpus.from_tokens(originals + near + far, reprints=True)
    assert corpus.original.tolist() == [*range(200), *range(200), *range(400, 600)]
    assert reasons(corpus) == [""] * 200 + ["reprint"] * 200 + [""] * 200
    assert corpus.counted.all()
    assert Corpus.from_tokens(originals * 2).trained.all()


def test_a_marked_row_is_never_the_original():
    metadata = {"excluded": ["reprint", "flagged", None]}
    corpus = Corpus.from_tokens([story(0)] * 3, metadata, reprints=True)
    assert corpus.original.tolist() == [2, 1, 2]


def test_short_texts_are_reprints_only_if_they_are_the_same():
    corpus = Corpus.from_texts(["주가가 올랐다.", "주가가 내렸다.", "주가가  올랐다."])
    assert reasons(corpus) == ["", "", "reprint"]


def test_phrases_that_repeat_outside_an_outlets_stories_are_learned():
    news = "경찰은 경위를 조사하고 있다."
    leads = [
        f"{place}에서 불이 났다." for place in ["부산", "대구", "인천", "광주", "대전", "울산"]
    ]
    texts = [f"{lead} {news}\n세상을 밝히는 등대" for lead in leads]
    corpus = Corpus.from_texts(texts, {"press": ["가온"] * 6})
    assert corpus.tokens(0) == ["부산", "불", "경찰", "경위", "조사"]
    assert rows(
        Corpus.from_texts(["경찰이 왔다.\n세상을 밝히는 등대"], preparation=corpus.preparation)
    ) == [["경찰"]]
    assert "등대" in Corpus.from_texts(texts, {"press": list("가가가나나나")}).vocabulary
    assert "등대" in Corpus.from_texts(texts, repeats=False).vocabulary
    assert "등대" in Corpus.from_texts(texts[:1] * 9).vocabulary


def test_boilerplate_can_be_switched_off():
    text = "[가온일보 한도윤 기자] 수출이 늘었다."
    assert "기자" in Corpus.from_texts([text], boilerplate=False).vocabulary


def test_keywords_are_cleaned_and_fit_new_raw_text():
    keywords = [
        [
            "앵커",
            "국민들",
            "국민",
            "2013년",
            "190만",
            "3~5배",
            "맏아들",
            "것들",
            "최저_임금",
            "코로나",
            "예산",
        ]
    ]
    tokenizer = KoreanTokenizer(stopwords=["예산"], synonyms={"코로나": "코로나19"})
    corpus = Corpus.from_keywords(keywords, tokenizer=tokenizer)
    assert corpus.tokens(0) == ["국민", "국민", "맏아들", "최저임금", "코로나19"]
    assert (corpus.arrays.ordered, corpus.arrays.has_sentences) == (False, False)
    new = Corpus.from_texts(
        ["국민들은 최저임금위원회와 코로나를 말했다."], preparation=corpus.preparation
    )
    assert new.tokens(0) == ["국민", "최저임금", "코로나19"]


def test_counts_and_bags_of_words():
    counts = np.array([[2, 0, 1, 0], [0, 0, 0, 0], [0, 3, 0, 0]])
    for corpus in (
        Corpus.from_counts(counts, np.array(list("abcd"))),
        Corpus.from_counts(csr_matrix(counts), {"d": 3, "c": 2, "b": 1, "a": 0}),
        Corpus.from_bow([[(2, 1), (0, 2.0)], [], [(1, 3)]], dict(enumerate("abcd"))),
    ):
        assert rows(corpus) == [["a", "a", "c"], [], ["b", "b", "b"]]
        assert corpus.vocabulary == ["b", "a", "c"]
        assert not corpus.arrays.ordered


def test_any_callable_is_a_tokenizer():
    flat = Corpus.from_texts(["A b. c", None], tokenizer=str.split)
    assert rows(flat) == [["A", "b.", "c"], []]
    nested = Corpus.from_texts(["a b\nc a"], tokenizer=lambda t: map(str.split, t.splitlines()))
    assert nested.sentence_spans.tolist() == [[0, 3], [4, 7]]
    assert rows(nested.group("paragraph")) == [["a", "b"], ["c", "a"]]


def test_summary_accounts_for_every_token():
    tokenizer = KoreanTokenizer(user_words=["먹고가게", "청년 도약 계좌", "김"])
    texts = [
        f"[가온일보 기자] 이날 먹고가게와 판문점 선언, {city}"
        for city in ["부산", "대구", "인천", "광주", "대전"]
    ]
    summary = Corpus.from_texts([*texts, texts[0], ""], tokenizer=tokenizer, min_df=2).summary()
    after = summary.steps.set_index("step")[["records_after", "tokens_after"]]
    assert after.T.to_dict("list") == {
        "input": [7, 42],
        "bylines": [7, 30],
        "word lists": [7, 24],
        "min_df": [7, 18],
        "reprint": [6, 15],
        "empty": [5, 15],
    }
    assert ["word lists", "이날", 6] in summary.removed.to_numpy().tolist()
    assert summary.unmatched_user_words == ["김", "청년 도약 계좌"]
    assert "판문점 선언" in summary.new_words["word"].tolist()
    assert "기자 6" in str(summary)


def test_an_empty_corpus_can_be_built_and_summarised():
    for corpus in (Corpus.from_tokens([]), Corpus.from_texts([], tokenizer=PlainTokenizer())):
        assert corpus.summary().steps["tokens_after"].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Corpus.from_texts("한 문장"), "one string"),
        (lambda: Corpus.from_texts([["a"]]), "from_tokens"),
        (lambda: Corpus.from_texts(pd.DataFrame({"text": ["a"]})), "galpi.read"),
        (lambda: Corpus.from_texts(["a"], titles=["a", "b"]), "2 titles"),
        (lambda: Corpus.from_texts(["a"], tokenizer=KoreanTokenizer), "tokenizer must"),
        (lambda: Corpus.from_texts(["a"], tokenizer=str.lower), "must return a list"),
        (lambda: Corpus.from_tokens(["a b"]), "from_texts"),
        (lambda: Corpus.from_tokens([[1, 2]]), "int"),
        (lambda: Corpus.from_tokens([["a", ["b"]]]), "mixes"),
        (lambda: Corpus.from_tokens([["a", None]]), "must be strings"),
        (lambda: Corpus.from_tokens([[("a", "NNG")]]), "tag"),
        (lambda: Corpus.from_tokens([["a"]], {"id": [1, 2]}), "2 rows"),
        (lambda: Corpus.from_tokens([["a"]], min_df=0.5), "min_df"),
        (lambda: Corpus.from_counts([[0.3]], ["a"]), "TF-IDF"),
        (lambda: Corpus.from_counts([[1, 2]], ["a"]), "shape"),
        (lambda: Corpus.from_counts([[1e12]], ["a"]), "limit"),
        (lambda: Corpus.from_bow([[(4, 1)]], ["a"]), "id 4"),
    ],
)
def test_bad_input_names_the_cause(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()


def test_only_plurals_lose_their_ending():
    corpus = Corpus.from_keywords([["친구들", "유튜버들", "영유아들", "아들", "스캔들", "허들"]])
    assert corpus.tokens(0) == ["친구", "유튜버", "영유아", "아들", "스캔들", "허들"]


def test_copies_are_found_among_articles_that_repeat_one_word():
    documents = [["a"] * 3 + [f"w{row}-{at}" for at in range(9)] for row in range(8)]
    assert Corpus.from_tokens(documents * 2, reprints=True).original.tolist() == [*range(8)] * 2
