"""One small table of fictional articles, and ways to save and read it."""

import csv
import io

import pandas as pd

from galpi.readers.articles import read_articles
from galpi.readers.options import ReadOptions

NAMES = ["id", "date", "press", "title", "text"]
ROWS = [
    [
        "001",
        "2020-08-01",
        "가람일보",
        "금리 인상 전망",
        "기준금리가 오를 듯하다, 물가가 올랐기 때문이다.",
    ],
    [
        "1.10",
        "2020-08-13",
        "누리신문",
        '"비 온다" 기상청, 예보',
        "주말 내내 많은 비가 온다.\n\n우산을 챙겨야겠다고 한다.",
    ],
    [
        "NA",
        "2020-09-02",
        "가람일보",
        "야구 개막 연기",
        "프로야구 개막이 비 때문에 다음 주로 미뤄졌다고 한다.",
    ],
    [
        "4e5",
        "2021-01-30",
        "한빛뉴스",
        "반도체 수출 증가",
        "반도체 수출이 석 달째 늘었다고 정부가 30일 발표했다.",
    ],
]
FRAME = pd.DataFrame(ROWS, columns=NAMES)


def delimited(rows=(NAMES, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(source, **options):
    return read_articles(source, ReadOptions(**options))


def assert_is_the_table(articles, columns=("id", "press", "title")):
    assert articles.texts == list(FRAME["text"])
    assert list(articles.metadata["date"]) == list(pd.to_datetime(FRAME["date"]))
    for name in columns:
        assert list(articles.metadata[name]) == list(FRAME[name])
