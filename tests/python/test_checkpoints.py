"""A run that is stopped goes on from its checkpoint, and ends as one without a break."""

import logging
import os
import signal
import subprocess
import sys
import time

import pytest

import galpi
from galpi.models.checkpoints import Checkpoint
from model_cases import CASES, assert_same_fit, small_documents


class KilledError(Exception):
    pass


@pytest.fixture(scope="module")
def corpus():
    return galpi.Corpus.from_tokens(small_documents())


def stop_after_first_write(patch, error):
    write = Checkpoint.write

    def write_and_stop(self, chain):
        patch.undo()
        write(self, chain)
        raise error

    patch.setattr(Checkpoint, "write", write_and_stop)


@pytest.mark.parametrize("name", CASES)
def test_every_model_goes_on_to_the_same_result(name, corpus, tmp_path, monkeypatch, caplog):
    options = {"checkpoint": tmp_path / "run", "checkpoint_every": 13}
    stop_after_first_write(monkeypatch, KilledError)
    with pytest.raises(KilledError):
        CASES[name](n_sweeps=60, n_jobs=1).fit(corpus, **options)
    with caplog.at_level(logging.INFO, "galpi"):
        model = CASES[name](n_sweeps=60, n_jobs=2).fit(corpus, **options)
    assert "from sweep 13 " in caplog.text
    assert_same_fit(model, CASES[name](n_sweeps=60, n_jobs=1).fit(corpus))


def test_a_run_until_converged_stops_at_the_same_sweep(corpus, tmp_path, monkeypatch):
    options, model = (
        {"checkpoint": tmp_path / "run", "checkpoint_every": 33},
        galpi.LDA(5, n_jobs=1),
    )
    stop_after_first_write(monkeypatch, KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        model.fit(corpus, **options)
    assert model.n_sweeps_ == 33
    whole = galpi.LDA(5, n_jobs=1).fit(corpus)
    assert_same_fit(model.resume(corpus, **options), whole)
    assert_same_fit(model.fit(corpus, **options), whole)


def test_a_process_that_is_killed_outright(corpus, tmp_path, caplog):
    corpus.save(tmp_path / "corpus")
    code = (
        "import galpi; galpi.LDA(5, n_sweeps=10**8, n_jobs=1)"
        ".fit(galpi.Corpus.load('corpus'), checkpoint='run', checkpoint_every=7)"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as process:
        while not (tmp_path / "run").exists() and process.poll() is None:
            time.sleep(0.01)
        os.kill(process.pid, signal.SIGKILL)
    sweeps = int(galpi.archive.read_archive(tmp_path / "run", "checkpoint", 1)[1]["position"][0])
    model = galpi.LDA(5, n_sweeps=sweeps + 20, n_jobs=1)
    with caplog.at_level(logging.INFO, "galpi"):
        model.fit(corpus, checkpoint=tmp_path / "run")
    assert f"from sweep {sweeps} " in caplog.text
    assert_same_fit(model, galpi.LDA(5, n_sweeps=sweeps + 20, n_jobs=1).fit(corpus))


def test_another_run_is_refused_and_the_file_is_kept(corpus, tmp_path):
    path = tmp_path / "run"
    model = galpi.LDA(5, n_sweeps=10).fit(corpus, checkpoint=path)
    written = path.read_bytes()
    other = galpi.Corpus.from_tokens(small_documents(seed=1))
    for wrong, documents, message in [
        (galpi.LDA(6, n_sweeps=10), corpus, "has n_topics=5, not 6"),
        (galpi.LDA(5, n_sweeps=10, random_state=1), corpus, "has random_state=0, not 1"),
        (galpi.CTM(5, n_sweeps=10), corpus, "is for the model lda, not ctm"),
        (galpi.LDA(5, n_sweeps=10), other, "another corpus"),
        (galpi.LDA(5, n_sweeps=9), corpus, "past sweep 9"),
        (galpi.LDA(5), corpus, "a set number of sweeps"),
    ]:
        with pytest.raises(ValueError, match=message):
            wrong.fit(documents, checkpoint=path)
    assert path.read_bytes() == written
    model.save(path)
    with pytest.raises(galpi.DamagedFileError, match="holds a model, not a checkpoint"):
        model.fit(corpus, checkpoint=path)
    with pytest.raises(ValueError, match="Cannot write the checkpoint"):
        model.fit(corpus, checkpoint=tmp_path / "absent" / "run")
    with pytest.raises(ValueError, match="needs checkpoint"):
        model.fit(corpus, checkpoint_every=5)
