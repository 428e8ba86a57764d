"""A cluster of processes on 127.0.0.1 gives the corpus and the fit of one process."""

import logging
import os
import signal
import threading
import time

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from typer.testing import CliRunner

import galpi
from galpi.cli import app
from galpi.cluster import files, remote, shared_chain
from galpi.cluster.shared_chain import SharedChain
from galpi.commands import workers
from model_cases import CASES, assert_same_fit, small_documents

PLAIN = galpi.PlainTokenizer()


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        pytest.MonkeyPatch.context() as patch,
        LocalCluster(n_workers=3, silence_logs=logging.CRITICAL, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        patch.setattr(files, "SHARD_ROWS", 70)
        yield client


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Reprints, a footer and rare words, none of which one file alone would show for what it is."""
    folder, random = tmp_path_factory.mktemp("articles"), np.random.default_rng(0)
    letters = str.maketrans("0123456789", "bcdfghjklm")
    stories = [
        " ".join(f"{' '.join(words)} end." for words in document).translate(letters)
        for document in small_documents(240)
    ]
    texts = [
        f"{story}\nTap for more" if row % 30 == 0 else story for row, story in enumerate(stories)
    ]
    for row in range(1, 60):  # cut by up to half, so that some are copies and some are not
        words = stories[row].split()
        texts.append(" ".join(words[random.integers(len(words) // 2) :]))
    texts += ["", "brief note", "brief note", "the of"]
    table = pd.DataFrame({"title": "morning edition", "text": texts, "date": "2024-03-01"})
    for number, (first, end) in enumerate(
        [(0, 100), (100, 100), (100, 130), (130, 302), (302, 303)]
    ):
        table[first:end].to_csv(folder / f"{number}.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def local(folder):
    return galpi.read(folder, tokenizer=PLAIN)


@pytest.fixture(scope="module")
def sharded(client, folder):
    return galpi.read(folder, tokenizer=PLAIN, client=client)


def assert_same_corpus(sharded, local):
    whole = sharded.collect()
    assert sharded.preparation.to_json() == local.preparation.to_json()
    for name, array in vars(local.arrays).items():
        np.testing.assert_array_equal(getattr(whole.arrays, name), array, err_msg=name)
    for name in ("lengths", "trained", "counted", "original"):
        np.testing.assert_array_equal(getattr(sharded, name), getattr(local, name), err_msg=name)
    pd.testing.assert_frame_equal(sharded.metadata, local.metadata)
    assert whole.texts == local.texts
    pd.testing.assert_frame_equal(whole.summary().steps, local.summary().steps)


def test_the_corpus_is_that_of_one_process(sharded, local):
    assert local.preparation.repeats == {"Tap for more"}
    assert 10 < (local.metadata["excluded"] == "reprint").sum() < 59
    assert_same_corpus(sharded, local)
    np.testing.assert_array_equal(sharded.word_counts(), local.word_counts())
    assert any("no records" in note for note in sharded.metadata.attrs["notes"])


def test_other_ways_of_reading(client, folder, local, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = [",".join(local.tokens(row)) for row in range(len(local))]
    pd.DataFrame({"terms": words, "id": range(len(words))}).to_csv("terms.csv", index=False)
    os.mkdir("texts")  # noqa: PTH102
    for row in range(12):
        (tmp_path / "texts" / f"{row}.txt").write_text(local.texts[row])
    for source, options in [
        ("terms.csv", {"keywords": "terms", "tokenizer": PLAIN}),
        ("texts", {"tokenizer": lambda text: text.split(), "reprints": False}),
        (folder / "0.csv", {"preparation": local.preparation, "titles": False}),
    ]:
        assert_same_corpus(
            galpi.read(source, client=client, **options), galpi.read(source, **options)
        )


def test_a_corpus_and_saved_corpora_are_spread(client, folder, local, tmp_path):
    assert_same_corpus(galpi.read(local, client=client), local)
    local.save(tmp_path / "whole")
    assert_same_corpus(galpi.read(tmp_path / "whole", client=client), local)
    options = {"tokenizer": PLAIN, "reprints": False, "repeats": False}
    parts = [folder / "0.csv", folder / "3.csv"]
    for part in parts:
        galpi.read(part, **options).save(tmp_path / part.stem)
    joined = galpi.read([tmp_path / "0", tmp_path / "3"], client=client).collect()
    whole = galpi.read(parts, **options)
    assert joined.vocabulary == whole.vocabulary
    np.testing.assert_array_equal(joined.arrays.words, whole.arrays.words)
    galpi.read(parts[0], min_df=9, **options).save(tmp_path / "other")
    with pytest.raises(ValueError, match="different options"):
        galpi.read([tmp_path / "0", tmp_path / "other"], client=client)


def test_files_alike_must_agree_on_their_columns(client, tmp_path):
    for name, cell in [("a", "2024-01-05"), ("b", "soon")]:
        table = pd.DataFrame({"text": ["one two three"] * 3, "when": cell})
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    with pytest.raises(ValueError, match="different roles"):
        galpi.read(tmp_path, tokenizer=PLAIN, client=client)


@pytest.mark.parametrize("n_workers", [1, 2, 3])
@pytest.mark.parametrize("name", ["lda", "hdp", "ctm"])
def test_the_fit_has_the_bits_of_one_process(name, n_workers, sharded, local, monkeypatch):
    monkeypatch.setattr(
        shared_chain, "live_workers", lambda it: remote.live_workers(it)[:n_workers]
    )
    model, expected = (CASES[name](n_sweeps=55, n_jobs=1).fit(it) for it in (sharded, local))
    assert_same_fit(model, expected)
    assert model._fit.fingerprint == expected._fit.fingerprint
    if n_workers == 3:
        assert_same_fit(model.resume(sharded, 10), expected.resume(local, 10))


def test_a_fit_until_converged_stops_at_the_same_sweep(sharded, local):
    assert_same_fit(galpi.LDA(3).fit(sharded), galpi.LDA(3, n_jobs=1).fit(local))


@pytest.mark.parametrize("name", ["lda", "hdp", "ctm", "bigram", "tng", "mglda", "slda"])
def test_every_model_transforms(name, sharded, local):
    model = CASES[name](n_sweeps=5, n_jobs=1).fit(local.split(0.5)[0])
    np.testing.assert_array_equal(model.transform(sharded), model.transform(local))


def test_what_cannot_run_there_says_so(sharded, local):
    for name in ("bigram", "tng", "mglda", "slda"):
        with pytest.raises(ValueError, match="cannot be trained on a cluster"):
            CASES[name]().fit(sharded)
    with pytest.raises(ValueError, match="needs one process"):
        galpi.LDA(schedule="exact").fit(sharded)
    with pytest.raises(ValueError, match="eta must be between"):
        galpi.LDA(eta=-1).fit(sharded)
    model = galpi.LDA(3, n_sweeps=1).fit(local)
    for needs_tokens in (galpi.coherence, galpi.perplexity, galpi.LDA.log_probability):
        with pytest.raises(TypeError, match=r"corpus.collect\(\)"):
            needs_tokens(model, sharded)


def test_the_commands(client, folder, tmp_path, monkeypatch):
    def run(line):
        result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.stderr

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "MOST_TOKENS_TO_REPORT", 0)
    there = f"--scheduler {client.scheduler.address}"
    options = "--language english --skip titles -k 3 --sweeps 9 --checkpoint run"
    run(f"fit {folder} -o a {options} {there}")
    corpus = galpi.read(folder, tokenizer=PLAIN, titles=False)
    assert_same_fit(galpi.load("a/model.galpi"), galpi.LDA(3, n_sweeps=9).fit(corpus))
    assert (tmp_path / "run").exists()
    run(f"infer a {folder} -o b {there}")
    run(f"infer a {folder} -o c")
    assert (tmp_path / "b/documents.csv").read_bytes() == (
        tmp_path / "c/documents.csv"
    ).read_bytes()
    assert pd.read_csv("c/documents.csv")["tokens"].tolist() == corpus.lengths.tolist()


def during_step(patch, first_sweep, action):
    """Run the action in the first step from this sweep, while the workers exchange."""
    train = SharedChain.train

    def train_and_act(chain, n_sweeps, report):
        if chain.n_sweeps() >= first_sweep:
            patch.setattr(SharedChain, "train", train)
            threading.Timer(0.03, action).start()
        train(chain, n_sweeps, report)

    patch.setattr(SharedChain, "train", train_and_act)


def test_ctrl_c_leaves_a_model_and_idle_workers(client, sharded, local, monkeypatch):
    model = galpi.LDA(5, n_sweeps=10**8)
    during_step(
        monkeypatch, 20, lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    )
    with pytest.raises(KeyboardInterrupt):
        model.fit(sharded)
    assert_same_fit(model, galpi.LDA(5, n_sweeps=model.n_sweeps_, n_jobs=1).fit(local))
    deadline = time.monotonic() + 20
    while any("Member" in key for keys in client.has_what().values() for key in keys):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_worker_costs_only_the_sweeps_since_the_checkpoint(
    client, sharded, local, tmp_path, monkeypatch, caplog
):
    pid = client.run(os.getpid)[remote.live_workers(client)[1]]
    during_step(monkeypatch, 150, lambda: os.kill(pid, signal.SIGKILL))
    options = {"checkpoint": tmp_path / "run", "checkpoint_every": 150}
    model = galpi.LDA(5, n_sweeps=320).fit(sharded, **options)
    assert "A worker was lost" in caplog.text
    assert "from sweep 0." not in caplog.text
    assert_same_fit(model, galpi.LDA(5, n_sweeps=320, n_jobs=1).fit(local))
    onward = galpi.LDA(5, n_sweeps=330, n_jobs=1).fit(local, **options)
    assert_same_fit(onward, model.resume(local, 10))
