"""What the built-in tokenizers share: settings, word lists, and the way from text to terms."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from galpi.text.batch import PART_MARK, Batch, Scan, assemble, in_batches
from galpi.text.boilerplate.addresses import find_addresses
from galpi.text.boilerplate.bylines import find_bylines
from galpi.text.boilerplate.captions import find_captions
from galpi.text.boilerplate.footers import find_footers
from galpi.text.boilerplate.scripts import find_scripts
from galpi.text.normalising import normalise, without_surrogates
from galpi.text.terms import Term, Terms, concatenate, numbering
from galpi.text.word_lists import SynonymSource, WordSource, read_synonyms, read_words
from galpi.text.word_rules import WordRules

Finder = Callable[[str], Iterable[tuple[int, int]]]  # the spans of a text to remove

_FINDERS: dict[str, Finder] = {
    "scripts": find_scripts,
    "bylines": find_bylines,
    "footers": find_footers,
    "captions": find_captions,
    "addresses": find_addresses,
}
REMOVAL_STEPS = (*_FINDERS, "repeats")  # text that two steps remove counts for the first


@dataclass
class Tally:
    """What tokenizing removed and met, for `Corpus.summary`."""

    removed: dict[str, Counter[str]] = field(default_factory=dict)  # terms, by step
    unfamiliar: Counter[str] = field(default_factory=Counter)


class Tokenizer(ABC):
    """Turns text into sentences of terms. Its settings do not change once it is made."""

    name: ClassVar[str]

    def __init__(
        self,
        user_words: WordSource = None,
        stopwords: WordSource = None,
        synonyms: SynonymSource = None,
        **steps: bool,
    ) -> None:
        for step, value in steps.items():
            if not isinstance(value, bool | np.bool_):
                raise TypeError(f"{step} must be True or False, not {value!r}.")
        self.user_words = read_words(user_words, "user_words")
        self.stopwords = read_words(stopwords, "stopwords")
        self.synonyms = read_synonyms(synonyms)
        self.steps = {step: bool(value) for step, value in steps.items()}
        self.rules = self._word_rules()

    def __call__(self, text: str) -> list[list[str]]:
        """Return the sentences that have terms, each as a list of its terms."""
        if not isinstance(text, str):
            raise TypeError(
                f"A tokenizer takes one string, not {type(text).__name__}. For many texts, use "
                "Corpus.from_texts."
            )
        terms = self.rules.join_spaced(self.tokenize([without_surrogates(text)])[0])
        words = [self.rules.standard("".join(term)) for term in terms.types]
        tokens = [words[word] for word in terms.arrays.words.tolist()]
        sentences = (
            [word for word in tokens[start:end] if word]
            for start, end in pairwise(terms.arrays.sentence_starts.tolist())
        )
        return [sentence for sentence in sentences if sentence]

    def __repr__(self) -> str:
        defaults = type(self)().settings()
        changed = (f"{k}={v!r}" for k, v in self.settings().items() if v != defaults[k])
        return f"{type(self).__name__}({', '.join(changed)})"

    def settings(self) -> dict[str, Any]:
        """The arguments that decide the terms, as JSON values."""
        return {
            "user_words": list(self.user_words),
            "stopwords": list(self.stopwords),
            "synonyms": dict(self.synonyms),
            **self.steps,
        }

    def replace(self, **changes: Any) -> Self:
        return type(self)(**self.settings() | changes)

    def scan_settings(self) -> dict[str, Any]:
        """The settings that `tokenize` depends on, without those that only `rules` do."""
        return self.settings()

    def tokenize(
        self,
        texts: Iterable[str],
        repeats: Finder | None = None,
        cache: Path | None = None,
        on_batch: Callable[[int], object] | None = None,
    ) -> tuple[Terms, Tally]:
        """Stream texts into arrays of terms, to which `rules` have yet to be applied."""
        finders = {step: find for step, find in _FINDERS.items() if self.steps.get(step)}
        if repeats:
            finders["repeats"] = repeats
        numbers, tally = numbering(), Tally()
        chunks, spans = [], []
        removed: Counter[int] = Counter()
        for batch, scan in self._scans(_marked_batches(texts, finders), cache):
            words = np.fromiter(map(numbers.__getitem__, scan.terms), np.uint32, len(scan.terms))
            arrays, sentence_spans = assemble(batch, scan, words)
            chunks.append(arrays)
            spans.append(sentence_spans)
            steps = batch.removed[scan.starts[scan.first]].astype(np.int64)
            removed.update((steps << 32 | words)[steps > 0].tolist())
            tally.unfamiliar.update(scan.unfamiliar)
            if on_batch:
                on_batch(len(batch.documents))
        types = [self._term(marked) for marked in numbers]
        for key, count in removed.items():
            counts = tally.removed.setdefault(REMOVAL_STEPS[(key >> 32) - 1], Counter())
            counts["".join(types[key & 0xFFFFFFFF])] += count
        return Terms(types, concatenate(chunks), np.concatenate(spans)), tally

    def _term(self, marked: str) -> Term:
        return tuple(marked.split(PART_MARK))

    @abstractmethod
    def _word_rules(self) -> WordRules: ...

    @abstractmethod
    def _scans(
        self, batches: Iterable[Batch], cache: Path | None
    ) -> Iterator[tuple[Batch, Scan]]: ...


def _marked_batches(texts: Iterable[str], finders: dict[str, Finder]) -> Iterator[Batch]:
    for batch in in_batches(map(normalise, texts)):
        for step, find in reversed(finders.items()):
            batch.remove(find, REMOVAL_STEPS.index(step) + 1)
        yield batch


AnyTokenizer = Callable[[str], Iterable[str] | Iterable[Sequence[str]]]
