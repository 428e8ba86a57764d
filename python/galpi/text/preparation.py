"""How a corpus was prepared, frozen so that new text can be prepared the same way."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from galpi.text.boilerplate.repeats import repeated_spans
from galpi.text.callables import call_tokenizer
from galpi.text.keywords import clean_keyword
from galpi.text.korean import KoreanTokenizer
from galpi.text.normalising import without_surrogates
from galpi.text.plain import PlainTokenizer
from galpi.text.terms import Terms, is_missing, terms_from_tokens
from galpi.text.tokenizer import AnyTokenizer, Tally, Tokenizer
from galpi.text.vocabulary import encode_terms
from galpi.text.word_rules import WordRules
from galpi.token_arrays import TokenArrays

_BUILT_IN: dict[str, type[Tokenizer]] = {"korean": KoreanTokenizer, "plain": PlainTokenizer}
_CHOICES = frozenset({"text", "keywords", "title", "titles", "group", "stride"})


@dataclass(frozen=True, eq=False, repr=False)
class Preparation:
    """The steps from text to word numbers. A model keeps its corpus's."""

    vocabulary: list[str]
    tokenizer: AnyTokenizer | None = None
    repeats: frozenset[str] = frozenset()  # boilerplate learned from the edges of articles
    keywords: bool = False  # terms are cleaned as keywords
    custom: bool = False  # made with a callable, which `tokenizer` lacks after loading
    # The options, where given, that decided what a document was: columns, titles and groups.
    choices: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Preparation({len(self.vocabulary):,} words, tokenizer={self.tokenizer!r})"

    def encode(self, new: Any) -> TokenArrays:
        """Write a Corpus, raw texts or token lists in this vocabulary, each document by itself."""
        if hasattr(new, "prepared_as"):
            arrays: TokenArrays = new.prepared_as(self).arrays
            return arrays
        documents = as_documents(new, "a Corpus, a list of texts or a list of token lists")
        if not any(isinstance(document, str) for document in documents):
            return self.encode_terms(terms_from_tokens(documents))
        for row, document in enumerate(documents):
            if not isinstance(document, str) and not is_missing(document):
                raise TypeError(
                    f"Document {row} is of type {type(document).__name__} among raw texts. Pass "
                    "only texts or only token lists."
                )
        texts = [without_surrogates(text) if isinstance(text, str) else "" for text in documents]
        return self.encode_terms(self.tokenize(texts)[0])

    def encode_terms(self, terms: Terms) -> TokenArrays:
        return encode_terms(terms, self.rules, self._index)

    def tokenize(
        self,
        texts: list[str],
        cache: Path | None = None,
        on_batch: Callable[[int], object] | None = None,
        training: bool = False,
    ) -> tuple[Terms, Tally]:
        """Only in training may one text's analysis be reused for another."""
        if self.tokenizer is None:
            cause = "a callable tokenizer, which is not saved" if self.custom else "ready tokens"
            raise ValueError(
                f"Raw text cannot be prepared: the training corpus was made with {cause}. Pass "
                "a list of token lists, or pass tokenizer= to galpi.load."
            )
        tokenizer = built_in(self.tokenizer)
        if tokenizer is None:
            return call_tokenizer(self.tokenizer, texts, on_batch), Tally()
        if tokenizer.steps.get("reuse") and not training:
            tokenizer = tokenizer.replace(reuse=False)
        repeats = partial(repeated_spans, self.repeats) if self.repeats else None
        return tokenizer.tokenize(texts, repeats, cache, on_batch)

    def can_use_terms_of(self, other: "Preparation") -> bool:
        """Whether text that `other` tokenized need not, or cannot, be tokenized again."""
        if self.tokenizer is None:
            return other.custom or not self.custom
        mine, theirs = built_in(self.tokenizer), built_in(other.tokenizer)
        if mine is None or theirs is None:
            return self.tokenizer == other.tokenizer
        return self.repeats == other.repeats and mine.scan_settings() == theirs.scan_settings()

    @cached_property
    def rules(self) -> WordRules:
        tokenizer = built_in(self.tokenizer)
        rules = tokenizer.rules if tokenizer else WordRules()
        return replace(rules, clean=clean_keyword) if self.keywords else rules

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary)}

    def to_json(self) -> dict[str, Any]:
        """The steps that are on, by name."""
        steps: dict[str, Any] = {"vocabulary": list(self.vocabulary)}
        if tokenizer := built_in(self.tokenizer):
            settings = {name: value for name, value in tokenizer.settings().items() if value}
            steps["tokenizer"] = {"name": tokenizer.name, **settings}
        elif self.custom:
            steps["tokenizer"] = {"name": "callable"}
        if self.repeats:
            steps["repeats"] = sorted(self.repeats)
        if self.keywords:
            steps["keywords"] = True
        if self.choices:
            steps["choices"] = dict(self.choices)
        return steps

    @classmethod
    def from_json(cls, data: Any, tokenizer: AnyTokenizer | None = None) -> "Preparation":
        """Read what `to_json` wrote. `tokenizer` is for a preparation that holds none."""
        if not isinstance(data, dict) or not isinstance(data.get("keywords", False), bool):
            raise ValueError("The preparation is not a set of named steps.")
        choices = data.get("choices", {})
        if not isinstance(choices, dict) or not all(
            isinstance(choice, str | int) for choice in choices.values()
        ):
            raise ValueError("The preparation's choices are not a mapping of options.")
        steps = {"vocabulary", "tokenizer", "repeats", "keywords", "choices"}
        if unknown := (data.keys() - steps) | (choices.keys() - _CHOICES):
            raise ValueError(f"The preparation has unknown steps {sorted(unknown)}. Upgrade galpi.")
        vocabulary = _strings(data.get("vocabulary"), "vocabulary")
        if len(set(vocabulary)) < len(vocabulary):
            raise ValueError("The preparation's vocabulary repeats a word.")
        saved = data.get("tokenizer")
        custom = saved == {"name": "callable"}
        if saved is not None and not custom:
            if tokenizer is not None:
                raise ValueError("This file holds its own tokenizer. Leave out tokenizer=.")
            tokenizer = _read_tokenizer(saved)
        elif tokenizer is not None:
            custom = built_in(checked_tokenizer(tokenizer)) is None
        repeats = frozenset(_strings(data.get("repeats", []), "repeats"))
        return cls(vocabulary, tokenizer, repeats, data.get("keywords", False), custom, choices)


def built_in(tokenizer: object) -> Tokenizer | None:
    """A subclass may do anything, so it counts as a callable."""
    exact = isinstance(tokenizer, Tokenizer) and type(tokenizer) in _BUILT_IN.values()
    return tokenizer if exact else None  # type: ignore[return-value]


def checked_tokenizer(tokenizer: AnyTokenizer) -> AnyTokenizer:
    if isinstance(tokenizer, type) or not callable(tokenizer):
        raise TypeError(
            "tokenizer must be KoreanTokenizer(), PlainTokenizer() or a function from text to "
            f"words, not {tokenizer!r}."
        )
    return tokenizer


def as_documents(documents: Any, expected: str) -> list[Any]:
    """Refuse the things that can be iterated over but are not a collection of documents."""
    if isinstance(documents, str):
        raise TypeError(f"Expected {expected}, not one string. For one document, pass [document].")
    not_rows = isinstance(documents, bytes | Mapping) or hasattr(documents, "columns")
    if not_rows or not isinstance(documents, Iterable):
        raise TypeError(
            f"Expected {expected}, not {type(documents).__name__}. For a file or a table, use "
            "galpi.read."
        )
    return list(documents)


def _strings(value: Any, name: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"The preparation's {name} is not a list of strings.")
    return list(value)


def _read_tokenizer(saved: Any) -> Tokenizer:
    if not isinstance(saved, dict) or str(saved.get("name")) not in _BUILT_IN:
        raise ValueError("The preparation names an unknown tokenizer. Upgrade galpi.")
    kind = _BUILT_IN[saved["name"]]
    settings = {name: value for name, value in saved.items() if name != "name"}
    # A string here would be taken for the path of a file to read.
    for name in ("user_words", "stopwords"):
        _strings(settings.get(name, []), name)
    if not isinstance(settings.get("synonyms", {}), dict):
        raise ValueError("The preparation's synonyms are not a mapping.")
    defaults = kind().settings()
    if unknown := settings.keys() - defaults.keys():
        raise ValueError(f"The preparation has unknown steps {sorted(unknown)}. Upgrade galpi.")
    off: dict[str, Any] = {step: False for step, on in defaults.items() if on is True}
    try:
        return kind(**off | settings)
    except TypeError as error:
        raise ValueError(f"The preparation's tokenizer cannot be read: {error}") from error
