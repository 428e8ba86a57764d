"""Run galpi beside tomotopy, beyond plain LDA training.

  python bench/compare_tomotopy.py hdp CORPUS     time per sweep, and to the same perplexity
  python bench/compare_tomotopy.py ctm CORPUS     likewise
  python bench/compare_tomotopy.py infer CORPUS   topic shares of new documents

CORPUS is as in compare_lda.py. Perplexity is by document completion; each tool does its own
inference.
"""

import argparse
import timeit
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import tomotopy

import galpi
from compare_lda import positive, prepare_heldout
from completion import perplexity_of_shares
from documents import load
from fits import measure
from galpi import _core
from galpi.models.fit import core_corpus

# CTM's first sweeps are LDA's, and are left out of its time per sweep.
CTM_WARM_SWEEPS = 70


def train_peer(model, training, args):
    for words in training:
        model.add_doc(words)
    model.train(0)
    return measure(lambda: model.train(args.sweeps, workers=args.threads)).seconds


def peer_shares(model, halves, threads):
    documents = [model.make_doc(shown) for shown, _ in halves]
    return np.array(model.infer(documents, workers=threads)[0])


def peer_topics(model):
    return np.array([model.get_topic_word_dist(topic) for topic in range(model.k)])


def own_perplexity(model, halves):
    shares = model.transform([shown for shown, _ in halves])
    return perplexity_of_shares(halves, model.topic_word_, model.vocabulary_, shares)


def race(peer, make, warm_sweeps, training, halves, args):
    seconds = train_peer(peer, training, args)
    live = [k for k in range(peer.k) if not hasattr(peer, "live_k") or peer.is_live_topic(k)]
    shares = peer_shares(peer, halves, args.threads)[:, live]
    target = perplexity_of_shares(halves, peer_topics(peer)[live], peer.used_vocabs, shares)
    print(f"tomotopy: {len(live)} topics, {seconds:.2f} s, perplexity {target:.1f}")

    corpus = galpi.Corpus.from_tokens(training)

    def fit(n_sweeps):
        model = make(len(live), n_sweeps=n_sweeps, n_jobs=args.threads, progress=False)
        return model, measure(partial(model.fit, corpus)).seconds

    start = fit(warm_sweeps)[1] if warm_sweeps else 0
    n_sweeps = max(args.sweeps, 100)
    model, whole = fit(warm_sweeps + n_sweeps)
    ratio = seconds / args.sweeps / ((whole - start) / n_sweeps)
    perplexity = own_perplexity(model, halves)
    print(f"galpi: {model.n_topics_} topics, {whole:.2f} s, perplexity {perplexity:.1f}")
    print(f"per sweep: {ratio:.1f} times as fast")
    for n_sweeps in (10, 20, 40, 80, 160, 320):
        model, own = fit(n_sweeps)
        if own_perplexity(model, halves) <= target:
            print(f"to theirs: {n_sweeps} sweeps, {own:.2f} s, {seconds / own:.1f} times sooner")
            return
    print("galpi did not reach that perplexity in 320 sweeps")


def compare_inference(training, halves, args):
    peer = tomotopy.LDAModel(k=args.topics, seed=1)
    train_peer(peer, training, args)
    topics, vocabulary, shown = peer_topics(peer), list(peer.used_vocabs), [it for it, _ in halves]
    model = galpi.LDA(args.topics, n_sweeps=args.sweeps, n_jobs=args.threads, progress=False)
    model.fit(galpi.Corpus.from_tokens(training)).transform(shown[:1])
    found = []
    theirs = measure(lambda: found.append(peer_shares(peer, halves, args.threads))).seconds
    ours = measure(lambda: model.transform(shown)).seconds
    print(f"documents/s: galpi {len(shown) / ours:,.0f}, tomotopy {len(shown) / theirs:,.0f}")
    print(f"ratio: {theirs / ours:.1f}")
    single = min(timeit.repeat(lambda: model.transform([shown[0][:20]]), number=100, repeat=5)) * 10
    print(f"one document of 20 words: {single:.3f} ms")

    # For accuracy, galpi infers from tomotopy's own topics and prior.
    frozen = _core.lda_predictor(
        {
            "word_topic": (topics.T * 1e9).astype(np.float32).ravel(),
            "eta": np.full(peer.k, _core.MIN_PRIOR),
            "alpha": np.array(peer.alpha, np.float64),
        }
    )
    preparation = type(model.preparation_)(vocabulary)
    shares, _ = frozen.infer(core_corpus(preparation.encode(shown), len(vocabulary)), False, 1)
    for name, inferred in (("galpi", shares.reshape(-1, peer.k)), ("tomotopy", found[0])):
        print(
            f"perplexity, {name}: {perplexity_of_shares(halves, topics, vocabulary, inferred):.1f}"
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=["hdp", "ctm", "infer"])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=positive, help="use the first so many")
    parser.add_argument("--scored", type=positive, help="score so many of the held-out documents")
    parser.add_argument("--topics", type=positive, default=48, help="HDP starts from these")
    parser.add_argument("--sweeps", type=positive, default=200)
    parser.add_argument("--threads", type=positive, default=2)
    args = parser.parse_args()
    warnings.filterwarnings("ignore", "The training result may differ even with fixed seed")
    training, halves = prepare_heldout(load(args.corpus)[: args.documents])
    halves = [half for half in halves if half.shown][: args.scored]
    if args.mode == "hdp":
        race(tomotopy.HDPModel(initial_k=args.topics, seed=1), galpi.HDP, 0, training, halves, args)
    elif args.mode == "ctm":
        race(
            tomotopy.CTModel(k=args.topics, seed=1),
            galpi.CTM,
            CTM_WARM_SWEEPS,
            training,
            halves,
            args,
        )
    else:
        compare_inference(training, halves, args)


if __name__ == "__main__":
    main()
