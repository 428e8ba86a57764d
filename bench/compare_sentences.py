"""Time Sentence-LDA and MG-LDA beside tomotopy's plain LDA, on one corpus with sentences.

  python bench/compare_sentences.py CORPUS

CORPUS is a saved .corpus, or a file of articles that galpi.read takes. "sweeps" is the speed of a
galpi model's own sweeps, those after the warm start; "whole fit" also has its set-up, the warm
start and the estimate. Each ratio is against tomotopy's training. Figures are medians over seeds.
"""

import argparse
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np

import galpi
from fits import Fixed, Job
from galpi.models.base import TopicModel
from galpi.models.fit import core_corpus
from galpi.models.training import training_tokens
from peers import fit_tomotopy

WARM_SWEEPS = {galpi.SentenceLDA: 50, galpi.MGLDA: 0}


def time_sweeps(model: TopicModel, corpus: galpi.Corpus, n_warm: int, n_sweeps: int) -> float:
    chain = model._start_chain(core_corpus(training_tokens(corpus), len(corpus.vocabulary)), {})
    chain.train(n_warm)
    start = time.perf_counter()
    chain.train(n_sweeps)
    return time.perf_counter() - start


def time_fit(model: TopicModel, corpus: galpi.Corpus) -> float:
    start = time.perf_counter()
    model.fit(corpus)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--topics", type=int, default=48)
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    args = parser.parse_args()
    corpus = galpi.read(args.corpus)
    documents = [corpus.tokens(int(row)) for row in np.flatnonzero(corpus.trained)]
    n_tokens = sum(map(len, documents))
    fixed = Fixed(args.sweeps, alpha=0.1, eta=0.01)
    print(f"{len(documents):,} documents, {n_tokens:,} tokens, K = {args.topics}, {fixed}")

    seconds = defaultdict(list)
    # Tools alternate, so that a busy spell on the machine does not fall on just one.
    for seed, threads in product(args.seeds, args.threads):
        peer = fit_tomotopy(documents, Job(args.topics, threads, seed, fixed))
        seconds[threads, "tomotopy LDA"].append(peer.cost.seconds)
        for make, n_warm in WARM_SWEEPS.items():
            model = make(args.topics, alpha=fixed.alpha, eta=fixed.eta, learn_priors=False)
            model.set_params(n_sweeps=args.sweeps, random_state=seed, n_jobs=threads)
            sweeping = time_sweeps(model, corpus, n_warm, args.sweeps)
            seconds[threads, f"{make.__name__}, sweeps"].append(sweeping)
            seconds[threads, f"{make.__name__}, whole fit"].append(time_fit(model, corpus))

    print("\n| Threads | Model | Million tokens/s | Times tomotopy |\n|---|---|---|---|")
    for (threads, name), times in seconds.items():
        speed = n_tokens * args.sweeps / median(times) / 1e6
        ratio = median(seconds[threads, "tomotopy LDA"]) / median(times)
        print(f"| {threads} | {name} | {speed:.1f} | {ratio:.2f} |")


if __name__ == "__main__":
    main()
