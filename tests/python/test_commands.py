import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import galpi
from galpi.cli import app
from galpi.models import MODELS, base
from galpi.reporting import csv_files, drawing, findings, outputs
from galpi.reporting.folder import FIT_FILES

RAIN = ["rain", "cloud", "storm", "umbrella", "flood", "wind", "thunder", "forecast"]
BALL = ["pitcher", "inning", "batter", "league", "stadium", "catcher", "coach", "season"]
FIT = "fit 기사.csv --language english --topics 2 --sweeps 20 --figures none --no-intervals"
TOPICS = ["topic_0", "topic_1"]


def story(words, random):
    return " ".join(f"{' '.join(random.choice(words, 6)).capitalize()}." for _ in range(3))


@pytest.fixture(autouse=True)
def articles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    texts = [story(words, random) for words in [RAIN, BALL] * 15]
    table = pd.DataFrame(
        {
            "id": [f"{number:03}" for number in range(32)],
            "title": ["=1+1"] + [""] * 31,
            "date": "2020.08.01.",
            "text": [*texts, "", "Zebra."],
        }
    )
    table.to_csv("기사.csv", index=False)
    return table


def run(command, code=0):
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def table(path):
    return pd.read_csv(path, dtype={"id": str})


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_fit_writes_the_model_and_a_row_per_record(articles):
    result = run(f"{FIT} --out 결과/하나 --figures pdf")
    assert {path.name for path in Path("결과/하나").iterdir()} == {*FIT_FILES} - {"groups.csv"}
    assert "text from 'text'" in result.stderr
    topics, documents = table("결과/하나/topics.csv"), table("결과/하나/documents.csv")
    assert list(documents["id"]) == list(articles["id"])
    assert (documents["title"][0], documents["date"][0]) == ("'=1+1", "2020-08-01")
    assert list(documents["excluded"][30:]) == ["empty", "no known word"]
    assert documents[TOPICS][30:].isna().all(axis=None)
    for row, words in enumerate([RAIN, BALL]):
        [topic] = set(documents["main_topic"][row:30:2])
        assert set(topics["words"][topic].split(", ")[:8]) == set(words)
        assert words[0] in result.stdout
    model = galpi.load("결과/하나/model.galpi")
    assert model.n_sweeps_ == 20
    np.testing.assert_allclose(documents[TOPICS][:30], model.doc_topic_[:30], atol=1e-6)


def test_options_reach_the_model_and_the_tokenizer():
    Path("stop.txt").write_text("rain\n")
    Path("same.txt").write_text("wind, storm\n")
    result = run(
        f"{FIT} -o a --seed 7 --alpha 0.5 --no-learn-priors --jobs 1 --no-cache --quiet "
        "--stopwords stop.txt --synonyms same.txt --min-df 1 --date none --skip titles,reprints"
    )
    model = galpi.load("a/model.galpi")
    assert (model.random_state, list(model.alpha_)) == (7, [0.5, 0.5])
    assert set(model.vocabulary_) == {*RAIN, *BALL, "zebra"} - {"rain", "storm"}
    assert "date" not in table("a/documents.csv")
    assert "records" not in result.stderr


def test_groups_come_alone_and_added_up(articles):
    run(f"{FIT} --group sentence --out a")
    groups, documents = table("a/groups.csv"), table("a/documents.csv")
    assert list(documents["id"]) == list(articles["id"])
    second = groups[groups["parent"] == 1]
    assert " ".join(second["group_text"]) == articles["text"][1]
    expected = np.average(second[TOPICS], axis=0, weights=second["tokens"])
    np.testing.assert_allclose(documents.loc[1, TOPICS].astype(float), expected, atol=2e-6)


def test_infer_uses_the_models_preparation():
    run(f"{FIT} --out a")
    Path("new.txt").write_text("RAIN and storm.\nNothing familiar.\n")
    run("infer a new.txt --out b")
    documents = table("b/documents.csv")
    expected = galpi.load("a/model.galpi").transform([["rain", "storm"]])
    np.testing.assert_allclose(documents[TOPICS][:1], expected, atol=1e-6)
    assert documents["excluded"][1] == "no known word"
    assert "holds the results of a fit" in run("infer a new.txt --out a", 1).stderr


def test_tokenize_saves_a_corpus_that_fit_takes():
    result = run("tokenize 기사.csv --language en --out t")
    assert f"001: {table('t/terms.csv')['terms'][1].replace(',', ' ')}" in result.stdout
    run("fit t/corpus.galpi --topics 2 --sweeps 20 --figures none --out a")
    run(f"{FIT} --out b")
    for name in ("topics.csv", "documents.csv"):
        assert contents("a")[name] == contents("b")[name]
    assert "saved corpus" in run("fit t/corpus.galpi --min-df 2", 1).stderr
    assert "holds a model, not a corpus" in run("fit a/model.galpi", 1).stderr


def test_a_second_run_keeps_the_first():
    run(f"{FIT} --group 2 --out a")
    first = contents("a")
    run(f"{FIT} --out a")
    assert contents("a/earlier") == first
    assert "groups.csv" not in contents("a")


def test_someone_elses_figures_are_not_moved():
    Path("paper/figures").mkdir(parents=True)
    assert "not from an earlier fit" in run(f"{FIT} --out paper", 1).stderr


def test_a_failed_write_leaves_the_earlier_results(monkeypatch):
    run(f"{FIT} --out a")
    before = contents("a")

    def fill_disk(table, path):
        raise OSError(28, "No space left on device", str(path))

    monkeypatch.setattr(csv_files, "write_csv", fill_disk)
    assert "No space left" in run(f"{FIT} --seed 1 --out a", 1).stderr
    assert contents("a") == before | {"interrupted.galpi": contents("a")["interrupted.galpi"]}
    assert galpi.load("a/interrupted.galpi").random_state == 1


def test_a_failure_in_drawing_keeps_the_model_and_its_tables(monkeypatch):
    def fail(*_):
        raise ValueError("The renderer broke.")

    monkeypatch.setattr(drawing.Figure, "save", fail)
    monkeypatch.setattr(outputs, "write_report", fail)
    assert "galpi report a FILE" in run(f"{FIT} --out a", 1).stderr
    assert galpi.load("a/model.galpi").n_sweeps_ == 20
    assert {"topics.csv", "documents.csv", "tables.xlsx"} < contents("a").keys()


def test_fit_takes_the_number_that_search_found_for_the_same_data():
    common = "기사.csv --language en --sweeps 20"
    result = run(f"search {common} --topics 1-2,6 --seeds 2 --figures svg")
    assert list(table("galpi-results/search.csv")["n_topics"]) == [1, 2, 6]
    assert "K = 2 " in result.stdout
    assert "2 recommended" in Path("galpi-results/search.svg").read_text("utf-8")
    fit = f"fit {common} --figures none --no-intervals --seeds 0"
    assert "Using 2 topics, as galpi search recommended" in run(fit).stderr
    assert "K = 2 strikes" in Path("galpi-results/report.html").read_text("utf-8")
    assert contents("galpi-results")["search.csv"] == contents("galpi-results/tables")["search.csv"]
    assert "other articles or terms" in run(f"{fit} --min-df 1").stderr
    assert len(table("galpi-results/topics.csv")) == 20
    assert "must be numbers from 1" in run(f"search {common} --topics 9-3", 1).stderr


def test_report_renames_without_training_and_remembers_the_choices(monkeypatch):
    Path("seeds.txt").write_text("1: rain, storm\n0: pitcher\n")
    Path("names.txt").write_text("=야구\n", "utf-8")
    run(f"{FIT} -o a --seed-words seeds.txt --names names.txt --report-language ko --by 제목")
    topics, stability = table("a/topics.csv"), table("a/tables/quality.csv")["stability"]
    assert set(topics["words"][1].split(", ")[:8]) == set(RAIN)
    topics.loc[1, "name"] = "날씨"
    topics.to_csv("a/topics.csv", index=False, encoding="cp949")

    monkeypatch.delattr(base, "run_chain")
    monkeypatch.delattr(findings, "stability")
    assert "날씨" in run("report a 기사.csv --names a/topics.csv").stdout
    assert galpi.load("a/model.galpi").topic_names_ == ["=야구", "날씨"]
    assert table("a/documents.csv")["main_topic_name"][0] == "날씨"
    assert list(table("a/tables/quality.csv")["stability"]) == list(stability)
    assert "title별 비교" in Path("a/report.html").read_text("utf-8")
    run("report a 기사.csv --names a/earlier/tables.xlsx")
    assert galpi.load("a/model.galpi").topic_names_[0] == "=야구"
    assert galpi.load("a/model.galpi").topic_names_[1] != "날씨"

    before = contents("a")
    topics.assign(topic=[1, 0]).to_csv("swapped.csv", index=False)
    Path("names.txt").write_text("1 a\n2 b\n")
    assert "other words" in run("report a 기사.csv --names swapped.csv", 1).stderr
    assert "from 0 to 1" in run("report a 기사.csv --names names.txt", 1).stderr
    assert "not the documents" in run("report a 기사.csv --group sentence", 1).stderr
    assert contents("a") == before
    run("report a 기사.csv --group sentence --out b")
    assert "stability" not in table("b/tables/quality.csv")


@pytest.mark.parametrize("model", MODELS)
def test_every_model_gets_its_report(model):
    run(f"demo --model {model} --sweeps 40 --seeds 1 --figures svg")
    page = Path("galpi-demo/report.html").read_text("utf-8")
    own = {"ctm": 'id="correlations"', "tng": 'id="phrases"', "mglda": "국소 토픽"}
    own["hdp"] = 'data-chart="topic_count"'
    assert {name for name, mark in own.items() if mark in page} == {model} & own.keys()
    assert page.count('class="panel"') == len(table("galpi-demo/topics.csv"))
    assert page.count('class="excerpt"') > 1
    assert len(list(Path("galpi-demo/figures").iterdir())) == 9 + (model in ("ctm", "hdp"))


def test_ctrl_c_saves_a_model_that_resumes_to_the_same_state(monkeypatch):
    run(f"{FIT} --out a")
    finished = contents("a")

    def stop_early(chain, *_):
        chain.train(7)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(base, "run_chain", stop_early)
        assert "--resume a/interrupted.galpi" in run(f"{FIT} --out a", 130).stderr
    assert contents("a").items() > finished.items()
    assert "n_topics=2" in run(f"{FIT} -k 3 --resume a/interrupted.galpi", 1).stderr
    run(f"{FIT} --out b --resume a/interrupted.galpi")
    resumed, whole = galpi.load("b/model.galpi"), galpi.load("a/model.galpi")
    assert (resumed.n_sweeps_, resumed.log_likelihood_) == (20, whole.log_likelihood_)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out 기사.csv/a", "Cannot write to 기사.csv/a"),
        (". --out a", "within the input"),
        ("documents.csv --out .", "would replace the input"),
        ("--model pca", "--model must be one of lda"),
        ("--window 3", "--window does not apply to LDA"),
        ("--alpha nan", "--alpha must be a number above 0"),
        ("--group page", "--group must be"),
        ("--group 2 --stride 3", "would skip sentences"),
        ("--skip bylines", "no step 'bylines' for english"),
        ("--keep all", "only to Korean"),
        ("--stopwords none.txt", "'none.txt' does not exist"),
        ("--text 본문", "no column '본문'"),
        ("--names none.txt", "none.txt: No such file"),
        ("--resume 기사.csv", "not a galpi model"),
        ("\x1b[2J.csv", r"no file or folder '\x1b[2J.csv'"),
    ],
)
def test_a_mistake_gets_one_message_before_any_work(options, message):
    [line] = run(f"{FIT} {options}", 1).stderr.splitlines()
    assert line.startswith("Error: ")
    assert message in line
    assert [path.name for path in Path().iterdir()] == ["기사.csv"]


def test_bigkinds_keywords_are_trained_on_and_cannot_be_grouped():
    export = {
        "뉴스 식별자": ["01.1", "01.2", "01.3", "01.4"],
        "키워드": ["금리,물가,금리", "야구,투수", "금리,물가", "부고,별세"],
        "본문": "앞의 200자",
        "분석제외 여부": ["", "", "중복", "예외"],
    }
    pd.DataFrame(export).to_excel("NewsResult.xlsx", index=False)
    corpus = galpi.read("NewsResult.xlsx", min_df=1)
    assert corpus.tokens(0) == ["금리", "물가", "금리"]
    assert (list(corpus.trained), list(corpus.counted)) == ([1, 1, 0, 0], [1, 1, 1, 0])
    assert "keywords from '키워드'" in corpus.metadata.attrs["notes"][0]
    assert "--text 본문" in run("fit NewsResult.xlsx --group sentence", 1).stderr


def test_english_read_as_korean_is_pointed_out(monkeypatch, caplog):
    monkeypatch.setattr(
        galpi.Corpus, "from_texts", lambda *_, **__: galpi.Corpus.from_tokens([RAIN])
    )
    galpi.read("기사.csv")
    assert "--language english" in caplog.text


def test_the_demo_finds_the_samples_subjects():
    run("demo --figures none --seeds 0 --no-intervals")
    documents = table("galpi-demo/documents.csv")
    agreeing = pd.crosstab(documents["main_topic"], documents["category"]).max(axis=1).sum()
    assert len(table("galpi-demo/topics.csv")) == 8
    assert agreeing > 0.6 * len(documents)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "galpi", "fit", "--help"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "sklearn", "kiwipiepy"}
