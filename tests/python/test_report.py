import base64
import html
import re
import tomllib
import zipfile
from importlib import resources
from string import Formatter
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import uharfbuzz

import galpi
from galpi.reporting import findings, workbook
from galpi.reporting.drawing import Figure
from galpi.reporting.workbook import write_workbook
from report_cases import FORMULA, MARKUP, corpus_with, fitted


@pytest.fixture
def sections(tmp_path):
    """The text of each section of a report."""

    def read(model, corpus, **options):
        galpi.report(model, corpus, tmp_path / "a.html", **{"language": "en"} | options)
        found = re.findall(
            r'<section id="(\w+)">(.*?)</section>', (tmp_path / "a.html").read_text("utf-8"), re.S
        )
        texts = {
            name: " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())
            for name, markup in found
        }
        assert not re.search(r"\b(nan|None|NaT|inf)\b", " ".join(texts.values()))
        return texts

    return read


def test_the_report_tells_what_was_planted(sections):
    text = sections(*fitted())
    assert "Rising 0 날씨 Falling" in text["overview"]
    assert "3 of 3 topics come back" in text["quality"]
    assert f"1 {MARKUP} {MARKUP} < 0.001" in text["groups"]
    assert re.search(r"(폭우|우산|구름)[^.]*\. 0 ", text["sentences"])
    for fact in ("Of 600 records", "K = 3, sweeps = 60, seed = 0", f"galpi {galpi.__version__}"):
        assert fact in text["methods"]
    assert "뜨는 토픽 0 날씨" in sections(*fitted(), language=None, n_seeds=0)["overview"]


@pytest.mark.parametrize(
    ("columns", "section", "expected"),
    [
        ({"date": None}, "trends", "no dates"),
        ({"date": "언젠가"}, "trends", "no dates"),
        ({"date": "2024-03-01"}, "trends", "one period"),
        ({"date": ["2024-03-01", "2024-03-02", None] * 200}, "trends", "of a date: 200"),
        ({"press": None, "title": None}, "groups", "no value for"),
        ({"press": ["가람일보", " 가람일보"] * 300}, "groups", "in one group"),
        ({"press": [f"신문 {n % 500}" for n in range(600)]}, "groups", "16 largest of 500"),
    ],
)
def test_a_section_says_why_it_is_short(sections, columns, section, expected):
    assert expected in sections(fitted()[0], corpus_with(**columns), n_seeds=0)[section]


def test_one_topic_has_nothing_to_compare(sections):
    corpus = fitted()[1]
    text = sections(galpi.LDA(1, n_sweeps=1).fit(corpus), corpus)
    assert list(text) == ["overview", "detail", "quality", "convergence", "methods"]
    assert "has one topic" in text["overview"]


def test_groups_and_other_articles_are_described_as_such(sections):
    model, corpus = fitted()
    text = sections(model, corpus.group(2, stride=1))
    assert "cut into 1,800 passages" in text["methods"]
    assert "not the articles that the model was trained on" in text["quality"]
    assert "no running text" in sections(model, galpi.Corpus.from_tokens([["폭우"]]))["sentences"]


@pytest.mark.parametrize(("runs", "expected"), [(1, "were reduced"), (0, "corpus is large")])
def test_a_large_corpus_gets_fewer_refits(sections, monkeypatch, runs, expected):
    model, corpus = fitted()
    monkeypatch.setattr(findings, "_BUDGET", (runs + 0.5) * 60 * len(corpus.arrays.words))
    assert expected in sections(model, corpus)["quality"]
    assert "under 2 other random seeds" in sections(model, corpus, n_seeds=2)["quality"]


def test_figures_show_neither_chance_differences_nor_stray_dates():
    dates = [pd.Timestamp("1994-05-28"), *fitted()[1].metadata["date"][1:]]
    corpus = corpus_with(press=[f"신문 {n % 16}" for n in range(600)], date=dates)
    study = galpi.Study(fitted()[0], corpus, freq="month")

    def values(study, figure, field):
        return {row[field] for row in study.figure(figure).spec["datasets"]["rows"]}

    assert values(study, "comparison", "gap") == {0}
    assert max(values(galpi.Study(*fitted()), "comparison", "gap")) > 0.1
    assert min(values(study, "trends", "date")) == "2024-01-01"
    assert min(values(study, "volume", "date")) == "1994-05-01"


def test_both_languages_have_every_phrase():
    def phrases(language):
        file = resources.files("galpi.reporting") / "languages" / f"{language}.toml"
        return {
            (section, name): {blank for _, blank, *_ in Formatter().parse(text) if blank}
            for section, entries in tomllib.loads(file.read_text("utf-8")).items()
            for name, text in entries.items()
            if not name.endswith("_one")
        }

    assert phrases("ko") == phrases("en")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "jp"}, "'ko' or 'en'"),
        ({"by": "면"}, "no column '면'"),
        ({"freq": "hour"}, "freq must be"),
        ({"n_seeds": -1}, "n_seeds"),
    ],
)
def test_a_wrong_option_is_refused_at_once(options, message):
    with pytest.raises(ValueError, match=message):
        galpi.Study(*fitted(), **options)


def test_figures_carry_their_own_hangul(tmp_path):
    figure = galpi.Study(*fitted(), n_seeds=0).figure("shares")
    for name in ("a.svg", "a.PDF", "a.png"):
        figure.save(tmp_path / name)
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert f"1\u2002{MARKUP}" in ElementTree.fromstring(svg).itertext()
    font = uharfbuzz.Face(base64.b64decode(re.search(r"base64,([^)]+)", svg)[1]))
    assert set(map(ord, "날씨굵게토픽")) <= set(font.unicodes)
    assert b"NotoSansKR-Regular" in (tmp_path / "a.PDF").read_bytes()
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="must end in"):
        figure.save(tmp_path / "a.jpg")


def test_a_notebook_gets_only_an_image_in_which_letters_differ():
    spec = galpi.Study(*fitted(), n_seeds=0).figure("convergence").spec
    first, second = (Figure(spec | {"title": {"text": text}}) for text in ("가나", "다라"))
    assert first._repr_png_()[0] != second._repr_png_()[0]  # missing glyphs are all one box
    assert [name for name in dir(first) if name.startswith("_repr_")] == ["_repr_png_"]


def test_the_workbook_and_the_csv_files_hold_the_studys_tables(tmp_path):
    model, corpus = fitted()
    study = galpi.Study(model, corpus, n_seeds=1)
    study.save(tmp_path, figures="svg")
    assert {path.stem for path in (tmp_path / "figures").iterdir()} == set(study.figure_names)
    sheets = pd.read_excel(tmp_path / "tables.xlsx", None, engine="calamine", dtype={"id": str})
    assert list(sheets) == list(study.tables)
    assert {"hot_cold", "comparison", "document_intervals", "words"} < set(sheets)
    for name, table in study.tables.items():
        [path] = tmp_path.rglob(f"{name}.csv")
        from_csv = pd.read_csv(path, dtype={"id": str})
        assert list(from_csv) == list(sheets[name]) == list(table)
        for column in table.select_dtypes("float"):
            np.testing.assert_allclose(sheets[name][column], table[column])
            np.testing.assert_allclose(from_csv[column], table[column])
        if "name" in table:
            assert set(sheets[name]["name"]) == {"날씨", MARKUP, FORMULA}
            assert set(from_csv["name"]) == {"날씨", MARKUP, f"'{FORMULA}"}
    assert list(sheets["documents"]["id"]) == list(corpus.metadata["id"])
    arrays = np.load(tmp_path / "pyldavis.npz")
    np.testing.assert_array_equal(arrays["topic_term_dists"], model.topic_word_)
    assert galpi.load(tmp_path / "model.galpi").topic_names_ == model.topic_names_


def test_a_workbook_keeps_text_as_text_and_loses_no_row(tmp_path, monkeypatch, caplog):
    texts = [FORMULA, "{=A1}", "007", "<r>a&b</r>", "_x0041_\x01", "https://example.org"]
    odd = [2**60 + 1, np.inf, pd.Timestamp("1896-04-07"), ["목록"]]
    moment = pd.Timestamp("2024-03-01 00:30", tz="Asia/Seoul")
    table = pd.DataFrame({FORMULA: [*texts, *odd, moment, np.int64(3), "가" * 40_000]})
    monkeypatch.setattr(workbook, "MOST_ROWS", 5)
    write_workbook({"표": table}, tmp_path / "a.xlsx")
    sheets = pd.read_excel(tmp_path / "a.xlsx", None, engine="calamine", dtype=object)
    assert list(sheets) == ["표", "표 (2)", "표 (3)"]
    expected = [*texts, *map(str, odd), moment.tz_localize(None), 3, "가" * 32_766 + "…"]
    assert list(pd.concat(sheets.values())[FORMULA]) == expected
    assert "split over 3 sheets" in caplog.text
    assert "Cut 1 cells" in caplog.text
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert not any(re.search(b"<f[ >]|<hyperlink", archive.read(n)) for n in archive.namelist())
