"""`galpi.read` with a client: the steps of `Corpus.from_texts`, over shards."""

# mypy: allow-untyped-calls

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from io import IOBase
from typing import Any

import numpy as np
import pandas as pd
from distributed import Client, as_completed
from tqdm.auto import tqdm

from galpi.cluster.files import read_shards
from galpi.cluster.remote import threads_here
from galpi.cluster.reprints import mark_reprints
from galpi.cluster.sharded import ShardedCorpus
from galpi.cluster.spreading import spread, spread_files
from galpi.corpus import Corpus, building
from galpi.corpus.building import Source
from galpi.corpus.choices import Steps
from galpi.corpus.tokenizing import Texts
from galpi.readers.articles import Articles
from galpi.readers.options import ReadOptions
from galpi.readers.paths import is_saved_by_galpi
from galpi.readers.table import Notes
from galpi.text.boilerplate.repeats import Edges, edges_of, learn_repeats
from galpi.text.cache import cache_folder
from galpi.text.korean import KoreanTokenizer
from galpi.text.preparation import Preparation, built_in
from galpi.text.terms import terms_from_tokens

_NOT_LISTS = (str, bytes, pd.DataFrame, pd.Series, Mapping, IOBase)


def read_on_workers(
    client: Client, source: Any, options: ReadOptions, steps: Steps, progress: bool
) -> ShardedCorpus:
    if not isinstance(client, Client) or client.asynchronous:
        raise TypeError(f"client must be a blocking distributed.Client, not {client!r}.")
    if isinstance(source, Iterable) and not isinstance(source, _NOT_LISTS):
        source = list(source)
    given = source if isinstance(source, list) else [source]
    if isinstance(source, Corpus):
        steps.check_none_for_saved(options, "This")
        corpus = spread(client, source)
    elif given and all(isinstance(it, str | os.PathLike) and is_saved_by_galpi(it) for it in given):
        steps.check_none_for_saved(options, given[0])
        corpus = spread_files(client, given)
    else:
        return _build(client, source, options, steps, progress)
    return corpus.prepared_as(steps.preparation) if steps.preparation else corpus


def _build(
    client: Client, source: Any, options: ReadOptions, steps: Steps, progress: bool
) -> ShardedCorpus:
    building.check_options(steps.preparation, steps.tokenizer, steps.min_df)
    plan = steps.preparation or replace(
        building.plan(steps.tokenizer, steps.boilerplate), choices=steps.choices(options)
    )
    is_training, notes = steps.preparation is None, Notes()
    articles, are_keywords = read_shards(client, source, options, steps, notes)
    if is_training and are_keywords:
        plan = replace(plan, keywords=steps.boilerplate)
    elif is_training and steps.boilerplate and steps.repeats and built_in(plan.tokenizer):
        plan = replace(plan, repeats=learn_repeats(articles.map(_edges, steps)))
    sources = articles.map(_tokenized, plan, steps)
    del articles  # so that the workers let go of each shard's as soon as it is tokenized
    finished = as_completed(sources.futures, loop=client.loop)
    shown = {"desc": "Analysing", "unit": " shards", "leave": False, "disable": not progress}
    for future in tqdm(finished, total=len(sources.futures), **shown):
        if future.status == "error":
            future.result()
    if steps.reprints:
        sources, original = mark_reprints(sources)
    else:
        original = np.arange(sum(sources.collect(_n_rows)))
    if is_training:
        plan = building.with_common_vocabulary(plan, sources, steps.min_df)
    return ShardedCorpus(sources.map(Corpus, plan), plan, original, notes.lines)


def _texts(articles: Articles, steps: Steps) -> tuple[Texts, pd.DataFrame]:
    return building.text_records(articles.texts, steps.titles_of(articles), articles.metadata)


def _edges(articles: Articles, steps: Steps) -> Edges:
    texts, _ = _texts(articles, steps)
    return edges_of(texts.bodies, texts.outlets)


def _tokenized(articles: Articles, plan: Preparation, steps: Steps) -> Source:
    if articles.are_keywords:
        terms = terms_from_tokens(articles.keywords, ordered=False)
        return building.new_source(terms, articles.metadata, False, min_df=steps.min_df)
    if isinstance(tokenizer := built_in(plan.tokenizer), KoreanTokenizer):
        plan = replace(plan, tokenizer=tokenizer.replace(n_jobs=threads_here(tokenizer.n_jobs)))
    (texts, table), folder = _texts(articles, steps), cache_folder(steps.cache)
    terms, tally = plan.tokenize(texts.whole, folder, training=steps.preparation is None)
    return building.new_source(
        terms, table, False, texts=texts.whole, tally=tally, min_df=steps.min_df, cache=folder
    )


def _n_rows(source: Source) -> int:
    return len(source.metadata)
