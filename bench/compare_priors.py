"""Compare HDP and CTM with LDA, on a held-out tenth of a corpus.

  python bench/compare_priors.py hdp CORPUS   untuned HDP, and LDA over a range of K
  python bench/compare_priors.py ctm CORPUS   CTM and LDA, also from a few words of each document

CORPUS is a saved Corpus, or any file that galpi.read takes. Every model keeps its defaults.
"""

import argparse
from pathlib import Path

import galpi
from compare_lda import positive
from completion import Halves, halve, perplexity_of_shares

FEW_WORDS = (2, 5, 10, 20)


def completion(model, halves, n_shown=None):
    """The scored half stays the same, however few words are shown."""
    shares = model.transform([shown[:n_shown] for shown, _ in halves])
    return perplexity_of_shares(halves, model.topic_word_, model.vocabulary_, shares)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=["hdp", "ctm"])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--topics", nargs="+", type=positive)
    parser.add_argument("--english", action="store_true")
    parser.add_argument("--scored", type=positive, help="score so many of the held-out documents")
    parser.add_argument("--threads", type=positive)
    args = parser.parse_args()
    options = {"tokenizer": galpi.PlainTokenizer()} if args.english else {}
    train, held = galpi.read(args.corpus, **options).split(0.1)
    documents = [held.tokens(row) for row in range(len(held)) if held.trained[row]][: args.scored]
    halves: list[Halves] = halve(documents, set(train.vocabulary))

    if args.mode == "hdp":
        models = [galpi.HDP(), *map(galpi.LDA, args.topics or (10, 20, 40, 80, 120))]
    else:
        models = [kind(k) for k in args.topics or (48, 100) for kind in (galpi.LDA, galpi.CTM)]
    for model in models:
        model.set_params(n_jobs=args.threads, progress=False).fit(train)
        line = (
            f"{model.kind}: {model.n_topics_} topics ({len(model.shown_topics_)} shown), "
            f"{model.n_sweeps_} sweeps, perplexity {galpi.perplexity(model, documents):.1f}, "
            f"by completion {completion(model, halves):.1f}"
        )
        if args.mode == "ctm":
            line += "".join(
                f", from {n} words {completion(model, halves, n):.1f}" for n in FEW_WORDS
            )
        print(line, flush=True)


if __name__ == "__main__":
    main()
