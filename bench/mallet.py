"""Runs MALLET's LDA through its command line."""

import gzip
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from documents import Documents
from fits import Cost, Fit, Job, count_pairs, joint_log_likelihood


def find_mallet() -> str | None:
    """The `mallet` command: under MALLET_HOME if that is set, otherwise on PATH."""
    home = os.environ.get("MALLET_HOME")
    return shutil.which("mallet", path=Path(home, "bin") if home else None)


def fit_mallet(documents: Documents, job: Job) -> Fit:
    vocabulary = sorted({word for words in documents for word in words})
    # Numbers stand for the words, so that MALLET's lower-casing cannot merge any.
    number = {word: str(index) for index, word in enumerate(vocabulary)}
    with tempfile.TemporaryDirectory() as folder:
        text, instances, state = (Path(folder, name) for name in ("text", "instances", "state.gz"))
        text.write_text("".join(f"- - {' '.join(map(number.__getitem__, d))}\n" for d in documents))
        _run(
            "import-file",
            {"input": text, "output": instances, "keep-sequence": True, "token-regex": "[0-9]+"},
        )
        log = _run("train-topics", {"input": instances, "output-state": state, **_options(job)})
        with gzip.open(state, "rt") as lines:
            next(lines)  # The column names.
            alpha = np.array(next(lines).partition(":")[2].split(), dtype=np.float64)
            eta = float(next(lines).partition(":")[2])
            owners, words, topics = np.loadtxt(lines, np.intp, usecols=(0, 4, 5), unpack=True)

    # Its own "Total time" is in whole seconds, and the process's includes Java's start and files.
    start, end = (
        next(moment for moment, line in log if line.startswith(mark))
        for mark in ("Data loaded", "Total time")
    )
    doc_topic = count_pairs(owners, topics, (len(documents), job.n_topics))
    topic_word = count_pairs(topics, words, (job.n_topics, len(vocabulary)))
    log_likelihood = joint_log_likelihood(doc_topic, topic_word, alpha, eta)
    return Fit(Cost(end - start), vocabulary, topic_word + eta, alpha, log_likelihood)


def _options(job: Job) -> dict[str, float]:
    options: dict[str, float] = {
        "num-topics": job.n_topics,
        "num-threads": job.threads,
        "random-seed": job.seed + 1,  # 0 would mean the clock.
        "show-topics-interval": 0,
    }
    if job.fixed:
        options |= {
            "num-iterations": job.fixed.sweeps,
            "alpha": job.fixed.alpha * job.n_topics,  # MALLET takes the sum over topics.
            "beta": job.fixed.eta,
            "optimize-interval": 0,
        }
    return options


def _run(command: str, options: dict[str, object]) -> list[tuple[float, str]]:
    """Run a MALLET command, and return each line of its log with the time that it came."""
    program = find_mallet()
    if program is None:
        raise FileNotFoundError("MALLET was not found. Put it on PATH, or set MALLET_HOME.")
    arguments = [part for name, value in options.items() for part in (f"--{name}", str(value))]
    # A conda environment keeps its Java beside the command.
    path = os.pathsep.join([str(Path(program).parent), *os.get_exec_path()])
    with subprocess.Popen(
        [program, command, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"PATH": path},
    ) as process:
        assert process.stdout is not None
        log = [(time.perf_counter(), line) for line in process.stdout]
    if process.returncode:
        raise RuntimeError(f"mallet {command} failed:\n" + "".join(line for _, line in log[-20:]))
    return log
