"""User words, stopwords and synonyms, from lists or from plain files."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from galpi.readers.unpacking import read_text

WordSource = str | PathLike[str] | Iterable[str] | None
SynonymSource = str | PathLike[str] | Mapping[str, Any] | Iterable[str | Iterable[str]] | None

_ARROW = re.compile("=>|->|→")
_COMMENT = re.compile(r"(?<!\S)#.*")
_KIWI_TAG = re.compile(r"\t(?:NN[GP]|S[LH])\b.*")  # what follows a word in a Kiwi dictionary
_SEPARATOR = re.compile("[,\t=:]")


def read_words(source: WordSource, name: str) -> tuple[str, ...]:
    """Return the distinct entries, sorted. A file separates them by lines, commas or tabs."""
    if isinstance(source, str | PathLike):
        lines = (_KIWI_TAG.sub("", line) for line in _lines(source, name))
        source = [word for line in lines for word in re.split("[,\t]", line)]
    words = {_entry(word, name) for word in (() if source is None else source)}
    return tuple(sorted(words - {""}))


def read_synonyms(source: SynonymSource) -> dict[str, str]:
    """Return each variant's standard form.

    A mapping goes from a variant to its standard, or from a standard to a list of variants. A
    group or a line starts with the standard, unless it has an arrow, which points at it.
    """
    groups: Iterable[str | Iterable[str]]
    if isinstance(source, str | PathLike):
        groups = _lines(source, "synonyms")
    elif isinstance(source, Mapping):
        groups = [
            (key, *value) if isinstance(value, list | tuple | set) else (value, key)
            for key, value in source.items()
        ]
    else:
        groups = () if source is None else source
    standards: dict[str, str] = {}
    for group in groups:
        cells = _split_line(group) if isinstance(group, str) else group
        words = [word for cell in cells if (word := _entry(cell, "synonyms"))]
        if len(words) < 2:
            raise ValueError(
                f"The synonyms entry {group!r} needs a standard form and a variant, separated by "
                "a comma, as in '더불어민주당, 민주당'."
            )
        for variant in words[1:]:
            if variant != words[0] and standards.setdefault(variant, words[0]) != words[0]:
                raise ValueError(
                    f"The synonym {variant!r} stands for both {standards[variant]!r} and "
                    f"{words[0]!r}. Keep one."
                )
    return _follow_chains(standards)


def _follow_chains(standards: dict[str, str]) -> dict[str, str]:
    for variant in standards:
        word, passed = variant, set()
        while word in standards:
            if word in passed:
                raise ValueError(f"The synonyms of {word!r} form a circle. Choose one standard.")
            passed.add(word)
            word = standards[word]
        standards.update(dict.fromkeys(passed, word))
    return dict(sorted(standards.items()))


def _split_line(line: str) -> list[str]:
    sides = [_SEPARATOR.split(side) for side in _ARROW.split(line)]
    if len(sides) > 1 and len(sides[-1]) > 1:
        raise ValueError(f"The arrow in the synonyms entry {line!r} must point at one standard.")
    return [cell for side in reversed(sides) for cell in side]


def _entry(word: object, name: str) -> str:
    if not isinstance(word, str):
        raise TypeError(f"Each entry of {name} must be a string, not {word!r}.")
    return " ".join(unicodedata.normalize("NFC", word).split())


def _lines(path: str | PathLike[str], name: str) -> list[str]:
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(
            f"The {name} file {str(path)!r} does not exist. To give words directly, pass a list."
        )
    text = read_text(path)
    if "\0" in text:
        raise ValueError(f"The {name} file {path} is not plain text. Save it as UTF-8 text.")
    lines = (_COMMENT.sub("", line).strip(" \t,\ufeff") for line in text.splitlines())
    return [line for line in lines if line.strip()]
