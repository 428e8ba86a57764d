"""Measure how galpi's time and memory scale.

  python bench/scaling.py threads CORPUS   every model on 1 thread and 2, and with a core taken
  python bench/scaling.py size CORPUS      every step on N and 10 N articles drawn from a model

CORPUS is a saved Corpus, or any file that galpi.read takes.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import galpi
from compare_lda import positive
from fits import measure
from galpi.models import MODELS
from galpi.models.fit import core_corpus
from galpi.models.training import training_tokens

# Past every model's warm start.
WARM_SWEEPS = 70


@contextmanager
def one_core_taken():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
        try:
            yield
        finally:
            rival.kill()


def compare_threads(corpus, args):
    print(f"{os.cpu_count()} cores; M tokens/s, the median of {args.repeats} turns")
    tokens = training_tokens(corpus)
    core = core_corpus(tokens, len(corpus.vocabulary))
    for name in args.models:
        chains = [MODELS[name](args.topics, n_jobs=n)._start_chain(core, {}) for n in (1, 2)]
        chains[1].train(WARM_SWEEPS)
        chains[0].restore(chains[1].state())

        def rates(chains=chains):
            turns = [
                [measure(partial(chain.train, args.sweeps)).seconds for chain in chains]
                for _ in range(args.repeats)
            ]
            return len(tokens.words) * args.sweeps / np.median(turns, axis=0) / 1e6

        one, two = rates()
        with one_core_taken():
            crowded_one, crowded_two = rates()
        print(
            f"{name:<7} one thread {one:6.1f}, two {two:6.1f}, ratio {two / one:.2f}; "
            f"with a core taken {crowded_two / crowded_one:.2f}",
            flush=True,
        )


def write_articles(model, n, path):
    drawn = model.sample(n)
    random = np.random.default_rng(0)
    pd.DataFrame(
        {
            "text": [" ".join(drawn.tokens(row)) for row in range(n)],
            "date": np.datetime64("2024-01-01") + random.integers(0, 730, n),
            "press": [f"신문{number}" for number in random.integers(0, 20, n)],
        }
    ).to_csv(path, index=False)


def time_steps(path, args):
    """Each step's cost. The plain tokenizer stands in for Kiwi, whose time is linear and large."""
    costs, results = {}, {}

    def step(name, work):
        costs[name] = measure(lambda: results.update({name: work()}))
        return results[name]

    corpus = step(
        "read", lambda: galpi.read(path, tokenizer=galpi.PlainTokenizer(), progress=False)
    )
    model = step(
        "fit", lambda: galpi.LDA(args.topics, n_sweeps=args.sweeps, progress=False).fit(corpus)
    )
    step("transform", lambda: model.transform(corpus))
    step("coherence", lambda: galpi.coherence(model, corpus))
    step("trends", lambda: galpi.trends(model, corpus))
    step("compare", lambda: galpi.compare(model, corpus))
    step("save", lambda: model.save(path.with_suffix(".galpi")))
    step("report", lambda: galpi.report(model, corpus, path.with_suffix(".html"), n_seeds=0))
    return costs, len(corpus.arrays.words)


def compare_sizes(corpus, args):
    model = galpi.LDA(args.topics, n_sweeps=100, progress=False).fit(corpus)
    with tempfile.TemporaryDirectory() as folder:
        path, runs = Path(folder, "articles.csv"), []
        for n in (300, args.documents, 10 * args.documents):  # the first pays for the imports
            write_articles(model, n, path)
            runs.append(time_steps(path, args))
    (small, _), (large, n_tokens) = runs[1:]
    for name in small:
        a, b = small[name], large[name]
        print(
            f"{name:<10} {a.seconds:6.2f} s -> {b.seconds:6.2f} s "
            f"({b.seconds / a.seconds:4.1f} times), "
            f"{a.megabytes:5.0f} MB -> {b.megabytes:5.0f} MB"
        )
    print(f"fit: {large['fit'].megabytes * 1e6 / n_tokens:.1f} bytes a token, with its tables")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=["threads", "size"])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--topics", type=positive, default=48)
    parser.add_argument("--sweeps", type=positive, default=10)
    parser.add_argument("--repeats", type=positive, default=5)
    parser.add_argument("--documents", type=positive, default=20_000, help="N")
    args = parser.parse_args()
    (compare_threads if args.mode == "threads" else compare_sizes)(galpi.read(args.corpus), args)


if __name__ == "__main__":
    main()
