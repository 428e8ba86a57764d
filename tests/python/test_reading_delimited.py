import csv
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from article_files import NAMES, ROWS, assert_is_the_table, delimited, read, save

CLEAN = delimited()
FORMS = {
    "clean": CLEAN,
    "cp949": CLEAN.encode("cp949"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": delimited(delimiter="\t").encode("utf-16"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons": delimited(delimiter=";"),
    "bars": delimited(delimiter="|"),
    "all quoted": delimited(quoting=csv.QUOTE_ALL),
    "separator hint": "sep=;\n" + delimited(delimiter=";"),
    "title above": "8월 기사 목록\n\n" + CLEAN,
    "details above": "제목,기사 목록\nDate,2024-01-01\n,,,,\n" + CLEAN,
    "empty rows": delimited([NAMES, ROWS[0], [], [" "], [""] * 5, *ROWS[1:], []]),
    "totals": CLEAN + "합계,,,,4\n",
    "trailing separators": delimited([[*row, ""] for row in [NAMES, *ROWS]]),
    "trailing separators in records": delimited([NAMES, *([*row, ""] for row in ROWS)]),
    "appended": delimited([NAMES, *ROWS[:2]]) + "\ufeff" + delimited([NAMES, *ROWS[2:]]),
    "reversed": delimited([row[::-1] for row in [NAMES, *ROWS]]),
    "korean names": delimited([["기사 번호", "작성일", "언론사", "기사제목", "본문 "], *ROWS]),
    "decomposed names": delimited(
        [
            [
                unicodedata.normalize("NFD", cell)
                for cell in ("번호", "일자", "매체", "제목", "본문")
            ],
            *ROWS,
        ]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_articles(tmp_path, form):
    articles = read(save(tmp_path, "내 자료 (2)/기사.CSV", FORMS[form]))
    assert_is_the_table(articles)
    assert list(articles.metadata) == ["id", "title", "date", "press"]


def test_skipped_rows_are_named(tmp_path):
    notes = "\n".join(read(save(tmp_path, "a.csv", "기사 목록\n\n" + CLEAN + "합계,,,,4\n")).notes)
    assert "blank (line 2)" in notes
    assert "'기사 목록' (line 1)" in notes
    assert "totals (line 10)" in notes


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_a_file_without_names_keeps_its_first_record(tmp_path, name):
    articles = read(save(tmp_path, name, delimited([row[1:] for row in ROWS], delimiter="\t")))
    assert_is_the_table(articles, ["press", "title"])


def test_unknown_names_are_not_a_record(tmp_path):
    articles = read(save(tmp_path, "a.csv", delimited([list("abcde"), *ROWS])))
    assert_is_the_table(articles, ["press"])


def test_a_label_that_is_also_a_column_name_is_a_record(tmp_path):
    path = save(tmp_path, "a.csv", "뉴스,비가 온다\n광고,우산 판다\n뉴스,눈이 온다\n")
    assert read(path).texts == ["비가 온다", "우산 판다", "눈이 온다"]
    assert read(path, header=True).texts == ["우산 판다", "눈이 온다"]


@pytest.mark.parametrize("names", ["2020,2021,text", ",,text", f"{'긴 질문 ' * 30},b,text"])
def test_odd_names_beside_the_text_are_still_names(tmp_path, names):
    assert read(save(tmp_path, "a.csv", f"{names}\n1,2,비가 온다\n")).texts == ["비가 온다"]


def test_a_column_of_headlines_keeps_their_quotes(tmp_path):
    titles = ['"환불 안 돼" 업체 제재', '"비 온다"', "야구 개막"]
    assert read(save(tmp_path, "a.csv", "\n".join(["제목", *titles]))).texts == titles


def test_one_column_keeps_its_commas(tmp_path):
    path = save(tmp_path, "a.csv", '본문\n비, 온다\n눈, 온다\n"해,\n뜬다"\n')
    assert read(path).texts == ["비, 온다", "눈, 온다", "해,\n뜬다"]


def test_a_headline_with_an_open_quote_swallows_nothing(tmp_path):
    titles = ['"금리 오른다', "비 온다", '야구 못 한다"', "수출 늘었다"]
    lines = [f"{title}\t{number}번째 기사의 본문이다\n" for number, title in enumerate(titles)]
    articles = read(save(tmp_path, "a.tsv", "title\ttext\n" + "".join(lines)))
    assert articles.titles == titles


def test_tabs_inside_the_text_shift_nothing(tmp_path, caplog):
    bodies = ["첫 기사의 긴 본문이다", "영상\t \t둘째 기사의 본문", "셋째 기사의 긴 본문이다"]
    lines = [
        f"2020.08.0{n}.\t{body}\thttps://example.com/{n}\n" for n, body in enumerate(bodies, 1)
    ]
    articles = read(save(tmp_path, "a.txt", "".join(lines)))
    assert articles.texts == bodies
    assert articles.metadata["column 3"][1] == "https://example.com/2"
    assert "extra tabs are read as part of the text (line 2)" in caplog.text


def test_a_missing_last_cell_is_blank(tmp_path, caplog):
    articles = read(
        save(tmp_path, "a.csv", "text,note\n비가 많이 온다,가\n눈이 많이 온다\n해가 곧 뜬다,나\n")
    )
    assert list(articles.metadata["note"].isna()) == [False, True, False]
    assert "line 3" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            CLEAN + "5,2021-02-01,한빛뉴스,비, 온다,본문이다\n",
            "line 8: 6 cells where the table has 5",
        ),
        (CLEAN + "5,2021-02-01,한빛뉴스,제목,첫 줄\n둘째 줄\n", "line 9: 1 cell where"),
        (CLEAN + '5,2021-02-01,한빛뉴스,제목,"잘린 본', "line 8: a quoted cell is not closed"),
        (CLEAN.encode()[:-3], "not text in UTF-8, CP949 or UTF-16"),
        (",".join(NAMES), "no records"),
        ("", "no records"),
        ("a,b\n1,2\n3,4\n", "none of the columns 'a', 'b' holds text"),
    ],
    ids=[
        "comma",
        "line break",
        "cut in a cell",
        "cut in a letter",
        "names only",
        "empty",
        "numbers",
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(save(tmp_path, "a.csv", content))


def test_a_long_cell_is_read_and_the_csv_module_is_left_as_it_was(tmp_path):
    limit, text = csv.field_size_limit(), "가" * 1_000_000
    assert read(save(tmp_path, "a.csv", f"id,text\n1,{text}\n")).texts == [text]
    assert csv.field_size_limit() == limit


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    texts=st.lists(st.text('가a1 ,;|\t"\n', max_size=12), min_size=1, max_size=6),
    separator=st.sampled_from(",;|\t"),
)
def test_whatever_the_csv_module_writes_comes_back(tmp_path_factory, texts, separator):
    rows = [[str(number), f"글{text}"] for number, text in enumerate(texts)]
    content = delimited([["id", "text"], *rows], delimiter=separator)
    articles = read(save(tmp_path_factory.getbasetemp(), "any.csv", content))
    assert articles.texts == [text for _, text in rows]
