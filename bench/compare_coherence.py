"""Score one model's top words with galpi and its peers, and print values and times side by side.

  python bench/compare_coherence.py CORPUS --topics 48 --measures npmi

CORPUS is UTF-8 text or its .xz: a document per line, with spaces between tokens. Each tool starts
from its own corpus object, whose building is not timed. Every tool gets the same windows.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from time import perf_counter

import galpi
from documents import Documents, load

N_WORDS = 10
# Each measure's name in gensim and tomotopy, and its window. UMass takes whole documents.
MEASURES = {"npmi": ("c_npmi", 10), "umass": ("u_mass", 0), "c_v": ("c_v", 110)}

Topics = list[list[str]]
Scorer = Callable[[str, int], float]


def tomotopy_scorer(documents: Documents, topics: Topics) -> Scorer:
    import tomotopy

    corpus = tomotopy.utils.Corpus()
    for words in documents:
        corpus.add_doc(words)
    targets = sorted({word for topic in topics for word in topic})

    def score(measure: str, window: int) -> float:
        counted = tomotopy.coherence.Coherence(corpus, measure, window, targets, N_WORDS)
        return fmean(counted.get_score(words=topic) for topic in topics)

    return score


def gensim_scorer(documents: Documents, topics: Topics) -> Scorer:
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    shared = {"topics": topics, "texts": documents, "dictionary": Dictionary(documents)}

    def score(measure: str, window: int) -> float:
        model = CoherenceModel(**shared, coherence=measure, window_size=window or None, processes=1)
        return float(model.get_coherence())

    return score


PEERS = {"tomotopy": tomotopy_scorer, "gensim": gensim_scorer}


def timed(work: Callable[[], float]) -> tuple[float, float]:
    start = perf_counter()
    return work(), perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--topics", type=int, default=48)
    parser.add_argument("--measures", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--threads", type=int, default=1, help="galpi's; the peers count on one")
    args = parser.parse_args()

    documents = load(args.corpus)
    corpus = galpi.Corpus.from_tokens(documents)
    model = galpi.LDA(args.topics, n_sweeps=100).fit(corpus).set_params(n_jobs=args.threads)
    topics = [[word for word, _ in topic] for topic in model.top_words(N_WORDS)]
    peers = {name: PEERS[name](documents, topics) for name in args.peers}
    print(f"{corpus}, K = {args.topics}, threads = {args.threads}")
    print(f"{'measure':8}{'tool':10}{'value':>9}{'seconds':>10}{'time ratio':>12}")
    for measure in args.measures:
        runs = {"galpi": partial(galpi.coherence, model, corpus, measure, N_WORDS)}
        runs |= {name: partial(score, *MEASURES[measure]) for name, score in peers.items()}
        results = {name: timed(run) for name, run in runs.items()}
        for name, (value, seconds) in results.items():
            ratio = seconds / results["galpi"][1]
            print(f"{measure:8}{name:10}{value:9.4f}{seconds:10.3f}{ratio:12.1f}", flush=True)


if __name__ == "__main__":
    main()
