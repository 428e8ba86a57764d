"""The Corpus class."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from galpi.corpus import building, records
from galpi.corpus.bags import terms_from_bow, terms_from_counts
from galpi.corpus.building import Source
from galpi.corpus.choices import with_groups
from galpi.corpus.grouping import grouped, tokenize_groups
from galpi.corpus.saving import load_corpus, save_corpus
from galpi.corpus.splitting import split_source
from galpi.corpus.summarising import Summary, summarise
from galpi.corpus.tokenizing import tokenize, tokenize_for_training
from galpi.text.cache import CacheChoice, cache_folder
from galpi.text.preparation import Preparation, as_documents
from galpi.text.terms import Terms, terms_from_tokens
from galpi.text.tokenizer import AnyTokenizer


class Corpus:
    """Documents as words, with a row for every input record, in input order.

    Build one with `galpi.read` or a `from_` method.

    Attributes:
        vocabulary: The words, by falling count in the trained rows and then by string.
        metadata: `id`, `excluded` (why a row is not trained on) and the caller's columns.
        arrays: Every row's words as numbers.
        trained: Which rows a model is trained on.
        counted: Which rows count in shares: the trained ones and reprints.
        original: The row that a reprint copies; otherwise the row itself.
        texts: The text of each row, after its title; None if there was no raw text.
        sentence_spans: Each sentence's start and end in its row's text; zeros without text.
        preparation: The steps that made the words, for preparing new text.
    """

    def __init__(self, source: Source, preparation: Preparation) -> None:
        if not isinstance(source, Source):
            raise TypeError("Use Corpus.from_texts, Corpus.from_tokens or galpi.read.")
        self._source = source
        self.preparation = preparation
        self.vocabulary = preparation.vocabulary
        self.arrays = preparation.encode_terms(source.terms)
        self.original = source.original
        self.texts = source.texts
        self.sentence_spans = source.terms.spans
        reasons = records.reasons_of(source.metadata)
        wordless = records.counts(reasons) & (self.arrays.lengths == 0)
        reasons[wordless] = records.EMPTY
        reasons[wordless & (self.arrays.n_unknown > 0)] = records.NO_KNOWN_WORD
        self.metadata = records.with_reasons(source.metadata, reasons)
        self.trained = np.asarray(reasons == "")
        self.counted = records.counts(reasons)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[Any],
        metadata: Any = None,
        *,
        tokenizer: AnyTokenizer | None = None,
        min_df: int | None = None,
        titles: Iterable[Any] | None = None,
        reprints: bool = True,
        boilerplate: bool = True,
        repeats: bool = True,
        cache: CacheChoice = False,
        progress: bool = False,
        preparation: Preparation | None = None,
    ) -> "Corpus":
        """Build a corpus from raw text.

        Args:
            metadata: A DataFrame, or what makes one, with a row per text. Rows with a reason in
                its `excluded` column are not trained on.
            tokenizer: `KoreanTokenizer()` by default; or any function from text to words.
            min_df: Keep the words of at least this many documents: 5, less in a small corpus.
            titles: Each is put before its text as a paragraph.
            reprints: Train on one copy of each story.
            boilerplate: False switches off every step that removes boilerplate.
            repeats: Learn and remove phrases that repeat at the edges of an outlet's articles.
            cache: Keep the analysis on disk: True for the user's cache, or a folder.
            preparation: Use a model's frozen steps and vocabulary, and learn none.
        """
        building.check_options(preparation, tokenizer, min_df)
        given, table = building.text_records(texts, titles, metadata)
        folder = cache_folder(cache)
        if preparation:
            steps = preparation
            terms, tally = tokenize(steps, given.whole, folder, progress)
        else:
            plan = building.plan(tokenizer, boilerplate)
            learn = boilerplate and repeats
            steps, terms, tally = tokenize_for_training(plan, given, learn, folder, progress)
        source = building.new_source(
            terms, table, reprints, texts=given.whole, tally=tally, min_df=min_df, cache=folder
        )
        return cls(source, preparation or building.with_vocabulary(steps, source))

    @classmethod
    def from_keywords(
        cls,
        keywords: Iterable[Iterable[str]],
        metadata: Any = None,
        *,
        tokenizer: AnyTokenizer | None = None,
        min_df: int | None = None,
        titles: Iterable[Any] | None = None,
        reprints: bool = True,
        boilerplate: bool = True,
        repeats: bool = True,
        cache: CacheChoice = False,
        progress: bool = False,
        preparation: Preparation | None = None,
    ) -> "Corpus":
        """Build a corpus without word order from lists of terms, such as BigKinds' keywords.

        The terms are cleaned, and the tokenizer's word lists apply. The tokenizer itself runs
        only on new raw text, so `repeats`, `cache` and `progress` have nothing to do here, and
        `titles` go only into the metadata.
        """
        building.check_options(preparation, tokenizer, min_df)
        terms = terms_from_tokens(as_documents(keywords, "lists of keywords"), ordered=False)
        _, table = building.text_records([""] * len(terms.arrays), titles, metadata)
        source = building.new_source(terms, table, reprints, min_df=min_df)
        if preparation:
            return cls(source, preparation)
        steps = replace(building.plan(tokenizer, boilerplate), keywords=boilerplate)
        return cls(source, building.with_vocabulary(steps, source))

    @classmethod
    def from_tokens(
        cls,
        docs: Iterable[Iterable[Any]],
        metadata: Any = None,
        *,
        min_df: int | None = 1,
        reprints: bool = False,
        preparation: Preparation | None = None,
    ) -> "Corpus":
        """Build a corpus from lists of words, or lists of sentences of words."""
        terms = terms_from_tokens(as_documents(docs, "a list of token lists"))
        return cls._from_terms(terms, metadata, min_df, reprints, preparation)

    @classmethod
    def from_counts(
        cls,
        matrix: Any,
        vocabulary: Iterable[str] | Mapping[str, int],
        metadata: Any = None,
        *,
        min_df: int | None = 1,
    ) -> "Corpus":
        """Build a corpus from a documents-by-words matrix of counts, dense or sparse."""
        return cls._from_terms(terms_from_counts(matrix, vocabulary), metadata, min_df)

    @classmethod
    def from_bow(
        cls,
        bow: Iterable[Iterable[tuple[int, float]]],
        id2word: Any,
        metadata: Any = None,
        *,
        min_df: int | None = 1,
    ) -> "Corpus":
        """Build a corpus from gensim's lists of (word id, count) and its Dictionary."""
        return cls._from_terms(terms_from_bow(bow, id2word), metadata, min_df)

    @classmethod
    def _from_terms(
        cls,
        terms: Terms,
        metadata: Any,
        min_df: int | None,
        reprints: bool = False,
        preparation: Preparation | None = None,
    ) -> "Corpus":
        building.check_options(preparation, None, min_df)
        source = building.new_source(terms, metadata, reprints, min_df=min_df)
        return cls(source, preparation or building.with_vocabulary(Preparation([]), source))

    def __len__(self) -> int:
        return len(self.arrays)

    def __repr__(self) -> str:
        return (
            f"Corpus({len(self):,} documents, {int(self.trained.sum()):,} to train on, "
            f"{len(self.arrays.words):,} tokens, {len(self.vocabulary):,} words)"
        )

    @property
    def lengths(self) -> NDArray[np.int64]:
        """Each row's number of tokens."""
        return self.arrays.lengths

    @property
    def ordered(self) -> bool:
        """Whether the words are in reading order, and not a bag."""
        return self.arrays.ordered

    def word_counts(self) -> NDArray[np.int64]:
        """Each word's occurrences in all rows."""
        return np.bincount(self.arrays.words, minlength=len(self.vocabulary))

    def tokens(self, row: int) -> list[str]:
        """The words of one row, in reading order."""
        if not -len(self) <= row < len(self):
            raise IndexError(f"There is no row {row} in a corpus of {len(self):,} documents.")
        row %= len(self)
        start, end = self.arrays.sentence_starts[self.arrays.document_starts[row : row + 2]]
        return [self.vocabulary[word] for word in self.arrays.words[start:end].tolist()]

    def prepared_as(self, preparation: Preparation) -> "Corpus":
        """The same rows under another corpus's steps and vocabulary."""
        if preparation is self.preparation:
            return self
        source = self._current()
        if self.texts is not None and not preparation.can_use_terms_of(self.preparation):
            if source.families is None:
                terms, tally = preparation.tokenize(self.texts, source.cache)
                source = replace(source, terms=terms, tally=tally)
            else:
                source = replace(source, terms=tokenize_groups(source, self.texts, preparation))
        return Corpus(source, preparation)

    def group(
        self, unit: Literal["sentence", "paragraph"] | int, stride: int | None = None
    ) -> "Corpus":
        """Make a document of each sentence, each paragraph, or each `unit` sentences.

        A group has its article's metadata and text, and the article's row number in `parent`.
        With a `stride` below `unit`, groups overlap. The vocabulary stays the same.
        """
        groups = grouped(self._current(), unit, stride)
        return Corpus(groups, with_groups(self.preparation, unit, stride))

    def split(self, heldout: float = 0.1, random_state: int = 0) -> tuple["Corpus", "Corpus"]:
        """Return a corpus to train on and a held-out share, both in the first one's vocabulary.

        An article's reprints and groups stay on its side.
        """
        train, held = split_source(self._current(), self.trained, heldout, random_state)
        preparation = building.with_vocabulary(self.preparation, train)
        return Corpus(train, preparation), Corpus(held, preparation)

    def summary(self) -> Summary:
        """What each step removed, and what to check. Print it, or read its tables."""
        reasons = records.reasons_of(self.metadata)
        return summarise(self._source, self.preparation, self.arrays, reasons)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the corpus, with its texts and metadata, to one file."""
        save_corpus(path, self._current(), self.preparation)

    @classmethod
    def load(cls, path: str | PathLike[str], tokenizer: AnyTokenizer | None = None) -> "Corpus":
        """Read a saved corpus. A callable tokenizer is not saved, and can be given again here."""
        return cls(*load_corpus(path, tokenizer))

    def _current(self) -> Source:
        """The source, with any columns that the caller has since put in `metadata`."""
        metadata = self.metadata.assign(excluded=self._source.metadata["excluded"])
        return replace(self._source, metadata=metadata)
