"""Analysing each distinct written word once, and reusing that analysis wherever it recurs."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from galpi.text.batch import Batch
from galpi.text.morphemes import Analyser, Morphemes
from galpi.text.terms import numbering, offsets
from galpi.token_arrays import gather_ranges

_WORD = re.compile(r"(\S{1,200})")
_SNIPPET = 500  # characters sent to Kiwi as one text
BEFORE, AFTER = 0, 0


class Reuser:
    """Analyses the batches of one run. What it has learned makes each cheaper than the last."""

    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._numbers = numbering()
        self._known = analyser.analyse([], [])  # positions count from the start of each word
        self._sizes = np.zeros(0, np.int64)

    def __call__(self, batch: Batch) -> Morphemes:
        pieces = _WORD.split(batch.text)
        written = np.array(pieces[1::2], object)
        lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
        newest = len(self._numbers) - 1
        words = np.fromiter(map(self._numbers.__getitem__, written), np.intp, len(written))
        is_new = words > np.maximum.accumulate(np.append(newest, words))[:-1]
        self._learn(written, lengths[1::2], is_new)

        rows, word_starts = gather_ranges(offsets(self._sizes), words)
        shift = np.repeat(offsets(lengths)[1:-1:2], np.diff(word_starts))
        morphemes = self._known.take(rows, shift)
        morphemes.opens_sentence[:] = _sentence_openings(morphemes)
        return morphemes

    def _learn(
        self, written: NDArray[np.object_], lengths: NDArray[np.int64], is_new: NDArray[np.bool_]
    ) -> None:
        sent = is_new.copy()
        if BEFORE: sent |= np.roll(is_new, -1) & (lengths <= BEFORE)
        if AFTER: sent |= np.roll(is_new, 1) & (lengths <= AFTER)
        starts = offsets(lengths[sent] + 1)
        cuts = [*np.flatnonzero(np.diff(starts[:-1] // _SNIPPET, prepend=-1)), len(starts) - 1]
        chosen = written[sent]
        snippets = [" ".join(chosen[first:end]) for first, end in pairwise(cuts)]
        found = self._analyser.analyse(snippets, starts[cuts[:-1]].tolist())
        word_of = np.searchsorted(starts, found.starts, side="right") - 1
        rows = np.flatnonzero(is_new[sent][word_of])
        self._known = self._known.followed_by(found.take(rows, -starts[word_of[rows]]))
        sizes = np.bincount(word_of, minlength=len(chosen))[is_new[sent]]
        self._sizes = np.append(self._sizes, sizes)


def _sentence_openings(morphemes: Morphemes) -> NDArray[np.bool_]:
    """After a full stop, and any closing marks on it, that a space follows."""
    spaced = morphemes.starts > np.roll(morphemes.ends, 1)
    stop = morphemes.tagged("SF")
    stop |= np.roll(stop, 1) & morphemes.tagged("SS SSO SSC") & ~spaced
    return np.roll(stop, 1) & spaced
