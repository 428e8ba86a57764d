"""Time reading and preparing a file of articles beside Kiwi alone.

    python bench/prepare_text.py articles.jsonl.xz [--limit N] [--runs kiwi default reuse]

The file is JSON Lines with `text`, and perhaps `title` and `press`. Each run is a new process, so
it pays for its imports and for starting Kiwi.
"""

import argparse
import multiprocessing
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def read(path, limit):
    import pandas as pd

    return pd.read_json(path, lines=True, dtype=False, convert_dates=False, nrows=limit)


def kiwi_nouns(table):
    """The usual recipe."""
    from kiwipiepy import Kiwi

    texts = table["title"] + "\n\n" + table["text"] if "title" in table else table["text"]
    return [
        [token.form for token in tokens if token.tag in ("NNG", "NNP")]
        for tokens in Kiwi().tokenize(iter(texts.tolist()))
    ]


def kiwi_alone(path, limit):
    """Without the time to read the file."""
    table = read(path, limit)
    start = time.perf_counter()
    kiwi_nouns(table)
    return time.perf_counter() - start


def prepare(path, limit, cache, reuse):
    """Return the seconds taken, and each article's terms before min_df."""
    start = time.perf_counter()
    import galpi

    table = read(path, limit)
    options = {
        "titles": table.get("title"),
        "tokenizer": galpi.KoreanTokenizer(reuse=reuse),
        "cache": cache,
    }
    texts = table.pop("text")
    galpi.Corpus.from_texts(texts, table, **options)
    seconds = time.perf_counter() - start
    corpus = galpi.Corpus.from_texts(texts, table, min_df=1, reprints=False, **options)
    return seconds, [Counter(corpus.tokens(row)) for row in range(len(corpus))]


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def f1(expected, found):
    shared = sum((one & other).total() for one, other in zip(expected, found, strict=True))
    return 2 * shared / sum(terms.total() for terms in (*expected, *found))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--limit", type=int, help="use the first so many articles")
    runs = ["kiwi", "default", "reuse"]
    parser.add_argument("--runs", nargs="+", choices=runs, default=runs)
    arguments = parser.parse_args()
    source = arguments.file, arguments.limit

    kiwi = terms = None

    def report(name, seconds, note=""):
        ratio = f"{seconds / kiwi:5.2f} x Kiwi alone" if kiwi else ""
        print(f"{name:<20}{seconds:7.1f} s  {ratio}  {note}", flush=True)

    if "kiwi" in arguments.runs:
        kiwi = in_new_process(kiwi_alone, *source)
        report("Kiwi alone", kiwi)
    if "default" in arguments.runs:
        with tempfile.TemporaryDirectory() as cache:
            first, terms = in_new_process(prepare, *source, cache, False)
            report("galpi, first run", first)
            second, _ = in_new_process(prepare, *source, cache, False)
            report("galpi, second run", second, f"{second / first:.1%} of the first")
    if "reuse" in arguments.runs:
        with tempfile.TemporaryDirectory() as cache:
            seconds, reused = in_new_process(prepare, *source, cache, True)
            report(
                "galpi, reuse=True", seconds, f"term F1 {f1(terms, reused):.4f}" if terms else ""
            )


if __name__ == "__main__":
    main()
