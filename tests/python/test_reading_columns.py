import logging

import pandas as pd
import pytest

from article_files import FRAME, assert_is_the_table, read

BIGKINDS = pd.DataFrame(
    {
        "뉴스 식별자": [f"01100101.2021042908255300{number}" for number in range(4)],
        "일자": [20210429] * 4,
        "언론사": FRAME["press"],
        "제목": FRAME["title"],
        "키워드": ["금리,물가, 금리", "비,우산", "", "수출"],
        "본문": FRAME["text"],
        "분석제외 여부": ["", "중복", "예외", "중복, 예외"],
    }
)


def dates(cells, **options):
    frame = pd.DataFrame({"text": "비가 온다", "date": cells})
    return read(frame, **options).metadata


def test_the_choice_is_logged_and_kept(caplog):
    with caplog.at_level(logging.INFO, "galpi"):
        notes = read(FRAME.rename(columns={"text": "articleBody"}).drop(columns="id")).notes
    assert notes == caplog.messages
    assert notes == [
        "DataFrame: 4 records; text from 'articleBody', title from 'title', date from 'date', "
        "press from 'press'; no column for id."
    ]


@pytest.mark.parametrize(
    ("frame", "message", "option"),
    [
        (FRAME.assign(본문="다른 글이다"), r"'text', '본문'.*--text", {"text": "TEXT"}),
        (FRAME.assign(작성일="2020-01-01"), r"'date', '작성일'.*--date", {"date": 2}),
        (
            FRAME.rename(columns={"text": "a"}).assign(b=FRAME["text"] + "!"),
            r"'a', 'b'.*--text",
            {"text": "a"},
        ),
    ],
)
def test_two_candidates_need_a_choice(frame, message, option):
    with pytest.raises(ValueError, match=message):
        read(frame)
    assert_is_the_table(read(frame, **option))


def test_a_wrong_option_lists_the_columns():
    with pytest.raises(ValueError, match=r"no column '본문' for the text.*'id', 'date'"):
        read(FRAME, text="본문")
    with pytest.raises(TypeError, match="one column's name"):
        read(FRAME, text=["title", "text"])


def test_titles_are_the_text_when_nothing_is_longer_and_count_once():
    articles = read(FRAME.drop(columns="text"))
    assert articles.texts == list(FRAME["title"]) == list(articles.metadata["title"])
    assert articles.titles == [""] * 4


def test_a_long_byline_is_not_taken_for_the_body():
    with pytest.raises(ValueError, match=r"'title', 'author'.*--text"):
        read(FRAME.drop(columns="text").assign(author="사회부 기자 desk@example.com"))


def test_a_summary_gives_way_to_a_body_of_any_name():
    frame = FRAME.rename(columns={"text": "summary"}).assign(긴것=FRAME["text"] * 5)
    assert read(frame).texts == list(frame["긴것"])


def test_a_number_is_a_label_before_it_is_a_position():
    assert read(pd.DataFrame([["앞의 글이다", "뒤의 글이다"]]), text=1).texts == ["뒤의 글이다"]


def test_a_users_column_never_takes_on_one_of_galpis_meanings():
    metadata = read(FRAME.assign(excluded="no", parent="a"), date=False).metadata
    assert list(metadata) == ["id", "title", "press", "date (2)", "excluded (2)", "parent (2)"]


def test_repeated_ids_are_reported_and_kept(caplog):
    assert list(read(FRAME.assign(id=[7, 7, 8, None])).metadata["id"][:3]) == ["7", "7", "8"]
    assert "Ids repeat in 1 record" in caplog.text


def test_bigkinds_needs_no_option():
    articles = read(BIGKINDS)
    assert articles.are_keywords
    assert articles.keywords == [["금리", "물가", "금리"], ["비", "우산"], [], ["수출"]]
    assert list(articles.metadata["id"]) == list(BIGKINDS["뉴스 식별자"])
    assert list(articles.metadata["excluded"].fillna("")) == ["", "reprint", "flagged", "flagged"]
    assert set(articles.metadata["date"]) == {pd.Timestamp("2021-04-29")}


def test_keywords_are_used_only_where_they_stand_for_the_article():
    assert read(BIGKINDS, text="본문").texts == list(FRAME["text"])
    assert read(BIGKINDS, text="키워드").are_keywords
    assert not read(FRAME.assign(키워드="금리,물가")).are_keywords
    with pytest.raises(ValueError, match="keywords and others hold full texts"):
        read([BIGKINDS, FRAME])


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (20200801, "2020-08-01"),
        ("20200801.0", "2020-08-01"),
        ("20200801091830", "2020-08-01 09:18:30"),
        ("2020. 8. 1.", "2020-08-01"),
        ("2020/08/01", "2020-08-01"),
        ("20.08.01", "2020-08-01"),
        ("’99년 8월 1일", "1999-08-01"),
        ("２０２０－０８－０１", "2020-08-01"),
        ("2020년 8월 1일 토요일 오후 3시 5분", "2020-08-01 15:05"),
        ("2020.08.01(토) 09:18", "2020-08-01 09:18"),
        ("2020.08.01. 오전 12:18", "2020-08-01 00:18"),
        ("2020.08.01. 오후 12:18", "2020-08-01 12:18"),
        ("2020-08-01 3:05:09 PM", "2020-08-01 15:05:09"),
        ("입력 2020.08.01 09:18 수정 2020.08.02 10:00", "2020-08-01 09:18"),
        ("Sat, 01 Aug 2020 07:50:00 +0900", "2020-08-01 07:50"),
        ("August 1, 2020", "2020-08-01"),
        ("31/07/2020", "2020-07-31"),
        ("7/31/2020", "2020-07-31"),
        ("2020-07-31T22:06:00.000Z", "2020-08-01 07:06"),
        (pd.Timestamp("2020-07-31 22:06", tz="UTC"), "2020-08-01 07:06"),
        (1596240000000, "2020-08-01 09:00"),
        (44044.5, "2020-08-01 12:00"),
    ],
)
def test_dates_as_they_are_written(cell, expected):
    assert dates([cell])["date"][0] == pd.Timestamp(expected)


@pytest.mark.parametrize(
    "cell",
    ["01/02/2020", "01/02/03", "2020.08", "2020", "202008", "8월 1일", "3시간 전", "2020-02-30"],
)
def test_a_date_is_never_guessed(cell, caplog):
    metadata = dates(["2020-08-01", cell, None])
    assert list(metadata["date"].isna()) == [False, True, True]
    assert metadata["date as written"][1] == cell
    assert "left 1 date blank" in caplog.text
    assert f"index 1 {cell!r}" in caplog.text


def test_the_column_or_the_user_settles_day_and_month():
    february = pd.Timestamp("2020-02-01")
    assert dates(["01/02/2020", "13/02/2020"])["date"][0] == february
    assert dates(["01/02/2020"], date_format="%d/%m/%Y")["date"][0] == february
    assert dates(["01/02/2020", "13/02/2020", "02/13/2020"])["date"].isna().all()
