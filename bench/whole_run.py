"""Time the whole job, from a file of articles to a saved model, with a cold cache.

    python bench/whole_run.py articles.jsonl.xz [--limit N] [--runs peer default reuse]

The file is JSON Lines with `text`, and perhaps `title`. The peer is Kiwi followed by 1,000 sweeps
of tomotopy; galpi keeps its defaults. Each run is a new process, and uses every core.
"""

import argparse
import tempfile
import time
from pathlib import Path

from prepare_text import in_new_process, kiwi_nouns, read


def run_peer(path, limit, n_topics, folder):
    start = time.perf_counter()
    documents = kiwi_nouns(read(path, limit))
    prepared = time.perf_counter()
    import tomotopy

    model = tomotopy.LDAModel(k=n_topics, min_df=5, seed=1)
    for words in documents:
        model.add_doc(words)
    model.train(1000)
    model.save(str(Path(folder, "model.bin")))
    return prepared - start, time.perf_counter() - prepared


def run_galpi(path, limit, n_topics, folder, reuse):
    start = time.perf_counter()
    import galpi

    tokenizer = galpi.KoreanTokenizer(reuse=reuse)
    corpus = galpi.read(read(path, limit) if limit else path, tokenizer=tokenizer, cache=folder)
    prepared = time.perf_counter()
    galpi.LDA(n_topics).fit(corpus).save(Path(folder, "model.galpi"))
    return prepared - start, time.perf_counter() - prepared


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--limit", type=int, help="use the first so many articles")
    parser.add_argument("--topics", type=int, default=48)
    runs = ["peer", "default", "reuse"]
    parser.add_argument("--runs", nargs="+", choices=runs, default=runs)
    args = parser.parse_args()
    first = None
    for run in args.runs:
        with tempfile.TemporaryDirectory() as folder:
            job = args.file, args.limit, args.topics, folder
            if run == "peer":
                text, training = in_new_process(run_peer, *job)
            else:
                text, training = in_new_process(run_galpi, *job, run == "reuse")
        first = first or text + training
        print(
            f"{run:<8} text {text:6.1f} s, training and saving {training:6.1f} s, "
            f"{first / (text + training):.2f} times as fast as {args.runs[0]}",
            flush=True,
        )


if __name__ == "__main__":
    main()
