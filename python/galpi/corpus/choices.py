"""What a user chooses when articles are read. New articles are then read in the same way."""

import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from galpi.readers.articles import Articles, read_articles
from galpi.readers.options import ReadOptions
from galpi.readers.sources import Source
from galpi.text.cache import CacheChoice
from galpi.text.korean import KoreanTokenizer
from galpi.text.preparation import Preparation
from galpi.text.tokenizer import AnyTokenizer

logger = logging.getLogger("galpi")

_ROLES = ("text", "keywords", "title")  # the columns that the words come from


@dataclass(frozen=True)
class Steps:
    """The arguments of `galpi.read` that lead from articles to words."""

    tokenizer: AnyTokenizer | None
    min_df: int | None
    titles: bool | None
    reprints: bool
    boilerplate: bool
    repeats: bool
    cache: CacheChoice
    preparation: Preparation | None

    @property
    def earlier_choices(self) -> Mapping[str, Any]:
        return self.preparation.choices if self.preparation else {}

    @property
    def uses_titles(self) -> bool:
        return bool(
            self.earlier_choices.get("titles", True) if self.titles is None else self.titles
        )

    def titles_of(self, articles: Articles) -> list[str] | None:
        return articles.titles if self.uses_titles and any(articles.titles) else None

    def choices(self, options: ReadOptions) -> dict[str, Any]:
        """For `Preparation.choices`. A column's position means nothing in another file."""
        given = {role: options.columns[role] for role in _ROLES}
        if options.text is not None:
            given["keywords"] = False
        choices = {
            role: column
            for role, column in given.items()
            if column is False or (isinstance(column, str) and not column.isdecimal())
        }
        return choices if self.uses_titles else choices | {"titles": False}

    def check_none_for_saved(self, options: ReadOptions, name: object) -> None:
        are_on = self.titles is not False and self.reprints and self.boilerplate and self.repeats
        if options != ReadOptions() or self.tokenizer or self.min_df is not None or not are_on:
            raise ValueError(
                f"{name} is a saved corpus, whose columns and terms are settled. Leave out the "
                "options for them, or read the articles again."
            )


def read_as_chosen(source: Source, options: ReadOptions, earlier: Mapping[str, Any]) -> Articles:
    """Where `options` leave a column open, use the earlier choice if the files have it."""
    has_body = options.text is not None or options.keywords is not None
    recalled = {
        role: earlier[role]
        for role in (("title",) if has_body else _ROLES)
        if role in earlier and options.columns[role] is None
    }
    while names := [role for role, column in recalled.items() if column is not False]:
        with suppress(ValueError):  # any other fault comes up again below
            return read_articles(source, replace(options, **recalled))
        del recalled[names[-1]]
    return read_articles(source, replace(options, **recalled))


def with_groups(preparation: Preparation, unit: str | int, stride: int | None) -> Preparation:
    choices = {name: it for name, it in preparation.choices.items() if name != "stride"}
    choices["group"] = unit if isinstance(unit, str) else int(unit)
    if stride is not None:
        choices["stride"] = int(stride)
    return replace(preparation, choices=choices)


def sample_of(texts: list[str]) -> list[str]:
    return [text[:500] for text in texts[:: len(texts) // 100 + 1]]


def check_language(texts: list[str], steps: Steps) -> None:
    tokenizer = steps.preparation.tokenizer if steps.preparation else steps.tokenizer
    sample = "".join(sample_of(texts))
    is_korean = tokenizer is None or isinstance(tokenizer, KoreanTokenizer)
    if is_korean and sample.strip() and not re.search("[가-힣\u1100-\u11ff]", sample):
        logger.warning(
            "The texts seem to hold no Hangul, and are analysed as Korean. For English, set "
            "--language english (tokenizer=galpi.PlainTokenizer() in Python)."
        )
