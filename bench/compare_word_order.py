"""Measure the Bigram Topic Model and Topical N-gram.

  python bench/compare_word_order.py speed CORPUS     beside MALLET's Topical N-gram, tomotopy's LDA
  python bench/compare_word_order.py quality CORPUS   held-out perplexity, beside galpi's LDA

For speed, CORPUS is UTF-8 text or its .xz: a document per line, with spaces between tokens. For
quality it is a saved Corpus, or any file that galpi.read takes. MALLET is looked for under
MALLET_HOME, or on PATH.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import galpi
from compare_lda import positive
from documents import Documents, load
from fits import Cost, Fixed, Job, measure
from galpi._core import WORD_ORDER_WARM_SWEEPS
from galpi.models.base import TopicModel
from mallet import find_mallet
from peers import fit_tomotopy, is_installed

MODELS: dict[str, Callable[..., TopicModel]] = {
    "lda": galpi.LDA,
    "one-topic": lambda _, **others: galpi.BigramTopicModel(1, **others),
    "bigram": galpi.BigramTopicModel,
    "bigram-plain": partial(galpi.BigramTopicModel, backoff=False),
    "tng": galpi.TopicalNGram,
    "tng-plain": partial(galpi.TopicalNGram, backoff=False),
}
SPEED_NOTES = """\
galpi's time is a whole fit's, less that of a fit that ends with its warm start of LDA sweeps.
added MB: the most that the whole fit raised the process's resident memory."""


def time_galpi(name: str, documents: Documents, n_topics: int, threads: int, sweeps: int) -> Cost:
    corpus = galpi.Corpus.from_tokens(documents)

    def fit(n_sweeps: int) -> None:
        MODELS[name](n_topics, n_sweeps=n_sweeps, n_jobs=threads, progress=False).fit(corpus)

    start = measure(partial(fit, WORD_ORDER_WARM_SWEEPS))
    whole = measure(partial(fit, WORD_ORDER_WARM_SWEEPS + sweeps))
    return Cost(whole.seconds - start.seconds, whole.megabytes)


def time_tomotopy(documents: Documents, n_topics: int, threads: int, sweeps: int) -> Cost:
    return fit_tomotopy(documents, Job(n_topics, threads, 1, Fixed(sweeps, 0.1, 0.01))).cost


def time_mallet(documents: Documents, n_topics: int, _threads: int, sweeps: int) -> Cost:
    home = Path(find_mallet() or "").resolve().parent.parent
    # A conda environment keeps its Java beside the command.
    java = shutil.which("java", path=home / "bin") or "java"
    classes = os.pathsep.join(map(str, [home / "class", *home.glob("*/mallet*.jar")]))
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text")
        text.write_text("".join(" ".join(words) + "\n" for words in documents), encoding="utf-8")
        source = Path(__file__).with_name("MalletNGrams.java")
        arguments = [java, "-Xmx8g", "-cp", classes, source, text, n_topics, sweeps]
        run = subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, check=True)
    return Cost(float(run.stdout.split()[-1]))


def compare_speed(args: argparse.Namespace) -> None:
    documents = load(args.corpus)
    n_tokens = sum(map(len, documents))
    runs: list[tuple[str, Callable[[Documents, int, int, int], Cost], int, int]] = []
    if is_installed("mallet"):
        runs.append(("mallet tng", time_mallet, 1, args.mallet_sweeps))
    for threads in args.threads:
        runs += [
            (f"galpi {it}", partial(time_galpi, it), threads, args.sweeps) for it in args.models
        ]
        if is_installed("tomotopy"):
            runs.append(("tomotopy lda", time_tomotopy, threads, args.sweeps))
    print(f"{len(documents):,} documents, {n_tokens:,} tokens, K = {args.topics}\n{SPEED_NOTES}")
    print(f"{'':<20}{'threads':>8}{'sweeps':>8}{'seconds':>9}{'M tokens/s':>12}{'added MB':>10}")
    for name, run, threads, sweeps in runs:
        # A fresh process inherits no memory, threads or warm caches from the last run.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, megabytes = pool.submit(run, documents, args.topics, threads, sweeps).result()
        rate = n_tokens * sweeps / seconds / 1e6
        print(f"{name:<20}{threads:>8}{sweeps:>8}{seconds:>9.2f}{rate:>12.1f}{megabytes:>10.0f}")


def compare_quality(args: argparse.Namespace) -> None:
    options = {"tokenizer": galpi.PlainTokenizer()} if args.plain else {}
    corpus = galpi.read(args.corpus, **options)
    training, heldout = corpus.split(0.1)
    print(f"{training}, K = {args.topics}\n{'':<14}{'sweeps':>8}{'perplexity':>12}{'unknown':>9}")
    for name in args.models:
        model = MODELS[name](args.topics, n_sweeps=args.sweeps, n_jobs=args.threads, progress=False)
        score = galpi.perplexity(model.fit(training), heldout, details=True)
        print(
            f"{name:<14}{model.n_sweeps_:>8}{score.perplexity:>12.0f}{score.unknown_share:>9.1%}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = parser.add_subparsers(required=True)
    speed, quality = modes.add_parser("speed"), modes.add_parser("quality")
    shown = "default: %(default)s"
    for mode, run in ((speed, compare_speed), (quality, compare_quality)):
        mode.set_defaults(run=run)
        mode.add_argument("corpus", type=Path)
        mode.add_argument("--topics", type=positive, default=48, help=shown)
    timed = [name for name in MODELS if name.startswith(("bigram", "tng"))]
    speed.add_argument("--models", nargs="+", choices=timed, default=["tng", "bigram"], help=shown)
    speed.add_argument("--threads", nargs="+", type=positive, default=[1, 2], help=shown)
    speed.add_argument("--sweeps", type=positive, default=100, help=shown)
    speed.add_argument("--mallet-sweeps", type=positive, default=10, help=shown)
    quality.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS), help=shown)
    quality.add_argument("--threads", type=positive, help="default: every core")
    quality.add_argument("--sweeps", type=positive, help="default: until converged")
    quality.add_argument("--plain", action="store_true", help="the text is not Korean")
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
