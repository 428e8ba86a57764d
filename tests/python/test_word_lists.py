import unicodedata

import pytest

from galpi.text.word_lists import read_synonyms, read_words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_word_files(tmp_path, encoding):
    path = tmp_path / "불용어.txt"
    path.write_bytes(
        "# 목록\r\n정부 \r\n\r\n기준  금리, 국회\t예산 # 메모\r\nC#\r\n".encode(encoding)
    )
    assert read_words(path, "stopwords") == ("C#", "국회", "기준 금리", "예산", "정부")
    assert read_words(str(path), "stopwords") == read_words(path, "stopwords")


def test_a_dictionary_in_kiwis_format_gives_only_its_words(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("가온페이\tNNP\t0.0\n먹고가게\tNNG\nAI\n", "utf-8")
    assert read_words(path, "user_words") == ("AI", "가온페이", "먹고가게")


def test_entries_are_composed():
    assert read_words([unicodedata.normalize("NFD", "정부")], "stopwords") == ("정부",)


@pytest.mark.parametrize(
    "line",
    [
        "코로나19, 코로나, 코비드",
        "코로나19\t코로나\t코비드",
        "코로나19: 코로나, 코비드",
        "코로나, 코비드 => 코로나19",
    ],
)
def test_synonym_files(tmp_path, line):
    (tmp_path / "s.txt").write_text(line, "utf-8")
    assert read_synonyms(tmp_path / "s.txt") == {"코로나": "코로나19", "코비드": "코로나19"}


def test_synonyms_from_mappings_and_groups():
    expected = {"a": "c", "b": "c"}
    assert read_synonyms({"a": "b", "b": "c"}) == expected
    assert read_synonyms([("c", "a", "b")]) == expected
    assert read_synonyms({"c": ["a", "b"]}) == expected


@pytest.mark.parametrize(
    ("synonyms", "message"),
    [
        ({"a": "b", "b": "a"}, "circle"),
        ([("a", "c"), ("b", "c")], "both"),
        (["코로나19 코로나"], "comma"),
        (["a => b, c"], "one standard"),
    ],
)
def test_ambiguous_synonyms_are_refused(synonyms, message):
    with pytest.raises(ValueError, match=message):
        read_synonyms(synonyms)


def test_a_word_in_the_place_of_a_list():
    with pytest.raises(FileNotFoundError, match="pass a list"):
        read_words("정부", "stopwords")
