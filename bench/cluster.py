"""Training on a local cluster beside local threads: speed, traffic and workers' memory.

python bench/cluster.py CORPUS --workers 1 2 3

CORPUS is a saved corpus, which is repeated. Its texts and the terms outside its vocabulary are left
out, so that memory is the tokens'.
"""

import argparse
import ctypes
import gc
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
from distributed import Client, LocalCluster

import galpi
from galpi.models.training import training_set
from galpi.text.terms import Terms


def resident_megabytes():
    import galpi.cluster.loading  # noqa: F401 (so that imports count as a worker's start)

    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return round(psutil.Process().memory_info().rss / 1e6)


def timed_sweeps(chain, warm, n_sweeps):
    chain.train(warm)
    began = time.perf_counter()
    chain.train(n_sweeps)
    return (time.perf_counter() - began) / n_sweeps


def on_cluster(paths, n_workers, options):
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    loopback["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=n_workers, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):
        idle, own = client.run(resident_megabytes), resident_megabytes()
        corpus = galpi.read(paths, client=client)
        with training_set(galpi.LDA(options.topics), corpus).open_chain({}) as chain:
            chain.train(options.warm)
            before = chain.bytes_sent()
            seconds = timed_sweeps(chain, 0, options.sweeps)
            sent = (chain.bytes_sent() - before) / options.sweeps
            held = [size - idle[name] for name, size in client.run(resident_megabytes).items()]
            print(
                f"{n_workers} workers: {seconds:.3f} s and {sent / 1e6:.1f} MB a sweep; MB above "
                f"idle: workers {held}, client {resident_megabytes() - own}; {corpus}",
                flush=True,
            )
            likelihood = chain.log_likelihood()
        whole = corpus.collect() if n_workers == options.beside else None
    if whole:
        with training_set(galpi.LDA(options.topics, n_jobs=n_workers), whole).open_chain(
            {}
        ) as chain:
            local = timed_sweeps(chain, options.warm, options.sweeps)
            np.testing.assert_equal(chain.log_likelihood(), likelihood)
        print(f"{n_workers} threads: {local:.3f} s a sweep; workers reach {local / seconds:.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--beside", type=int, default=2, help="also time this many threads")
    for name, default in {"times": 10, "topics": 48, "warm": 20, "sweeps": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(number)) for number in range(options.times)]
        corpus = galpi.Corpus.load(options.corpus)
        terms = Terms([(word,) for word in corpus.vocabulary], corpus.arrays, corpus.sentence_spans)
        source = replace(corpus._source, terms=terms, texts=None, min_df=1)
        galpi.Corpus(source, corpus.preparation).save(paths[0])
        del corpus, source, terms
        for path in paths[1:]:
            os.link(paths[0], path)
        for n_workers in options.workers:
            on_cluster(paths, n_workers, options)


if __name__ == "__main__":
    main()
