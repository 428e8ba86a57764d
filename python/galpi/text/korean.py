"""Korean news text as terms."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from galpi.text.batch import PART_MARK, Batch, Scan
from galpi.text.cache import Cache
from galpi.text.korean_words import GENERIC_VERBS, GENERIC_WORDS
from galpi.text.morphemes import Analyser, Morphemes
from galpi.text.nouns import find_nouns
from galpi.text.reuse import Reuser
from galpi.text.terms import Term
from galpi.text.tokenizer import Tokenizer
from galpi.text.word_lists import SynonymSource, WordSource
from galpi.text.word_rules import WordRules

_PARTICLES = "JKS JKC JKG JKO JKB JKV JKQ JX JC"
_PUNCTUATION = "SW SF SP SS SSO SSC SE SO SB"


class KoreanTokenizer(Tokenizer):
    """Sentences of terms from Korean text, by Kiwi and rules for news.

    Args:
        user_words: Names and terms to keep whole.
        stopwords: Terms to remove, besides the generic words.
        synonyms: A mapping from variant to standard form, or groups that start with the standard.
            Each of these three can also be the path of a plain file.
        keep: "nouns"; "content" adds verbs and adjectives as dictionary forms; "all" keeps every
            morpheme but punctuation.
        reuse: Analyse a repeated word once while building a corpus. Faster, and slightly less
            exact; the terms then depend on the other texts.
        n_jobs: Kiwi's threads; all cores by default.
        affixes: Keep prefixes and word-forming suffixes on their noun (비정규직, 민영화).
        compounds: Join nouns that are written without a space (최저임금).
        generic_words: Remove words that any story uses (이날, 관계자), unless `keep="all"`.
        bylines, captions, footers, addresses, scripts: Remove that kind of boilerplate.
    """

    name = "korean"

    def __init__(
        self,
        user_words: WordSource = None,
        stopwords: WordSource = None,
        synonyms: SynonymSource = None,
        *,
        keep: Literal["nouns", "content", "all"] = "nouns",
        reuse: bool = False,
        n_jobs: int | None = None,
        affixes: bool = True,
        compounds: bool = True,
        generic_words: bool = True,
        bylines: bool = True,
        captions: bool = True,
        footers: bool = True,
        addresses: bool = True,
        scripts: bool = True,
    ) -> None:
        if keep not in ("nouns", "content", "all"):
            raise ValueError(f'keep must be "nouns", "content" or "all", not {keep!r}.')
        if not (n_jobs in (None, -1) or (isinstance(n_jobs, int | np.integer) and n_jobs > 0)):
            raise ValueError(f"n_jobs must be a positive integer, -1 or None, not {n_jobs!r}.")
        self.keep = keep
        self.n_jobs = n_jobs
        super().__init__(
            user_words,
            stopwords,
            synonyms,
            reuse=reuse,
            affixes=affixes,
            compounds=compounds,
            generic_words=generic_words,
            bylines=bylines,
            captions=captions,
            footers=footers,
            addresses=addresses,
            scripts=scripts,
        )

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"keep": self.keep}

    def replace(self, **changes: Any) -> Self:
        return super().replace(**{"n_jobs": self.n_jobs} | changes)

    def scan_settings(self) -> dict[str, Any]:
        return self.settings() | dict.fromkeys(["stopwords", "synonyms", "generic_words", "reuse"])

    def _word_rules(self) -> WordRules:
        stopwords = set(self.stopwords)
        if self.steps["generic_words"] and self.keep != "all":
            wanted = {*self.user_words, *self.synonyms, *self.synonyms.values()}
            stopwords |= (GENERIC_WORDS | GENERIC_VERBS) - wanted
        # Writers differ over spaces, so an entry with spaces also stands for its solid form.
        spaced = [word for word in (*self.user_words, *self.synonyms, *stopwords) if " " in word]
        synonyms = {word.replace(" ", ""): self.synonyms.get(word, word) for word in spaced}
        synonyms |= {word: word for word in self.user_words if " " in word}
        return WordRules(frozenset(stopwords), synonyms | self.synonyms)

    def _term(self, marked: str) -> Term:
        return tuple("".join(marked.split()).rstrip(".").split(PART_MARK))

    def _scans(self, batches: Iterable[Batch], cache: Path | None) -> Iterator[tuple[Batch, Scan]]:
        analyse = self._analyser(cache)
        # Kiwi works on the next batch while the rules work on this one.
        with ThreadPoolExecutor(1) as pool:
            started = ((batch, pool.submit(analyse, batch)) for batch in batches)
            batch, analysis = next(started)
            try:
                for following in started:
                    yield batch, self._scan(batch, analysis.result())
                    batch, analysis = following
                yield batch, self._scan(batch, analysis.result())
            finally:
                pool.shutdown(cancel_futures=True)

    def _analyser(self, cache: Path | None) -> Callable[[Batch], Morphemes]:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        n_threads = int(self.n_jobs) if self.n_jobs and self.n_jobs > 0 else cores or 1
        options = n_threads, self.keep != "nouns", Cache(cache)
        if not self.steps["reuse"]:
            return Analyser(self.user_words, *options)
        # A word's analysis cannot reach across a space, so `rules` joins such user words.
        return Reuser(Analyser(tuple(word.replace(" ", "") for word in self.user_words), *options))

    def _scan(self, batch: Batch, morphemes: Morphemes) -> Scan:
        first, last, terms = find_nouns(
            batch, morphemes, self.steps["affixes"], self.steps["compounds"]
        )
        if self.keep != "nouns":
            first, last, terms = _with_other_words(morphemes, first, last, terms, self.keep)
        # A line break ends a headline or a caption, but not a line that stops mid-sentence.
        unfinished = np.roll(morphemes.tagged(f"{_PARTICLES} EC ETM MM SP"), 1)
        new_line = batch.line_breaks_before(morphemes.starts) > 0
        odd = morphemes.unfamiliar & morphemes.tagged("NNG NNP")
        odd &= batch.removed[morphemes.starts] == 0
        return Scan(
            morphemes.starts,
            morphemes.ends,
            morphemes.opens_sentence | (new_line & ~unfinished),
            morphemes.tagged(f"{_PARTICLES} EP EF EC ETN ETM XSN"),
            first,
            last,
            terms,
            batch.slices(morphemes.starts[odd], morphemes.ends[odd]),
        )


def _with_other_words(
    morphemes: Morphemes,
    first: NDArray[np.int64],
    last: NDArray[np.int64],
    nouns: list[str],
    keep: str,
) -> tuple[NDArray[np.int64], NDArray[np.int64], list[str]]:
    """Add to the nouns the verbs and adjectives, or every other morpheme."""
    size, tagged = len(morphemes.tags), morphemes.tagged
    depth = np.bincount(first, minlength=size + 1) - np.bincount(last + 1, minlength=size + 1)
    free = np.cumsum(depth)[:-1] == 0
    words = morphemes.forms.copy()
    ends = np.arange(size)
    words[free & tagged("VV VA VX VCP VCN XSV XSA")] += "다"
    if keep == "all":
        chosen = free & ~tagged(_PUNCTUATION)
    else:
        derived = free & tagged("XR NNG") & np.roll(tagged("XSV XSA"), -1)  # 깨끗하다, 답하다
        derived[-1:] = False
        words[derived] += words[np.flatnonzero(derived) + 1]
        ends[derived] += 1
        chosen = derived | (free & tagged("VV VA"))
    chosen[first], ends[first], words[first] = True, last, np.array(nouns, object)
    return np.flatnonzero(chosen), ends[chosen], words[chosen].tolist()
