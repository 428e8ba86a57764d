"""Run galpi's LDA and its peers in turn on one corpus, and print how they compare.

  python bench/compare_lda.py speed CORPUS     the Gibbs samplers, with the same priors and sweeps
  python bench/compare_lda.py quality CORPUS   every tool's defaults, scored on a held-out tenth

CORPUS is UTF-8 text or its .xz: a document per line, with spaces between tokens. Ratios and
differences are against the first tool. MALLET is looked for under MALLET_HOME, or on PATH.
"""

import argparse
import math
import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from lzma import LZMAError
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean, median

from completion import Halves, halve, perplexity
from documents import Documents, hold_out, load
from fits import Fit, Fixed, Job
from peers import SAMPLERS, TOOLS, is_installed

COMMON_ALPHA = 0.1
SPEED_NOTES = """\
seconds: training only, the median over seeds; time ratio: against the first tool.
log p(w,z): per token, of the last state, the mean over seeds; gap: less the first tool's.
added MB: the most that training raised the process's resident memory, over all seeds."""
QUALITY_NOTES = f"""\
seconds: training only, the median over seeds; each ratio is against the first tool.
perplexity: by document completion with the tool's topics and alpha, the mean over seeds.
topics only: the same with alpha = {COMMON_ALPHA} for every tool."""

Results = dict[str, list[Fit]]


def run_alone(tool: str, documents: Documents, job: Job) -> Fit:
    """A fresh process inherits no memory, threads or warm caches from the last run."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(TOOLS[tool], documents, job).result()


def run_in_turn(
    documents: Documents, args: argparse.Namespace, fixed: Fixed | None, passes: int | None
) -> Iterator[Results]:
    """For each number of topics and of threads, yield every tool's fits, one per seed."""
    for n_topics, threads in product(args.topics, args.threads):
        print(f"\nK = {n_topics}, threads = {threads}, seeds = {args.seeds}", flush=True)
        results: Results = {tool: [] for tool in args.tools}
        # Tools alternate, so that a busy spell on the machine does not fall on just one.
        for seed, tool in product(args.seeds, results):
            job = Job(n_topics, threads, seed, fixed, passes)
            fit = run_alone(tool, documents, job)
            print(f"  {tool}, seed {seed}: {fit.cost.seconds:.2f} s", file=sys.stderr)
            results[tool].append(fit)
        yield results
        if fixed and args.match:
            time_to_match(documents, Job(n_topics, threads, args.seeds[0], fixed), results)


def time_to_match(documents: Documents, job: Job, results: Results) -> None:
    """Time galpi again, for just the sweeps that it needed to reach each peer's likelihood."""
    trace = results["galpi"][0].trace
    for tool in results.keys() - {"galpi"}:
        peer = results[tool][0]
        sweeps = next((n for n, value in trace.items() if value >= peer.log_likelihood), None)
        if sweeps is None:
            print(f"galpi did not reach {tool}'s likelihood")
            continue
        fit = run_alone("galpi", documents, job._replace(fixed=job.fixed._replace(sweeps=sweeps)))
        ratio = peer.cost.seconds / fit.cost.seconds
        print(f"galpi reached {tool}'s likelihood in {sweeps} sweeps, {ratio:.2f} times sooner")


def compare_speed(documents: Documents, args: argparse.Namespace) -> None:
    n_tokens = sum(map(len, documents))
    print(f"{len(documents):,} documents, {n_tokens:,} tokens")
    print(f"{args.sweeps} sweeps, alpha = {args.alpha}, eta = {args.eta}\n{SPEED_NOTES}")
    for results in run_in_turn(documents, args, Fixed(args.sweeps, args.alpha, args.eta), None):
        seconds = median_seconds(results)
        likelihoods = [fmean(fit.log_likelihood for fit in fits) for fits in results.values()]
        print_table(
            results,
            ("seconds", ".2f", seconds),
            ("time ratio", ".2f", ratios(seconds)),
            ("M tokens/s", ".1f", [n_tokens * args.sweeps / 1e6 / each for each in seconds]),
            ("log p(w,z)", ".4f", likelihoods),
            ("gap", "+.4f", [each - likelihoods[0] for each in likelihoods]),
            ("added MB", ".0f", [max(f.cost.megabytes for f in fits) for fits in results.values()]),
        )


def compare_quality(training: Documents, halves: list[Halves], args: argparse.Namespace) -> None:
    print(f"gensim and sklearn make {args.passes} passes\n{QUALITY_NOTES}")
    for results in run_in_turn(training, args, None, args.passes):
        seconds = median_seconds(results)
        own = [
            fmean(perplexity(halves, f.topic_word, f.vocabulary, f.alpha) for f in fits)
            for fits in results.values()
        ]
        common = [
            fmean(perplexity(halves, f.topic_word, f.vocabulary, COMMON_ALPHA) for f in fits)
            for fits in results.values()
        ]
        print_table(
            results,
            ("seconds", ".2f", seconds),
            ("time ratio", ".2f", ratios(seconds)),
            ("perplexity", ".1f", own),
            ("ratio", ".4f", ratios(own)),
            ("topics only", ".1f", common),
            ("ratio", ".4f", ratios(common)),
        )


def prepare_heldout(documents: Documents) -> tuple[Documents, list[Halves]]:
    training, held = hold_out(documents)
    halves = halve(held, {word for words in training for word in words})
    known = sum(len(shown) + len(scored) for shown, scored in halves) / sum(map(len, held))
    print(f"{len(training):,} training documents and {len(held):,} held out")
    print(f"{len(documents) - len(training) - len(held):,} exact copies dropped")
    print(f"{1 - known:.2%} of held-out tokens are unknown words, which are not scored")
    return training, halves


def median_seconds(results: Results) -> list[float]:
    return [median(fit.cost.seconds for fit in fits) for fits in results.values()]


def ratios(values: list[float]) -> list[float]:
    return [value / values[0] for value in values]


def print_table(tools: Iterable[str], *columns: tuple[str, str, list[float]]) -> None:
    """Print a row per tool. A column is a heading, a number format and a value per tool."""
    cells = [
        [heading, *("-" if math.isnan(value) else format(value, style) for value in values)]
        for heading, style, values in columns
    ]
    for name, *row in zip(["tool", *tools], *cells, strict=True):
        print(f"{name:<9}" + "".join(f"{cell:>13}" for cell in row), flush=True)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = parser.add_subparsers(dest="mode", required=True)
    speed, quality = modes.add_parser("speed"), modes.add_parser("quality")
    for mode, tools, topics, threads, seeds in (
        (speed, SAMPLERS, [20, 48, 100], [1, 2], [1, 2, 3]),
        (quality, TOOLS, [48], [2], [1]),
    ):
        installed = [tool for tool in tools if is_installed(tool)]
        shown = "default: %(default)s"
        mode.add_argument("corpus", type=Path)
        mode.add_argument("--tools", nargs="+", choices=tools, default=installed, help=shown)
        mode.add_argument("--topics", nargs="+", type=positive, default=topics, help=shown)
        mode.add_argument("--threads", nargs="+", type=positive, default=threads, help=shown)
        mode.add_argument("--seeds", nargs="+", type=int, default=seeds, help=shown)
    speed.add_argument("--sweeps", type=positive, default=200, help=shown)
    speed.add_argument("--match", action="store_true", help="also time galpi to equal likelihood")
    speed.add_argument("--alpha", type=float, default=0.1, help=f"per topic; {shown}")
    speed.add_argument("--eta", type=float, default=0.01, help=shown)
    quality.add_argument(
        "--passes", type=positive, default=50, help=f"for gensim and sklearn; {shown}"
    )
    return parser


def main() -> None:
    parser = build_parser()
    args = parser.parse_args()
    if missing := [tool for tool in args.tools if not is_installed(tool)]:
        parser.error(f"not installed: {', '.join(missing)}")
    try:
        documents = load(args.corpus)
        heldout = prepare_heldout(documents) if args.mode == "quality" else None
    except (OSError, EOFError, LZMAError, ValueError) as error:
        parser.error(f"cannot use {args.corpus}: {error}")
    # Each tool gets its threads through its own setting, and no more from the BLAS.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if heldout:
        compare_quality(*heldout, args)
    else:
        compare_speed(documents, args)


if __name__ == "__main__":
    main()
