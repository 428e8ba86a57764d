"""Analysing each distinct written word once, and reusing that analysis wherever it recurs.

A new word is analysed among the other new words, in reading order. A mistake in a common word
would be repeated many times, so a word that proves common is analysed again beside its neighbours.
"""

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
_COMMON = 16  # uses
_NEIGHBOURS = (-1, 1)


class Reuser:
    """Analyses the batches of one run. What it has learned makes each cheaper than the last."""

    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._numbers = numbering()
        self._uses = np.zeros(0, np.int64)  # by word
        self._analysis = np.zeros(0, np.intp)  # by word
        self._starts = np.zeros(1, np.int64)  # by analysis: offsets into the morphemes
        self._morphemes = analyser.analyse([], [])  # positions count from the start of the word

    def __call__(self, batch: Batch) -> Morphemes:
        pieces = _WORD.split(batch.text)
        written = np.array(pieces[1::2], object)
        lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
        words = np.fromiter(map(self._numbers.__getitem__, written), np.intp, len(written))
        distinct, firsts, uses = np.unique(words, return_index=True, return_counts=True)
        room = (0, len(self._numbers) - len(self._uses))
        self._uses, self._analysis = np.pad(self._uses, room), np.pad(self._analysis, room)
        earlier = self._uses[distinct]
        self._uses[distinct] += uses

        common = firsts[(earlier < _COMMON) & (earlier + uses >= _COMMON)]
        wanted = np.union1d(firsts[earlier == 0], common)
        beside = np.clip(common[:, None] + _NEIGHBOURS, 0, len(words) - 1)
        sent = np.union1d(wanted, beside)
        self._analysis[words[wanted]] = len(self._starts) - 1 + np.arange(len(wanted))
        self._learn(written[sent], lengths[1::2][sent], np.isin(sent, wanted))

        rows, word_starts = gather_ranges(self._starts, self._analysis[words])
        shift = np.repeat(offsets(lengths)[1:-1:2], np.diff(word_starts))
        morphemes = self._morphemes.take(rows, shift)
        morphemes.opens_sentence[:] = _sentence_openings(morphemes)
        return morphemes

    def _learn(
        self, written: NDArray[np.object_], lengths: NDArray[np.int64], wanted: NDArray[np.bool_]
    ) -> None:
        """Analyse these words in a row, and keep the analyses of the wanted ones."""
        starts = offsets(lengths + 1)
        cuts = [*np.flatnonzero(np.diff(starts[:-1] // _SNIPPET, prepend=-1)), len(written)]
        snippets = [" ".join(written[first:end]) for first, end in pairwise(cuts)]
        found = self._analyser.analyse(snippets, starts[cuts[:-1]].tolist())
        word_of = np.searchsorted(starts, found.starts, side="right") - 1
        rows = np.flatnonzero(wanted[word_of])
        kept = found.take(rows, -starts[word_of[rows]])
        self._morphemes = self._morphemes.followed_by(kept)
        sizes = np.bincount(word_of, minlength=len(written))[wanted]
        self._starts = np.append(self._starts, self._starts[-1] + sizes.cumsum())


def _sentence_openings(morphemes: Morphemes) -> NDArray[np.bool_]:
    """After a full stop, and any closing marks on it, that a space follows."""
    spaced = morphemes.starts > np.roll(morphemes.ends, 1)
    stop = morphemes.tagged("SF")
    stop |= np.roll(stop, 1) & morphemes.tagged("SS SSO SSC") & ~spaced
    return np.roll(stop, 1) & spaced
