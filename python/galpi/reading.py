"""`galpi.read`: from files to a Corpus."""

import logging
import os
import re
from pathlib import Path
from typing import Any

from galpi.corpus import Corpus
from galpi.readers.articles import read_articles
from galpi.readers.options import ArticleUnit, Column, ReadOptions
from galpi.readers.paths import is_saved_by_galpi
from galpi.readers.sources import Source
from galpi.text.cache import CacheChoice
from galpi.text.korean import KoreanTokenizer
from galpi.text.preparation import Preparation
from galpi.text.tokenizer import AnyTokenizer

logger = logging.getLogger("galpi")


def read(
    source: Source,
    *,
    text: Column = None,
    keywords: Column = None,
    title: Column = None,
    date: Column = None,
    id: Column = None,
    press: Column = None,
    date_format: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    article_per: ArticleUnit | None = None,
    tokenizer: AnyTokenizer | None = None,
    min_df: int | None = None,
    titles: bool = True,
    reprints: bool = True,
    boilerplate: bool = True,
    repeats: bool = True,
    cache: CacheChoice = False,
    progress: bool = False,
    preparation: Preparation | None = None,
) -> Corpus:
    """Read articles into a corpus with a row per record.

    What was chosen, skipped or repaired goes to the `galpi` logger, and is kept in
    `corpus.metadata.attrs["notes"]`.

    Args:
        source: A local file or folder, a DataFrame, a list of either kind, or a saved corpus.
        text, title, date, id, press: A column's name, or its position from 1. Each is found if
            left out; False says that there is none.
        keywords: A column of comma-separated terms to use in place of a text, as in BigKinds.
        date_format: A `strptime` pattern for dates that are ambiguous without one.
        sheet: The sheet of a workbook.
        header: Whether a table has a row of column names.
        article_per: What one article is in a text file: a "line", a "block" of lines between
            blank ones, or the "file".
        titles: Analyse each title with its text.

    The other arguments are those of `Corpus.from_texts`.
    """
    options = ReadOptions(
        text, keywords, title, date, id, press, date_format, sheet, header, article_per
    )
    if isinstance(source, str | os.PathLike) and is_saved_by_galpi(source):
        has_steps_off = not (titles and reprints and boilerplate and repeats)
        if options != ReadOptions() or tokenizer or min_df is not None or has_steps_off:
            raise ValueError(
                f"{source} is a saved corpus, whose columns and terms are settled. Leave out the "
                "options for them, or read the articles again."
            )
        corpus = Corpus.load(Path(source).expanduser())
        return corpus.prepared_as(preparation) if preparation else corpus

    articles = read_articles(source, options)
    steps: dict[str, Any] = {
        "tokenizer": tokenizer,
        "min_df": min_df,
        "reprints": reprints,
        "boilerplate": boilerplate,
        "repeats": repeats,
        "cache": cache,
        "progress": progress,
        "preparation": preparation,
    }
    if articles.are_keywords:
        corpus = Corpus.from_keywords(articles.keywords, articles.metadata, **steps)
    else:
        _check_language(articles.texts, preparation.tokenizer if preparation else tokenizer)
        heads = articles.titles if titles and any(articles.titles) else None
        corpus = Corpus.from_texts(articles.texts, articles.metadata, titles=heads, **steps)
    corpus.metadata.attrs["notes"] = tuple(articles.notes)
    return corpus


def _check_language(texts: list[str], tokenizer: AnyTokenizer | None) -> None:
    sample = "".join(text[:500] for text in texts[:: len(texts) // 100 + 1])
    is_korean = tokenizer is None or isinstance(tokenizer, KoreanTokenizer)
    if is_korean and sample.strip() and not re.search("[가-힣\u1100-\u11ff]", sample):
        logger.warning(
            "The texts seem to hold no Hangul, and are analysed as Korean. For English, set "
            "--language english (tokenizer=galpi.PlainTokenizer() in Python)."
        )
