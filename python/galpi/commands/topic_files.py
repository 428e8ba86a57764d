"""Files that say something for each topic: its name, or its seed words."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from galpi.models.base import TopicModel
from galpi.models.words import automatic_labels
from galpi.readers.options import ReadOptions
from galpi.readers.sources import read_tables
from galpi.readers.table import Notes, quoted
from galpi.readers.unpacking import read_text
from galpi.reporting.csv_files import unguarded

# "3: name", "3,name", "3. name" and "3 name" are numbered; "4.19 혁명" and "5·18" are not.
_NUMBERED = re.compile(r"(?:topic|토픽)?[ _]?(\d{1,5})(?:(\s*[:,=)\t]|\.(?!\d))|\s|$)(.*)", re.I)
_COLUMNS = {"토픽": "topic", "번호": "topic", "이름": "name", "토픽명": "name"}
_COMPARED_WORDS = 10


@dataclass(frozen=True)
class Name:
    text: str
    words: frozenset[str] = frozenset()  # of the topic that it was given to, if the file says


def read_names(path: Path | None) -> dict[int, Name]:
    if path is None:
        return {}
    is_workbook = path.suffix.lower() == ".xlsx"
    if not is_workbook and not _is_header(_lines(path)[0]):
        return {topic: Name(text) for topic, text in _by_topic(path).items()}
    options = ReadOptions(header=True, sheet="topics" if is_workbook else None)
    table = read_tables(path, options, Notes())[0].frame.rename(columns=_column)
    if not {"topic", "name"} <= set(table.columns):
        raise ValueError(f"{path} needs the columns topic and name, as topics.csv has them.")
    rows = [
        (row["topic"], Name(unguarded(row["name"]), _first_words(row)))
        for row in table.to_dict("records")
    ]
    return dict(
        zip(_numbers(path, [topic for topic, _ in rows]), (n for _, n in rows), strict=True)
    )


def give_names(model: TopicModel, names: dict[int, Name]) -> str | None:
    """Name the topics. If any name does not fit this model, give none and return why."""
    problems, fitting = [], {}
    top, automatic = model.top_words(_COMPARED_WORDS), automatic_labels(model._fitted())
    for topic, name in names.items():
        if topic >= model.n_topics_:
            problems.append(
                f"{quoted(name.text)} is for topic {topic}, and the model's topics are numbered "
                f"from 0 to {model.n_topics_ - 1}."
            )
        elif 2 * len(name.words & {word for word, _ in top[topic]}) < len(name.words):
            problems.append(
                f"{quoted(name.text)} was given to a topic with other words than this model's "
                f"topic {topic}."
            )
        else:
            fitting[topic] = None if name.text == automatic[topic] else name.text
    if not problems:  # one misfit suggests another model's file, or numbers that count from 1
        model.name_topics(fitting)
    return problems[0] if problems else None


def read_seed_words(path: Path) -> dict[str, list[str]]:
    """Keyed by text, as a saved model has them."""
    return {str(topic): _words(line) for topic, line in _by_topic(path).items() if line}


def _first_words(row: dict[Any, str]) -> frozenset[str]:
    return frozenset(_words(unguarded(row.get("words", "")))[:_COMPARED_WORDS])


def _column(name: str) -> str:
    name = name.strip(' "').lower()
    return _COLUMNS.get(name, name)


def _is_header(line: str) -> bool:
    return {"topic", "name"} <= set(map(_column, re.split("[,;\t]", line)))


def _by_topic(path: Path) -> dict[int, str]:
    """Either every line starts with its topic's number, or the lines go in order from 0."""
    lines = _lines(path)
    matches = [_NUMBERED.fullmatch(line) for line in lines if line]
    numbered = [match for match in matches if match]
    if len(numbered) == len(matches):
        numbers = _numbers(path, [match[1] for match in numbered])
        return {n: _unquoted(match[3]) for n, match in zip(numbers, numbered, strict=True)}
    if any(match[2] for match in numbered) or 2 * len(numbered) > len(matches) or "" in lines:
        raise ValueError(
            f"It is unclear which topic each line of {path} is for. Start every line with its "
            "topic's number, as in '3: 부동산', or list them in order without numbers or gaps."
        )
    return dict(enumerate(map(_unquoted, lines)))


def _lines(path: Path) -> list[str]:
    text = unicodedata.normalize("NFC", read_text(path)).lstrip("\ufeff").rstrip()
    lines = [line.strip() for line in text.split("\n") if not line.startswith("# ")]
    if not any(lines):
        raise ValueError(f"{path} is empty. Write a line for each topic.")
    return lines


def _numbers(path: Path, cells: list[str]) -> list[int]:
    numbers: dict[int, None] = {}
    for cell in cells:
        if not cell.strip().isdecimal():
            raise ValueError(f"{path} has {quoted(cell)} where a topic's number should be.")
        if int(cell) in numbers:
            raise ValueError(f"{path} lists topic {int(cell)} twice. Keep one.")
        numbers[int(cell)] = None
    return list(numbers)


def _unquoted(cell: str) -> str:
    """Excel puts quotes around a cell that holds a comma."""
    cell = cell.strip()
    is_quoted = re.fullmatch(r'"(?:[^"]|"")*+"', cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _words(line: str) -> list[str]:
    """Separated by commas or tabs or, if there are none, by spaces."""
    words = re.split("[,\t]", line) if re.search("[,\t]", line) else line.split()
    return [word.strip() for word in words if word.strip()]
