import pytest

from galpi.commands.topic_files import read_names, read_seed_words


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "4.19 혁명\r\n금리, 물가\r\n\r\n",
        "1: 금리, 물가\n\n0: 4.19 혁명",
        "# 이름\n0 4.19 혁명\n1. 금리, 물가",
        "토픽 0\t4.19 혁명\nTopic 1 = 금리, 물가",
        '0,4.19 혁명\n1,"금리, 물가"',
        'topic,name\n1,"금리, 물가"\n0,4.19 혁명',
        '토픽,이름\n1,"금리, 물가"\n0,4.19 혁명',
        'name,share,topic\n"금리, 물가",0.5,1\n4.19 혁명,0.5,0',
    ],
)
def test_names_as_people_type_them(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    names = {topic: name.text for topic, name in read_names(tmp_path / "a.txt").items()}
    assert names == {0: "4.19 혁명", 1: "금리, 물가"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0: 날씨\n야구", "unclear"),
        ("날씨\n\n야구", "unclear"),
        ("1 가\n1 나", "twice"),
        ("\n", "empty"),
    ],
)
def test_an_unclear_file_is_refused(tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    with pytest.raises(ValueError, match=message):
        read_names(tmp_path / "a.txt")


def test_seed_words_are_split_at_commas_or_else_spaces(tmp_path):
    (tmp_path / "a.txt").write_text("0: 금리, 기준 금리,\n2: 투수 홈런\n", "utf-8")
    assert read_seed_words(tmp_path / "a.txt") == {
        "0": ["금리", "기준 금리"],
        "2": ["투수", "홈런"],
    }
