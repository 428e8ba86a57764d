import csv

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len

import galpi
from galpi.reporting.csv_files import write_csv
from galpi.reporting.tables import article_table, document_table, topic_table
from galpi.reporting.terminal import harmless, print_topics

RAIN, BALL = ["비", "우산", "구름"], ["야구", "투수", "홈런"]
DOCUMENTS = [[RAIN * 3, [], BALL], [], [RAIN], [BALL], [["드문말"]], *[[RAIN] * 3, [BALL] * 3] * 10]
REASONS = [None, None, "reprint", "flagged"] + [None] * 21
TOPICS = ["topic_0", "topic_1"]


@pytest.fixture(scope="module")
def corpus():
    metadata = {"id": [f"a{n}" for n in range(25)], "excluded": REASONS, "tokens": "mine"}
    return galpi.Corpus.from_tokens(DOCUMENTS, metadata, min_df=2)


@pytest.fixture(scope="module")
def model(corpus):
    return galpi.LDA(2, n_sweeps=30, learn_priors=False).fit(corpus)


def test_the_topic_table(model):
    table = topic_table(model, 3)
    assert list(table) == ["topic", "name", "share", "words"]
    assert list(table["name"]) == model.topic_names_
    assert {frozenset(words.split(", ")) for words in table["words"]} == {
        frozenset(RAIN),
        frozenset(BALL),
    }
    assert sorted(table["share"]) == pytest.approx([93 / 192, 99 / 192], abs=0.01)


def test_every_record_has_a_row_and_only_those_that_count_have_topics(model, corpus):
    table = document_table(model, corpus)
    assert list(table["id"]) == list(corpus.metadata["id"])
    assert list(table["excluded"][:5].fillna("")) == [
        *("", "empty", "reprint", "flagged", "no known word")
    ]
    assert list(table["tokens"][:5]) == [12, 0, 3, 3, 0]
    assert set(table["tokens (2)"]) == {"mine"}
    blank = table.loc[:, "main_topic":].isna()
    assert list(np.flatnonzero(blank.any(axis=1))) == [1, 3, 4]
    assert blank.iloc[[1, 3, 4]].all(axis=None)
    shares = model.doc_topic_[corpus.counted]
    np.testing.assert_allclose(table[TOPICS].dropna(), shares, atol=1e-6)
    assert list(table["main_topic"].dropna()) == list(shares.argmax(axis=1))


def test_another_corpus_of_the_same_length_gets_its_own_shares(model):
    other = galpi.Corpus.from_tokens([BALL] * 24 + [["처음"]])
    table = document_table(model, other)
    np.testing.assert_allclose(table[TOPICS][:24], model.transform([BALL] * 24), atol=1e-6)
    assert table["excluded"][24] == "no known word"


def test_groups_add_up_to_their_article_by_tokens(model, corpus):
    groups = corpus.group("sentence")
    shares = np.where((groups.arrays.lengths == 9)[:, None], [1.0, 0.0], [0.0, 1.0])
    table = article_table(model, groups, shares)
    assert list(table.loc[0, TOPICS]) == [0.75, 0.25]
    whole = document_table(model, corpus)
    assert list(table) == list(whole)
    pd.testing.assert_frame_equal(table.loc[:, :"tokens"], whole.loc[:, :"tokens"])
    assert list(table["topic_0"].isna()) == list(whole["topic_0"].isna())
    with pytest.raises(ValueError, match="not grouped"):
        article_table(model, corpus)


def test_kinds_phrases_and_hidden_topics_reach_the_tables(corpus):
    class WithEverything(galpi.LDA):
        topic_kind_ = ("global", "global", "local")
        shown_topics_ = (0, 2)

        def top_phrases(self, n):
            return [[(f"구절 {topic}", 1.0)] for topic in range(3)]

    model = WithEverything(3, n_sweeps=5).fit(corpus)
    assert topic_table(model)[["topic", "kind", "phrases"]].to_numpy().tolist() == [
        [0, "global", "구절 0"],
        [2, "local", "구절 2"],
    ]
    row = document_table(model, corpus, np.tile([0.1, 0.3, 0.6], (25, 1))).iloc[0]
    assert (row["main_topic"], row["main_topic_kind"]) == (2, "local")
    assert row["topic_0":].to_dict() == {"topic_0": 0.1, "topic_2": 0.6, "other_topics": 0.3}


def test_csv_opens_in_korean_excel_and_runs_nothing(tmp_path, caplog):
    titles = ["=1+1", " @가", "-1+2", "+82 10", "-3.5", '비, "온다"\n둘째 줄', None, "가" * 40_000]
    table = pd.DataFrame({"=제목": titles, "수": -1.5, "종류": pd.Categorical(["=A1"] * 8)})
    write_csv(table, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith("\ufeff'=제목,수,종류\r\n".encode())
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    expected = ["'=1+1", "' @가", "'-1+2", "'+82 10", *titles[4:6], "", "가" * 32_766 + "…"]
    assert rows == [[title, "-1.5", "'=A1"] for title in expected]
    assert "Cut 1 cells" in caplog.text
    assert table["=제목"][0] == "=1+1"


def test_the_terminal_table_lines_up_and_obeys_no_text(capsys):
    words = ["가나다라마, 바", "[red]a[/b] :smile:", "\x1b[2J\u202e"]
    table = {"topic": [0, 1, 2], "name": "", "share": 0.25, "words": words, "phrases": "끝"}
    print_topics(pd.DataFrame(table))
    lines = capsys.readouterr().out.splitlines()[2:]
    assert len({cell_len(line[: line.index("끝")]) for line in lines}) == 1
    assert "25.0%" in lines[0]
    assert words[1] in lines[1]
    assert r"\x1b[2J\u202e" in lines[2]
    assert harmless("가\n\r\x9b") == "가\n\\r\\x9b"


def test_a_users_own_parent_column_merges_no_rows():
    corpus = galpi.Corpus.from_tokens([["a", "b"], ["b", "c"], ["a", "c"]], {"parent": [0, 0, 1]})
    tables = galpi.Study(galpi.LDA(2, n_sweeps=10).fit(corpus), corpus, n_seeds=0).tables
    assert tables["documents"]["parent"].tolist() == [0, 0, 1]
    assert "groups" not in tables
