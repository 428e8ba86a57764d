"""The case files are model-written and model-labelled."""

import json
import os
import pickle
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from galpi import Corpus, KoreanTokenizer
from galpi.token_arrays import Link

CASES = [
    json.loads(line)
    for name in ("term_cases.jsonl", "more_term_cases.jsonl")
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()
]


def terms(text, **settings):
    return [term for sentence in KoreanTokenizer(**settings)(text) for term in sentence]


@pytest.mark.parametrize("case", CASES, ids=[f"{c['kind']}-{n}" for n, c in enumerate(CASES)])
def test_case(case):
    found = set(terms(case["text"]))
    assert set(case["keep"]) - found == set()
    assert set(case["drop"]) & found == set()


@pytest.mark.parametrize(
    ("step", "text", "term"),
    [
        ("affixes", "비정규직이 늘었다.", "정규직"),
        ("compounds", "최저임금이 올랐다.", "임금"),
        ("generic_words", "관계자가 왔다.", "관계자"),
        ("bylines", "[가온일보 한도윤 기자] 수출이 늘었다.", "기자"),
        ("captions", "(사진 제공: 구청) 수출이 늘었다.", "사진"),
        ("footers", "수출이 늘었다. <무단 전재 및 재배포 금지>", "재배포"),
        ("addresses", "example.com/apply 주소로 낸다.", "apply"),
        ("scripts", "function hide() {} 수출이 늘었다.", "function"),
    ],
)
def test_each_step_can_be_switched_off(step, text, term):
    assert term not in terms(text)
    assert term in terms(text, **{step: False})


def test_keep():
    text = "노조가 깨끗한 물을 달라고 외쳤다."
    assert terms(text) == ["노조", "물"]
    assert terms(text, keep="content") == ["노조", "깨끗하다", "물", "달다", "외치다"]
    assert terms("노조가 임금을 올렸다.", keep="all") == [
        "노조",
        "가",
        "임금",
        "을",
        "올리다",
        "었",
        "다",
    ]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u00a0").replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.replace("정규", "정\u200b규"),
        lambda text: text.replace("AI", "ＡＩ").replace("5G", "５Ｇ"),
        lambda text: text.replace(" ", "&nbsp;").replace("\n", "<br>"),
        lambda text: text.replace(". ", "."),
        lambda text: text.replace("다. ", "다. 😀 \ud83d "),
    ],
)
def test_spellings_give_the_same_terms_and_spans_in_the_original(respell):
    clean = "비정규직이 늘었다. 5G와 AI가 원인이다.\n정부는 대책을 냈다."
    assert KoreanTokenizer()(respell(clean)) == KoreanTokenizer()(clean)
    corpus = Corpus.from_texts([respell(clean)])
    sentences = [corpus.texts[0][start:end] for start, end in corpus.sentence_spans]
    assert [terms(sentence) for sentence in sentences] == KoreanTokenizer()(clean)
    assert sentences[-1] == respell("정부는 대책을 냈다.").lstrip("\ufeff")
    assert corpus.arrays.opens_paragraph.tolist() == [True, False, True]


def test_a_line_break_ends_a_headline_but_not_a_wrapped_sentence():
    assert KoreanTokenizer()("금리 동결\n은행이 대출을\n줄이고 예금을 늘렸다.") == [
        ["금리", "동결"],
        ["은행", "대출", "예금"],
    ]


def test_links():
    corpus = Corpus.from_texts(["정부 예산을 국회 관계자 회의, 법원이 막은 공사. 도로"])
    links = dict(zip(corpus.tokens(0), corpus.arrays.links.tolist(), strict=True))
    assert links == {
        "정부": Link.BREAK,
        "예산": Link.SPACE,
        "국회": Link.GAP,
        "회의": Link.BREAK,
        "법원": Link.BREAK,
        "공사": Link.BREAK,
        "도로": Link.BREAK,
    }


def test_user_words():
    words = ["나는솔로", "청년 도약 계좌", "김"]
    text = "나는솔로에서 김을 팔고 청년도약계좌와 청년 도약 계좌를 알린다."
    assert "나는솔로" not in terms(text)
    assert terms(text, user_words=words) == ["나는솔로", "김", "청년 도약 계좌", "청년 도약 계좌"]
    assert terms("김치와 김밥을 만든 김하늘 씨", user_words=words) == ["김치", "김밥", "김하늘"]


def test_stopwords_and_synonyms():
    text = "문 대통령과 문대통령, 민주당이 기준 금리와 최저임금, 금리를 논의했다."
    synonyms = {"문 대통령": "문재인", "민주당": "더불어민주당"}
    assert terms(text, stopwords=["최저임금", "기준 금리", "논의"], synonyms=synonyms) == [
        "문재인",
        "문재인",
        "더불어민주당",
        "금리",
    ]


@pytest.mark.parametrize("keep", ["nouns", "all"])
def test_reuse_agrees_on_plain_sentences(keep, monkeypatch):
    monkeypatch.setattr("galpi.text.batch._BATCH_CHARACTERS", 30)
    texts = [
        "노조가 최저임금을 요구했다. 정부는 거부했다.",
        "",
        "정부는 노조가 최저임금을 알렸다.",
    ] * 2
    full, reused = (
        Corpus.from_texts(texts, tokenizer=KoreanTokenizer(keep=keep, reuse=reuse))
        for reuse in (False, True)
    )
    assert [reused.tokens(row) for row in range(6)] == [full.tokens(row) for row in range(6)]
    assert reused.sentence_spans.tolist() == full.sentence_spans.tolist()


def test_a_tokenizer_works_after_pickling():
    tokenizer = pickle.loads(pickle.dumps(KoreanTokenizer(stopwords=["정부"])))
    assert tokenizer("정부가 예산을 짰다.") == [["예산"]]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_tokenizes_and_exits():
    program = """if True:
        import os, signal, sys, galpi
        tokenizer = galpi.KoreanTokenizer(n_jobs=2)
        expected = tokenizer("예산이 늘었다.")
        if not os.fork():
            signal.alarm(60)
            sys.exit(tokenizer("예산이 늘었다.") != expected)
        sys.exit(os.wait()[1] != 0)
    """
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"keep": "verbs"}, "keep"), ({"n_jobs": 0}, "n_jobs"), ({"bylines": "no"}, "bylines")],
)
def test_bad_settings(settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        KoreanTokenizer(**settings)
