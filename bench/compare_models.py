"""Compare galpi's models on real text, and on the same text with each sentence's words shuffled.

  python bench/compare_models.py CORPUS... --results results.jsonl

A CORPUS is a file of articles, which is tokenized both as nouns and as all morphemes, or a saved
.corpus, which is used as it is. Each finished fit is appended to the results file; a later run with
the same settings skips it. The table is printed at the end, as Markdown.

Perplexity: of held-out documents; lower is better. Compare it within one corpus only.
Shuffled: the same when training and held-out text both have their sentences' words shuffled.
NPMI: of each topic's top ten words, in the training text as written.
NMI: between a document's largest topic (a global one, in MG-LDA) and its `category` column.
Figures are means over the seeds, with half their range after the perplexity.
"""

import argparse
import copy
import json
import math
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

import galpi
from galpi import Corpus
from galpi.models import MODELS
from galpi.models.base import TopicModel

BASELINE = "one-topic-bigram"
ORDERS = ("written", "shuffled")
SETTINGS = ("topics", "sweeps", "documents", "heldout_documents", "threads")
Cell = dict[str, Any]


def variants(paths: list[Path]) -> Iterator[tuple[str, Path, str | None]]:
    """A name, a file, and the terms to keep from it; None for a saved corpus."""
    for path in paths:
        if path.suffix == ".corpus":
            yield path.stem, path, None
        else:
            yield from ((f"{path.name}, {keep}", path, keep) for keep in ("nouns", "all"))


def prepare(path: Path, keep: Any, args: argparse.Namespace) -> tuple[Corpus, Corpus]:
    """Every model and seed gets this one sample and split."""
    if keep is None:
        corpus = Corpus.load(path)
    else:
        corpus = galpi.read(path, tokenizer=galpi.KoreanTokenizer(keep=keep), cache=True)
    n_usable = int(corpus.trained.sum())
    if args.documents is not None and args.documents < n_usable:
        corpus, _ = corpus.split(1 - args.documents / n_usable)
        n_usable = args.documents
    return corpus.split(min(0.1, (args.heldout_documents or math.inf) / n_usable))


def shuffle_sentences(corpus: Corpus) -> Corpus:
    """Links stay where they were, so that as many words follow another as before."""
    arrays, shuffled = corpus.arrays, copy.copy(corpus)
    sizes = np.diff(arrays.sentence_starts)
    sentence = np.repeat(np.arange(len(sizes)), sizes)
    order = np.lexsort((np.random.default_rng(0).random(len(sentence)), sentence))
    shuffled.arrays = replace(arrays, words=arrays.words[order])
    return shuffled


def agreement(model: TopicModel, corpus: Corpus) -> float | None:
    if "category" not in corpus.metadata:
        return None
    labelled = corpus.trained & corpus.metadata["category"].notna().to_numpy()
    categories = corpus.metadata["category"][labelled]
    if categories.nunique() < 2:
        return None
    shares = model.doc_topic_[labelled]
    if isinstance(model, galpi.MGLDA):
        shares = shares[:, : model.n_topics]
    return float(normalized_mutual_info_score(categories, shares.argmax(axis=1)))


def run_cell(cell: Cell, training: Corpus, heldout: Corpus) -> Cell:
    is_baseline = cell["model"] == BASELINE
    model = galpi.BigramTopicModel(1) if is_baseline else MODELS[cell["model"]](cell["topics"])
    model.set_params(
        n_sweeps=cell["sweeps"], random_state=cell["seed"], n_jobs=cell["threads"], progress=False
    )
    seen = training
    if cell["order"] == "shuffled":
        seen, heldout = shuffle_sentences(training), shuffle_sentences(heldout)
    cpu_start, start = time.process_time(), time.perf_counter()
    model.fit(seen)
    seconds = time.perf_counter() - start
    return {
        "n_topics": len(model.shown_topics_),
        "n_sweeps": model.n_sweeps_,
        "seconds": seconds,
        "perplexity": galpi.perplexity(model, heldout),
        "npmi": None if is_baseline else galpi.coherence(model, training, measure="npmi"),
        "nmi": None if is_baseline else agreement(model, training),
        "cpu_seconds": time.process_time() - cpu_start,  # with the scoring
    }


def run_missing(args: argparse.Namespace) -> list[Cell]:
    """The cells that were asked for, each with its scores."""
    args.results.touch()
    # What follows the last line break is at most a line that was cut short.
    saved = args.results.read_bytes().rpartition(b"\n")[0].splitlines()
    done = [json.loads(line) for line in saved]
    settings, results = {name: getattr(args, name) for name in SETTINGS}, []
    with args.results.open("ab", buffering=0) as file:
        file.truncate(sum(len(line) + 1 for line in saved))
        for name, path, keep in variants(args.corpora):
            split = cache(partial(prepare, path, keep, args))
            for seed, model, order in product(args.seeds, args.models, args.orders):
                cell = {"corpus": name, "model": model, "order": order, "seed": seed} | settings
                result = next((old for old in done if cell.items() <= old.items()), None)
                if result is None:
                    result = cell | run_cell(cell, *split())
                    file.write(json.dumps(result).encode() + b"\n")
                    cost = f"{result['cpu_seconds']:.1f} CPU seconds"
                    print(f"{name}: {model}, {order}, seed {seed}: {cost}", file=sys.stderr)
                results.append(result)
    return results


def mean_of(values: "pd.Series[Any]", digits: int, spread: bool = False) -> str:
    if values.isna().all():
        return ""
    text = f"{values.mean():,.{digits}f}"
    return f"{text} ± {(values.max() - values.min()) / 2:,.{digits}f}" if spread else text


def print_table(results: list[Cell]) -> None:
    print("| Corpus | Model | Topics | Sweeps | Perplexity | Shuffled | NPMI | NMI | CPU s |")
    print("|---" * 9 + "|")
    for names, cells in pd.DataFrame(results).groupby(["corpus", "model"], sort=False):
        written, shuffled = (cells[cells["order"] == order] for order in ORDERS)
        figures = [
            *(mean_of(written[column], 0) for column in ("n_topics", "n_sweeps")),
            *(mean_of(part["perplexity"], 0, spread=True) for part in (written, shuffled)),
            *(mean_of(written[column], 3) for column in ("npmi", "nmi")),
            mean_of(written["cpu_seconds"], 1),
        ]
        print("| " + " | ".join([*map(str, names), *figures]) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    models = [*MODELS, BASELINE]
    parser.add_argument("corpora", metavar="CORPUS", type=Path, nargs="+")
    parser.add_argument("--results", type=Path, required=True, help="a JSON Lines file")
    parser.add_argument("--models", nargs="+", choices=models, default=models)
    parser.add_argument("--orders", nargs="+", choices=ORDERS, default=ORDERS)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--topics", type=int, default=48, help="HDP starts from this many")
    parser.add_argument("--sweeps", type=int, help="by default, until converged")
    parser.add_argument("--documents", type=int, help="use a sample, the held-out ones included")
    parser.add_argument("--heldout-documents", type=int, help="hold out fewer than a tenth")
    parser.add_argument("--threads", type=int, help="by default, every core")
    print_table(run_missing(parser.parse_args()))


if __name__ == "__main__":
    main()
