"""Spreading a corpus that is already tokenized over the workers."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
from distributed import Client
from numpy.typing import NDArray

from galpi.cluster.files import shard_bounds
from galpi.cluster.remote import RemoteParts
from galpi.cluster.sharded import ShardedCorpus
from galpi.corpus import Corpus
from galpi.corpus.building import Source, with_common_vocabulary
from galpi.corpus.joining import cut_source
from galpi.corpus.saving import load_corpus
from galpi.text.preparation import Preparation
from galpi.text.terms import offsets

_Loaded = tuple[Source, Preparation]


def spread(client: Client, corpus: Corpus) -> ShardedCorpus:
    """The scheduler keeps a copy of the shards, with which it replaces a lost worker's."""
    source, bounds = corpus._current(), shard_bounds(len(corpus))
    parts = [(cut_source(source, first, end),) for first, end in bounds]
    sources = RemoteParts.made(client, replace, parts, [end - first for first, end in bounds])
    shards = sources.map(Corpus, corpus.preparation)
    notes = corpus.metadata.attrs.get("notes", ())
    return ShardedCorpus(shards, corpus.preparation, corpus.original, notes)


def spread_files(client: Client, given: Sequence[str | PathLike[str]]) -> ShardedCorpus:
    """One file keeps its vocabulary. Several get a common one, and keep their own reprints."""
    paths = [Path(path).expanduser().absolute() for path in given]
    sizes = [path.stat().st_size for path in paths]
    files = RemoteParts.made(client, load_corpus, [(path, None) for path in paths], sizes)
    plans, min_dfs, originals, grouped = zip(*files.collect(_contents, len(paths) > 1), strict=True)
    settings = [
        (replace(it, repeats=frozenset()).to_json(), n)
        for it, n in zip(plans, min_dfs, strict=True)
    ]
    for path, own, has_groups in zip(paths, settings, grouped, strict=True):
        if own != settings[0]:
            raise ValueError(
                f"{paths[0]} and {path} were made with different options for their terms, and "
                "cannot be joined. Tokenize them alike."
            )
        if has_groups and len(paths) > 1:
            raise ValueError(f"{path} holds groups, and only corpora of articles can be joined.")
    cuts = [
        (file, *bounds)
        for file, original in zip(files.futures, originals, strict=True)
        for bounds in shard_bounds(len(original))
    ]
    sources = RemoteParts.made(client, _cut, cuts, [end - first for _, first, end in cuts])
    del files, cuts  # so that the workers let go of each file once it is cut
    plan = plans[0]
    if len(paths) > 1:
        plan = replace(plan, repeats=frozenset().union(*(own.repeats for own in plans)))
        plan = with_common_vocabulary(plan, sources, min_dfs[0])
    starts = offsets([len(original) for original in originals])
    original = np.concatenate([own + start for own, start in zip(originals, starts, strict=False)])
    return ShardedCorpus(sources.map(Corpus, plan), plan, original)


def _contents(
    loaded: _Loaded, is_one_of_several: bool
) -> tuple[Preparation, int | None, NDArray[np.intp], bool]:
    source, preparation = loaded
    if is_one_of_several:
        preparation = replace(preparation, vocabulary=[])
    return preparation, source.min_df, source.original, source.families is not None


def _cut(loaded: _Loaded, first: int, end: int) -> Source:
    return cut_source(loaded[0], first, end)
