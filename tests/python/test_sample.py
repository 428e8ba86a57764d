import json
import re
from collections import Counter
from datetime import date
from pathlib import Path

import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

import galpi
from galpi.models import MODELS

SAMPLE = Path(__file__).parents[2] / "corpora" / "sample.jsonl"
CREDIT = re.compile(r" 기자[] ]|재배포 금지|All rights reserved|미리내방송 \w+입니다")


@pytest.fixture(scope="module")
def articles():
    return [json.loads(line) for line in SAMPLE.read_text(encoding="utf-8").splitlines()]


def test_every_article_is_complete_and_distinct(articles):
    for article in articles:
        assert list(article) == ["id", "title", "date", "press", "category", "text"]
        assert all(article.values())
        assert 120 <= len(article["text"]) <= 200
    for field in ("id", "title", "text"):
        assert len({article[field] for article in articles}) == len(articles)


def test_eight_subjects_have_26_articles_each(articles):
    assert list(Counter(article["category"] for article in articles).values()) == [26] * 8


def test_dates_cover_2025_in_order(articles):
    dates = [date.fromisoformat(article["date"]) for article in articles]
    assert dates == sorted(dates)
    assert {(day.year, day.month) for day in dates} == {(2025, month) for month in range(1, 13)}


def test_semiconductors_rise_and_housing_falls(articles):
    def by_third_of_year(subject):
        months = [int(a["date"][5:7]) for a in articles if a["category"] == subject]
        return [sum((month - 1) // 4 == third for month in months) for third in range(3)]

    early, middle, late = by_third_of_year("반도체")
    assert early < middle < late
    early, middle, late = by_third_of_year("부동산")
    assert early > middle > late


def test_each_of_five_outlets_leans_to_a_subject(articles):
    outlets = {article["press"] for article in articles}
    assert len(outlets) == 5
    for outlet in outlets:
        subjects = Counter(a["category"] for a in articles if a["press"] == outlet)
        assert len(subjects) >= 4
        assert max(subjects.values()) > 2 * subjects.total() / 8


def test_a_quarter_carry_credits_and_every_address_is_an_example(articles):
    texts = [article["text"] for article in articles]
    assert sum(bool(CREDIT.search(text)) for text in texts) == pytest.approx(52, abs=5)
    assert set(re.findall(r"@([\w.]+)", " ".join(texts))) == {"example.com"}


def test_the_words_alone_tell_the_subjects_apart(articles):
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3), min_df=5)
    vectors = vectorizer.fit_transform(article["text"] for article in articles).toarray()
    clusters = AgglomerativeClustering(8).fit_predict(vectors)
    assert adjusted_rand_score([article["category"] for article in articles], clusters) > 0.95


@pytest.fixture(scope="module")
def corpus():
    return galpi.read(SAMPLE)


@pytest.mark.parametrize("kind", ["lda", "ctm", "bigram", "tng", "slda"])
def test_no_seed_leaves_two_subjects_in_one_topic(corpus, kind):
    for seed in range(4):
        assert MODELS[kind](8, random_state=seed).fit(corpus).topic_shares_.min() > 0.08
