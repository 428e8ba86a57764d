import bz2
import gzip
import json
import lzma
import zipfile
from datetime import datetime

import pandas as pd
import pytest
import xlsxwriter

from article_files import FRAME, NAMES, ROWS, assert_is_the_table, delimited, read, save
from galpi.readers import unpacking

RECORDS = FRAME.to_dict("records")
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        json.dumps(RECORDS, indent=1, ensure_ascii=False).encode("cp949"),
        json.dumps({"total": 4, "items": RECORDS}),
        json.dumps([{"_source": record} for record in RECORDS]),
        json.dumps(FRAME.to_dict("list")),
        FRAME.to_json(),
        FRAME.to_json(orient="index"),
    ],
    ids=["lines", "array", "wrapped", "nested", "lists", "columns", "index"],
)
def test_json_in_every_shape(tmp_path, content):
    assert_is_the_table(read(save(tmp_path, "a.json", content)))


def test_one_articles_tags_are_not_articles(tmp_path):
    article = {
        "title": "비 소식",
        "summary": "주말에 비가 온다.",
        "tags": [{"id": 1, "name": "날씨"}],
    }
    assert read(save(tmp_path, "a.json", json.dumps(article))).texts == [article["summary"]]


def test_json_values_stay_as_written(tmp_path):
    line = '{"id": 1100101.20210429082553001, "text": ["가 나", "다"], "by": {"id": 7}}\n'
    articles = read(save(tmp_path, "a.jsonl", line + '{"text": null}'))
    assert articles.texts == ["가 나\n다", ""]
    assert articles.metadata.iloc[0].to_dict() == {"id": "1100101.20210429082553001", "by.id": "7"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LINES + '{"text": "잘린', "line 5, column 10: this is not valid JSON"),
        (LINES + "[1, 2]", "line 5: expected an object or a text"),
        (json.dumps({"a": RECORDS, "b": RECORDS}), "several lists .* 'a', 'b'"),
        ("[" * 100_000, "nested too deeply"),
        (FRAME.to_json(orient="split"), 'orient="records"'),
    ],
    ids=["cut", "no object", "two lists", "deep", "split"],
)
def test_bad_json_names_the_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(save(tmp_path, "a.jsonl", content))


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, monkeypatch, suffix, module):
    packed = module.compress(LINES.encode())
    path = save(tmp_path, f"a.jsonl.{suffix}", packed)
    assert_is_the_table(read(path))
    assert_is_the_table(
        read(save(tmp_path, f"a.csv.{suffix}", module.compress(delimited().encode())))
    )
    with pytest.raises(ValueError, match="cannot be unpacked"):
        read(save(tmp_path, f"cut.jsonl.{suffix}", packed[:-20]))
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_BYTES", len(LINES) - 1)
    with pytest.raises(ValueError, match="unpacks to more than the limit"):
        read(path)


def test_a_zip_of_one_file(tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("기사.csv", delimited())
    assert_is_the_table(read(path))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("more.csv", delimited())
    with pytest.raises(ValueError, match="holds 2 files"):
        read(path)


def test_a_workbook_with_a_title_typed_cells_and_a_sheet_of_notes(tmp_path):
    rows = [["", row[0], datetime.fromisoformat(row[1]), *row[2:], 20200801] for row in ROWS]
    table = [["기사 목록"], [], ["", *NAMES, "views"], *rows]
    articles = read(workbook(tmp_path / "a.xlsx", 설명=[["8월에 받음"]], 기사=table))
    assert_is_the_table(articles)
    assert list(articles.metadata["views"]) == ["20200801"] * 4
    assert "read the sheet '기사' and not '설명'" in articles.notes[0]


def test_two_sheets_of_articles_need_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", 칠월=[NAMES, ROWS[0]], 팔월=[NAMES, *ROWS])
    with pytest.raises(ValueError, match=r"'칠월', '팔월'.*--sheet"):
        read(path)
    with pytest.raises(ValueError, match="no sheet '구월'"):
        read(path, sheet="구월")
    assert_is_the_table(read(path, sheet="팔월"))


def test_a_stray_cell_far_away_is_refused_before_memory_runs_out(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    with pytest.raises(ValueError, match="1,048,576 rows by 16,384 columns"):
        read(tmp_path / "a.xlsx")


def test_workbooks_and_parquet_have_the_same_limit(tmp_path, monkeypatch):
    repeated = pd.DataFrame({"text": ["가나다 " * 100] * 100})
    repeated.to_parquet(tmp_path / "a.parquet")
    workbook(tmp_path / "a.xlsx", 기사=[NAMES, *ROWS])
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_BYTES", 10_000)
    for name in ("a.parquet", "a.xlsx"):
        with pytest.raises(ValueError, match="unpacks to more than the limit of 10,000"):
            read(tmp_path / name)


@pytest.mark.parametrize(("name", "message"), [("a.xlsx", "workbook"), ("a.parquet", "Parquet")])
def test_another_format_under_the_name(tmp_path, name, message):
    with pytest.raises(ValueError, match=message):
        read(save(tmp_path, name, delimited()))


def test_parquet_and_dataframes_keep_their_types(tmp_path):
    frame = FRAME.assign(date=pd.to_datetime(FRAME["date"]), views=[1, 2, 3, 2**60 + 1])
    before = frame.copy()
    frame.to_parquet(tmp_path / "a.parquet")
    for source in (frame, frame.set_index("id"), tmp_path / "a.parquet"):
        articles = read(source)
        assert_is_the_table(articles)
        assert list(articles.metadata["views"]) == [1, 2, 3, 2**60 + 1]
    pd.testing.assert_frame_equal(frame, before)


def test_a_filtered_dataframe_keeps_its_rows_together():
    articles = read(FRAME.drop(columns="id").iloc[[3, 1]])
    assert articles.texts == [ROWS[3][4], ROWS[1][4]]
    assert list(articles.metadata["id"]) == ["3", "1"]
    assert list(articles.metadata["press"]) == ["한빛뉴스", "누리신문"]


def test_missing_and_broken_cells_in_a_dataframe():
    texts = ["비가 온다", None, float("nan"), pd.NA, "깨진 \ud83d"]
    articles = read(pd.DataFrame({"text": texts, "title": texts}, dtype=object))
    assert articles.texts == ["비가 온다", "", "", "", "깨진 \ud83d"]
    assert articles.titles[4] == "깨진 \ufffd"


def test_a_text_file_by_line_block_or_file(tmp_path):
    path = save(tmp_path, "a.txt", '비, 온다\n"눈, 온다\n\n해, 뜬다\n')
    assert read(path).texts == ["비, 온다", '"눈, 온다', "해, 뜬다"]
    assert read(path, article_per="block").texts == ['비, 온다\n"눈, 온다', "해, 뜬다"]
    assert read(path, article_per="file").texts == [path.read_text("utf-8")]


def test_a_folder_of_articles(tmp_path, caplog):
    save(tmp_path, "날씨/10.txt", "눈 소식\t눈이 온다.\n춥다.".encode("cp949"))
    save(tmp_path, "날씨/2.txt", "비 소식\t비가 온다.")
    save(tmp_path, "경제/1.txt", "")
    for other in (".DS_Store", "~$a.xlsx", "사진.jpg", "out/model.galpi", "out/topics.csv"):
        save(tmp_path, other, "x")
    articles = read(tmp_path)
    assert articles.texts == ["", "비가 온다.", "눈이 온다.\n춥다."]
    assert articles.titles == ["", "비 소식", "눈 소식"]
    assert list(articles.metadata["id"]) == ["경제/1.txt", "날씨/2.txt", "날씨/10.txt"]
    assert list(articles.metadata["folder"]) == ["경제", "날씨", "날씨"]
    assert "did not read out, 사진.jpg" in caplog.text

    save(tmp_path, "labels.csv", delimited())
    with pytest.raises(ValueError, match=r"both 3 text files .* and 1 table"):
        read(tmp_path)


def test_several_files_with_different_names_line_up(tmp_path, caplog):
    first = save(tmp_path, "1.csv", delimited([NAMES, ROWS[0]]))
    second = save(tmp_path, "2.csv", delimited([NAMES, ROWS[1]]))
    third = workbook(
        tmp_path / "3.xlsx", 기사=[["번호", "일자", "언론사", "제목", "본문"], *ROWS[2:]]
    )
    for source in (tmp_path, [first, second, third, first]):
        articles = read(source)
        assert_is_the_table(articles)
        assert list(articles.metadata["file"]) == list(map(str, [first, second, third, third]))
    assert "given twice" in caplog.text


def test_what_is_not_a_local_file(tmp_path):
    with pytest.raises(ValueError, match="is a URL"):
        read((save(tmp_path, "a.csv", delimited())).as_uri())
    with pytest.raises(FileNotFoundError, match="no file or folder '기사 본문"):
        read(["기사 본문 " * 100])
    with pytest.raises(ValueError, match="extension"):
        read(save(tmp_path, "a.hwp", "x"))
    with pytest.raises(TypeError, match="from_texts"):
        read(FRAME["text"])


@pytest.mark.parametrize(
    ("name", "n_records", "columns"),
    [
        ("bigkinds.xlsx", 1473, "id title date press excluded"),
        ("titles_cp949.csv", 16712, "title date press"),
        ("crawl_bom.csv", 1014, "id title date"),
        ("no_header.csv", 200, "date"),
        ("no_header_tabs.txt", 742, "title date press"),
        ("crawl.xlsx", 730, "title date press"),
        ("array.json", 5, "id title date press"),
        ("one_per_line.txt", 482, ""),
        ("folders", 40, "id title"),
    ],
)
def test_real_files_need_no_option(data_folder, name, n_records, columns):
    articles = read(data_folder / "files" / name)
    assert len(articles.texts) == len(articles.metadata) == n_records
    own = [c for c in ("id", "title", "date", "press", "excluded") if c in articles.metadata]
    assert own == columns.split()
    assert "date as written" not in articles.metadata
