"""Rebuilding nouns as they were written from the morphemes that Kiwi divides them into.

Each morpheme that can belong to a noun gets a letter. The letters of a run written without a
space are its shape, and a small grammar finds the terms in each distinct shape once:

    N noun or Hanja   L Latin letters   D digits      u counter or unit   c 차 or 인 (2차전지)
    p prefix          s suffix          r bound root  g 의 or 적           m modifier (우리은행)
    - hyphen or & after Latin letters                 . middle dot after digits (5·18)
"""

import re
from collections.abc import Container
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from galpi.text import korean_words as words
from galpi.text.batch import PART_MARK, Batch, slices
from galpi.text.morphemes import Morphemes
from galpi.text.terms import offsets
from galpi.token_arrays import gather_ranges

_Scalar = TypeVar("_Scalar", bound=np.generic)

_LETTERS = " NLDucpsrgm-."
_LONGEST_RUN = 16  # morphemes; at four bits each, a shape is one integer
_LONGEST_MORPHEME = 40  # characters; anything longer is not a word

_PART = re.compile(r"p*(?:D?L(?:-?[LD])*|ND(?![uc.D])|D\.D(?![uc.])|N|r(?=[sN]))s*")
_TERM = re.compile(rf"(?P<term>(?:m+|Dc)?{_PART.pattern}(?:[g-]?{_PART.pattern})*)|D[Duc.s]*")


def find_nouns(
    batch: Batch, morphemes: Morphemes, affixes: bool, compounds: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64], list[str]]:
    """Return each noun's first and last morpheme, and its pieces joined by PART_MARK."""
    starts, ends = morphemes.starts, morphemes.ends
    removed = batch.removed[starts]
    solid = np.zeros(len(starts), np.bool_)
    solid[1:] = (starts[1:] <= ends[:-1]) & (removed[1:] == removed[:-1])
    letters = _letters(batch, morphemes, solid, affixes)

    units = np.flatnonzero(letters)
    opens = ~(solid & _previous(letters > 0))[units]
    place = (np.arange(len(units)) - np.flatnonzero(opens)[np.cumsum(opens) - 1]) % _LONGEST_RUN
    runs = np.flatnonzero(place == 0)
    packed = np.add.reduceat(
        letters[units].astype(np.uint64) << (4 * place).astype(np.uint64), runs
    )
    shapes, shape_of = np.unique(packed, return_inverse=True)

    parsed = [_parse(shape, compounds) for shape in shapes.tolist()]
    table = np.array([part for parts in parsed for part in parts], np.int64).reshape(-1, 3)
    rows, run_starts = gather_ranges(offsets([len(parts) for parts in parsed]), shape_of)
    base = np.repeat(units[runs], np.diff(run_starts))
    part_first, part_last, opens_term = base + table[rows, 0], base + table[rows, 1], table[rows, 2]

    closes_term = np.roll(opens_term, -1) == 1
    first, last = part_first[opens_term == 1], part_last[closes_term]
    part_ends = np.where(part_last < part_first, starts[part_first], ends[part_last])
    marks = np.sort(np.concatenate([part_ends[~closes_term], starts[part_first[opens_term == 0]]]))
    marked = np.insert(batch.codes, marks, ord(PART_MARK)).tobytes().decode("utf-32-le")
    begin, end = starts[first], ends[last]
    shift = offsets(np.bincount(marks, minlength=len(batch.text) + 1))
    return first, last, slices(marked, begin + shift[begin], end + shift[end])


@lru_cache(maxsize=1 << 16)
def _parse(packed: int, compounds: bool) -> list[tuple[int, int, bool]]:
    """Each part's first and last morpheme, and whether it opens a term."""
    shape = "".join(_LETTERS[int(digit, 16)] for digit in reversed(f"{packed:x}"))
    parts = []
    for term in _TERM.finditer(shape):
        if term["term"]:
            found = list(_PART.finditer(shape, *term.span()))
            if compounds and found[0].start() > term.start():
                # An empty first part: the modifier counts in the whole and is no word alone.
                parts.append((term.start(), term.start() - 1, True))
            for part in found:
                opens = part.start() == term.start() or not compounds
                parts.append((part.start(), part.end() - 1, opens))
    return parts


def _letters(
    batch: Batch, morphemes: Morphemes, solid: NDArray[np.bool_], affixes: bool
) -> NDArray[np.uint8]:
    starts, ends, tagged = morphemes.starts, morphemes.ends, morphemes.tagged
    letters = np.zeros(len(starts), np.uint8)

    def mark(letter: str, where: NDArray[np.bool_]) -> None:
        np.putmask(letters, where, _LETTERS.index(letter))

    def among(forms: Container[str], where: NDArray[np.bool_]) -> NDArray[np.bool_]:
        at, found = np.flatnonzero(where), np.zeros_like(where)
        found[at] = [form in forms for form in batch.slices(starts[at], ends[at])]
        return found

    def after(where: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return _previous(where) & solid

    def before(where: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.roll(where & solid, -1)

    noun, latin, digits = tagged("NNG NNP SH"), tagged("SL"), tagged("SN")
    short = ends - starts == 1
    syllable = short & tagged("NNG NNP")
    opens_word = ~after(~tagged("SW SF SP SS SSO SSC SE SO SB"))
    mark("N", noun)
    ends_word = ~np.roll(solid, -1)
    mark("N", after(noun) & short & tagged("MM IC XPN") & ends_word)  # the end of a name: 강도현
    mark("L", latin & ~among("©®™", latin & short))
    mark("D", digits)
    mark("r", tagged("XR"))
    mark("m", opens_word & tagged("NP NR MM MAG") & before(noun))
    modifier = opens_word & tagged("VV VA") & before(tagged("ETM EC") & before(noun))
    mark("m", modifier | after(modifier))
    mark("-", among("-&", after(latin) & short & tagged("SO SW")))
    mark(".", among("·", after(digits) & short & tagged("SP")))
    if affixes:
        stem = before(noun | latin | tagged("XR XPN"))
        mark("p", tagged("XPN") & stem)
        mark("p", among(words.PREFIXES, opens_word & stem & short & (noun | tagged("MM"))))
        mark(" ", among("제", short & tagged("XPN")))
        suffix = tagged("XSN")
        mark("s", suffix & ~among(words.LOOSE_SUFFIXES, suffix))
        gerund = after(noun) & tagged("VV") & before(among("기", short & tagged("ETN")))
        mark("s", gerund | after(gerund))  # 거리두기
    mark("g", among("의적", after(noun) & short & tagged("JKG XSN") & before(noun)))

    number = digits | tagged("NR")
    number |= after(number) & tagged("XSN")  # 100여
    counted = after(number)
    mark("u", after(digits) & tagged("NNB NR XSN"))
    sign = among(words.UNIT_SIGNS, after(digits) & tagged("SW"))
    mark("u", sign)
    mark("u", counted & syllable & (_previous(letters) != _LETTERS.index("m")))
    mark("u", among(words.UNITS, (counted | _previous(number | sign)) & (noun | latin)))
    mark("c", among("차인", after(digits & short) & short))
    mark(" ", among(words.NAME_ENDINGS, after(tagged("NNP SL") & short) & syllable))  # A군
    # An unknown name comes as a surname, a counter and a noun: 김 건 희.
    middle = after(opens_word & short & tagged("NNP")) & short & tagged("NNB NR") & before(syllable)
    middle &= ~among(words.NAME_ENDINGS, middle) & ~among("씨님", middle)
    mark("s", middle | after(middle))
    mark(" ", syllable & before(tagged("XSV XSA")) & ~after(letters > 0))  # 말하다 is a verb
    mark(" ", (ends - starts > _LONGEST_MORPHEME) | ((ends == starts) & noun))
    return letters


def _previous(values: NDArray[_Scalar]) -> NDArray[_Scalar]:
    shifted = np.zeros_like(values)
    shifted[1:] = values[:-1]
    return shifted
