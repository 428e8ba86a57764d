"""Boilerplate that no pattern knows: phrases that repeat at the edges of an outlet's articles."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from galpi.text.boilerplate.patterns import BULLETS, Span
from galpi.text.normalising import normalise
from galpi.text.parts import Parts, hashes

_HEAD, _TAIL = 300, 500  # characters that count as an edge
_FEWEST_STORIES = 5
_SHARE = 0.02  # of an outlet's articles, or of all where outlets are not known

_SEGMENT = re.compile(rf"(?:[^\n.!?{BULLETS}■◆|│\[\]<>【】]++|[.!?](?=\w))++[.!?]*+")
_SENTENCE = re.compile(r"(?:(?P<polite>니다|요)|다|\w \w*[a-z])['\"’”)]?\.$")
_ABOUT_THE_OUTLET = re.compile("[이본] (?:기사|콘텐츠)|독자|구독|제보|저작권")
_WORD = re.compile(r"[^\W\d]{2}")
_DIGITS = re.compile(r"\d+")


Witnesses = dict[tuple[str, str], set[int]]  # by outlet and phrase: the hashes of stories


@dataclass(frozen=True, eq=False)
class Edges:
    """The phrases at each end of some articles, from the outside in."""

    n_articles: Counter[str]  # by outlet
    sides: list[tuple[str, list[str]]]  # with their outlet
    hashes: NDArray[np.uint64]  # of the phrases, end to end


def edges_of(texts: Sequence[str], outlets: Sequence[str]) -> Edges:
    sides: list[tuple[str, list[str]]] = []
    for text, outlet in zip(texts, outlets, strict=True):
        head, tail = normalise(text[: 3 * _HEAD]).text, normalise(text[-3 * _TAIL :]).text
        sides += [(outlet, [phrase for phrase, _ in side]) for side in (_head(head), _tail(tail))]
    return Edges(Counter(outlets), sides, hashes(phrase for _, side in sides for phrase in side))


def learn_repeats(edges: Parts[Edges]) -> frozenset[str]:
    """Return the phrases that stand outside many different stories of one outlet."""
    phrases, uses = np.unique(
        np.concatenate(list(edges.collect(getattr, "hashes"))), return_counts=True
    )
    common = frozenset(phrases[uses >= _FEWEST_STORIES].tolist())
    n_articles: Counter[str] = sum(edges.collect(getattr, "n_articles"), Counter())
    stories: Witnesses = defaultdict(set)
    for found in edges.collect(_witnesses, common):
        for key, witnesses in found.items():
            stories[key] |= witnesses
    return frozenset(
        phrase
        for (outlet, phrase), witnesses in stories.items()
        if len(witnesses) >= max(_FEWEST_STORIES, _SHARE * n_articles[outlet])
    )


def _witnesses(edges: Edges, common: Container[int]) -> Witnesses:
    stories: Witnesses = defaultdict(set)
    numbers = iter(edges.hashes.tolist())
    for outlet, phrases in edges.sides:
        side = [(phrase, next(numbers)) for phrase in phrases]
        for depth, (sentence, story) in enumerate(side):
            # The story begins at a sentence of its own. Copies of it are then a single witness.
            if story not in common and (style := _style(sentence)):
                for phrase, number in side[:depth]:
                    # "경찰은 경위를 조사하고 있다." ends many stories, and is news.
                    if number in common and (
                        _style(phrase) not in (style, "plain") or _ABOUT_THE_OUTLET.search(phrase)
                    ):
                        stories[outlet, phrase].add(story)
                break
    return stories


def repeated_spans(phrases: Container[str], text: str) -> Iterator[Span]:
    """Yield the learned phrases that stand outside the first and last sentence of the story."""
    for edge in (_head(text), _tail(text)):
        for phrase, span in edge:
            if phrase in phrases:
                yield span
            elif _style(phrase):
                break


def _style(phrase: str) -> str | None:
    ending = _SENTENCE.search(phrase[-20:]) if phrase[-1] == "." else None
    return None if ending is None else "polite" if ending["polite"] else "plain"


def _head(text: str) -> Iterator[tuple[str, Span]]:
    return _phrases(_SEGMENT.finditer(text, 0, _HEAD))


def _tail(text: str) -> Iterator[tuple[str, Span]]:
    return _phrases(reversed(list(_SEGMENT.finditer(text, max(0, len(text) - _TAIL)))))


def _phrases(segments: Iterable[re.Match[str]]) -> Iterator[tuple[str, Span]]:
    for segment in segments:
        if _WORD.search(segment[0]):
            yield _DIGITS.sub("0", segment[0].strip()), segment.span()
