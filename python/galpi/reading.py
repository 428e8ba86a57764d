"""`galpi.read`: from files to a Corpus."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, overload

from galpi.corpus import Corpus
from galpi.corpus.choices import Steps, check_language, read_as_chosen
from galpi.readers.options import ArticleUnit, Column, ReadOptions
from galpi.readers.paths import is_saved_by_galpi
from galpi.readers.sources import Source
from galpi.text.cache import CacheChoice
from galpi.text.preparation import Preparation
from galpi.text.tokenizer import AnyTokenizer

if TYPE_CHECKING:
    from distributed import Client

    from galpi.cluster import ShardedCorpus


@overload
def read(source: Source, *, client: None = None, **options: Any) -> Corpus: ...
@overload
def read(source: Source | Corpus, *, client: "Client", **options: Any) -> "ShardedCorpus": ...
def read(  # type: ignore[misc]
    source: Any,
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
    titles: bool | None = None,
    reprints: bool = True,
    boilerplate: bool = True,
    repeats: bool = True,
    cache: CacheChoice = False,
    progress: bool = False,
    preparation: Preparation | None = None,
    client: "Client | None" = None,
) -> "Corpus | ShardedCorpus":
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
        titles: Analyse each title with its text: yes, unless `preparation` was made without.
        client: A Dask client. Its workers read and tokenize the files, and keep the corpus.
            `source` may then also be a Corpus, or several saved ones.

    The other arguments are those of `Corpus.from_texts`.
    """
    options = ReadOptions(
        text, keywords, title, date, id, press, date_format, sheet, header, article_per
    )
    steps = Steps(tokenizer, min_df, titles, reprints, boilerplate, repeats, cache, preparation)
    if client is not None:
        from galpi.cluster.loading import read_on_workers

        return read_on_workers(client, source, options, steps, progress)
    if isinstance(source, str | os.PathLike) and is_saved_by_galpi(source):
        steps.check_none_for_saved(options, source)
        corpus = Corpus.load(source)
        return corpus.prepared_as(preparation) if preparation else corpus

    articles = read_as_chosen(source, options, steps.earlier_choices)
    shared = {name: it for name, it in vars(steps).items() if name != "titles"}
    if articles.are_keywords:
        corpus = Corpus.from_keywords(articles.keywords, articles.metadata, **shared)
    else:
        check_language(articles.texts, steps)
        heads = steps.titles_of(articles)
        corpus = Corpus.from_texts(
            articles.texts, articles.metadata, titles=heads, progress=progress, **shared
        )
    if preparation is None:
        corpus.preparation = replace(corpus.preparation, choices=steps.choices(options))
    corpus.metadata.attrs["notes"] = tuple(articles.notes)
    return corpus
