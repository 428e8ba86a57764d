"""Boilerplate that no pattern knows: phrases that repeat at the edges of an outlet's articles."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from galpi.text.boilerplate.patterns import BULLETS, Span
from galpi.text.normalising import normalise

_HEAD, _TAIL = 300, 500  # characters that count as an edge
_FEWEST_STORIES = 5
_SHARE = 0.02  # of an outlet's articles, or of all where outlets are not known

_SEGMENT = re.compile(rf"(?:[^\n.!?{BULLETS}■◆|│\[\]<>【】]++|[.!?](?=\w))++[.!?]*+")
_SENTENCE = re.compile(r"(?:(?P<polite>니다|요)|다|\w \w*[a-z])['\"’”)]?\.$")
_ABOUT_THE_OUTLET = re.compile("[이본] (?:기사|콘텐츠)|독자|구독|제보|저작권")
_WORD = re.compile(r"[^\W\d]{2}")
_DIGITS = re.compile(r"\d+")


def learn_repeats(texts: Sequence[str], outlets: Iterable[str]) -> frozenset[str]:
    """Return the phrases that stand outside many different stories of one outlet."""
    n_articles: Counter[str] = Counter()
    edges: list[tuple[str, list[str]]] = []
    for text, outlet in zip(texts, outlets, strict=True):
        head, tail = normalise(text[: 3 * _HEAD]).text, normalise(text[-3 * _TAIL :]).text
        n_articles[outlet] += 1
        edges += [(outlet, [phrase for phrase, _ in side]) for side in (_head(head), _tail(tail))]
    everywhere = Counter(phrase for _, edge in edges for phrase in edge)

    stories: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for outlet, edge in edges:
        for depth, story in enumerate(edge):
            # The story begins at a sentence of its own. Copies of it are then a single witness.
            if everywhere[story] < _FEWEST_STORIES and (style := _style(story)):
                for phrase in edge[:depth]:
                    # "경찰은 경위를 조사하고 있다." ends many stories, and is news.
                    if _style(phrase) not in (style, "plain") or _ABOUT_THE_OUTLET.search(phrase):
                        stories[outlet, phrase].add(story)
                break
    return frozenset(
        phrase
        for (outlet, phrase), witnesses in stories.items()
        if len(witnesses) >= max(_FEWEST_STORIES, _SHARE * n_articles[outlet])
    )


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
