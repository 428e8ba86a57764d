"""English and other text with spaces between its words, as terms."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from galpi.text.batch import Batch, Scan
from galpi.text.terms import numbering, offsets
from galpi.text.tokenizer import Tokenizer
from galpi.text.word_lists import SynonymSource, WordSource
from galpi.text.word_rules import WordRules

ENGLISH_STOPWORDS = frozenset(
    """
    a about above across after again against all almost along already also although always am among
    an and another any anyone anything are aren't around as at be because been before being below
    between both but by can can't cannot could couldn't did didn't do does doesn't doing don't down
    during each e.g either else etc even ever every few for from further had hadn't has hasn't have
    haven't having he he'd he'll hence her here hers herself him himself his how however i i'd i'll
    i'm i've i.e if in into is isn't it its itself just least less let many may me might more most
    mr mrs ms much must my myself neither never no nor not now of off often on once one only onto or
    other others our ours ourselves out over own per perhaps rather said same say says several shall
    she she'd she'll should shouldn't since so some something still such than that the their theirs
    them themselves then there therefore these they they'd they'll they're they've this those though
    through thus to too toward towards under until up upon us very via was wasn't we we'd we'll
    we're we've were weren't what when where whereas whether which while who whom whose why will
    with within without won't would wouldn't yet you you'd you'll you're you've your yours yourself
    """.split()  # noqa: SIM905
)

_ABBREVIATIONS = re.compile(
    r"(?:\w\.)*[^\W\d]|mrs?|ms|dr|prof|st|jr|sr|gen|gov|sen|rep|rev|lt|col|sgt|capt|inc|corp|co|ltd"
    r"|vs|figs?|eqs?|al|pp|vol|jan|feb|aug|sept?|oct|nov|dec"
)
# \w leaves out the marks that Latin, Hebrew, Arabic and Indic scripts put on their letters.
_LETTER = r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff]"
_UNIT = re.compile(
    rf"([^\W\d](?:\.[^\W\d]\b){{1,5}}|{_LETTER}++(?:(?:['’&-]|(?<=\d)[.,](?=\d)){_LETTER}++)*+|\S)"
)
_NOT_A_WORD = re.compile(r"[A-Za-z]|[\W\d_]+(?:s|st|nd|rd|th)?")
_STOPS, _CLOSERS = frozenset(".?!…।؟"), frozenset("\"'’”)]»")
_LONGEST_WORD = 60


class PlainTokenizer(Tokenizer):
    """Sentences of words from English or other text that has spaces between words.

    Args:
        user_words: Entries of several words to keep as one term, and words to keep although they
            are on the English stop list.
        stopwords: Terms to remove, besides the English stop list.
        synonyms: As for `KoreanTokenizer`.
        lowercase: Fold case, in the lists too.
        english_stopwords: Remove English function words, single letters, numbers and the
            possessive 's. With False every word is kept.
        addresses: Remove web and e-mail addresses.
    """

    name = "plain"

    def __init__(
        self,
        user_words: WordSource = None,
        stopwords: WordSource = None,
        synonyms: SynonymSource = None,
        *,
        lowercase: bool = True,
        english_stopwords: bool = True,
        addresses: bool = True,
    ) -> None:
        super().__init__(
            user_words,
            stopwords,
            synonyms,
            lowercase=lowercase,
            english_stopwords=english_stopwords,
            addresses=addresses,
        )

    def _word_rules(self) -> WordRules:
        synonyms = {word: word for word in self.user_words} | self.synonyms
        return WordRules(
            frozenset(map(self._fold, self.stopwords)),
            {self._fold(variant): self._fold(word) for variant, word in synonyms.items()},
        )

    def _scans(self, batches: Iterable[Batch], cache: Path | None) -> Iterator[tuple[Batch, Scan]]:
        return ((batch, self._scan(batch)) for batch in batches)

    def _fold(self, word: str) -> str:
        word = word.replace("’", "'")
        return word.lower() if self.steps["lowercase"] else word

    def _scan(self, batch: Batch) -> Scan:
        pieces = _UNIT.split(batch.text)
        bounds = offsets(np.fromiter(map(len, pieces), np.int64, len(pieces)))
        starts, ends = bounds[1:-1:2], bounds[2::2]
        numbers = numbering()
        units = np.fromiter(map(numbers.__getitem__, pieces[1::2]), np.intp, len(starts))

        def where(test: Callable[[str], object]) -> NDArray[np.bool_]:
            return np.array([bool(test(unit)) for unit in numbers], np.bool_)[units]

        spaced = starts > np.roll(ends, 1)
        abbreviated = np.roll(where(lambda unit: _ABBREVIATIONS.fullmatch(unit.lower())), 1)
        stop = where(_STOPS.__contains__) & ~(abbreviated & where(".".__eq__))
        for _ in range(2):
            stop |= np.roll(stop, 1) & where(_CLOSERS.__contains__) & ~spaced
        # Text that is all in lower case has no capitals to confirm the end of a sentence.
        cased = [not document.text.islower() for document in batch.documents]
        continues = where(lambda unit: unit[0].islower())
        continues &= np.repeat(
            np.array(cased, np.bool_), np.diff(starts.searchsorted(batch.starts))
        )

        words = np.array([self._fold(unit) for unit in numbers], object)
        is_term = where(lambda unit: len(unit) <= _LONGEST_WORD and any(map(str.isalnum, unit)))
        is_function = np.zeros_like(is_term)
        if self.steps["english_stopwords"]:
            words = np.array([word.removesuffix("'s") for word in words], object)
            stopped = [word.lower() in ENGLISH_STOPWORDS for word in words]
            is_function = np.array(stopped, np.bool_)[units]
            is_term &= ~is_function & ~where(_NOT_A_WORD.fullmatch)
            is_term |= self._listed(words, units)
        first = np.flatnonzero(is_term)
        opens = np.roll(stop, 1) & spaced & ~continues
        return Scan(starts, ends, opens, is_function, first, first, words[units[first]].tolist())

    def _listed(self, words: NDArray[np.object_], units: NDArray[np.intp]) -> NDArray[np.bool_]:
        """The units that make up an entry of the user's, such as "bank of england"."""
        listed = np.zeros(len(units), np.bool_)
        present = set(words)
        for entry in map(str.split, self.rules.synonyms):
            if present.issuperset(entry):
                at = np.flatnonzero((words == entry[0])[units[: len(units) - len(entry) + 1]])
                for step, word in enumerate(entry):
                    at = at[words[units[at + step]] == word]
                listed[at[:, None] + np.arange(len(entry))] = True
        return listed
