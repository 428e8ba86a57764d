"""A spoiled file gives a value or an error: no crash, hang, vast allocation or file read."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import galpi
from galpi.models import MODELS
from hostile_files import filled, with_array, with_value


def test_a_sample_of_all_mutations_is_harmless(tmp_path):
    run = subprocess.run(
        [sys.executable, Path(__file__).with_name("fuzz_loaders.py"), tmp_path, "0.1"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert run.returncode == 0, (run.stderr, [it.read_text() for it in tmp_path.glob("case")])
    *faults, tally = run.stdout.splitlines()
    assert faults == []
    for kind in [*MODELS, "corpus"]:
        assert json.loads(tally)[kind]["refused"] > 50
        assert json.loads(tally)[kind]["used"] > 10
    assert json.loads(tally)["checkpoint"]["refused"] > 20


@pytest.fixture(scope="module")
def corpus():
    return galpi.Corpus.from_tokens([["a", "b"], ["b", "c"]], pd.DataFrame({"id": [1, 2]}))


def spoiled(saveable, folder, spoil, *how):
    saveable.save(folder / "file")
    (folder / "file").write_bytes(spoil((folder / "file").read_bytes(), *how))
    return folder / "file"


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("metadata", 0, "dtype"), "datetime64[ns, dateutil/Asia/Seoul]", "unknown type"),
        (("metadata", 0, "dtype"), "S99999", "unknown type"),
        (("metadata", 0, "dtype"), "Sparse[V99999]", "unknown type"),
        (("metadata", 0, "values", 0), ["decimal", "1e99999"], "out of range"),
        (("types", 0), ["a"] * 101, "more parts"),
        (("types",), ..., "lacks 'types'"),
    ],
)
def test_a_hostile_corpus_is_refused_with_the_cause(corpus, tmp_path, place, value, cause):
    with pytest.raises(galpi.DamagedFileError, match=cause):
        galpi.Corpus.load(spoiled(corpus, tmp_path, with_value, ("content", *place), value))


@pytest.mark.parametrize(
    ("kind", "how", "cause"),
    [
        ("lda", (with_value, ("content", "n_tokens"), 10**8), "n_tokens"),
        ("lda", (with_value, ("content", "settings", "n_topics"), 9_999), "n_topics"),
        ("lda", (with_value, ("content", "settings", "n_jobs"), "all"), "n_jobs"),
        ("lda", (with_array, "state/trace", filled(float("nan"), 0)), "trace"),
        ("hdp", (with_array, "estimate/slots", filled(65_535, 0)), "slots"),
    ],
)
def test_a_hostile_model_is_refused_with_the_cause(corpus, tmp_path, kind, how, cause):
    model = MODELS[kind](2, n_sweeps=10).fit(corpus)
    with pytest.raises(galpi.DamagedFileError, match=cause):
        galpi.load(spoiled(model, tmp_path, *how))


def test_a_file_that_cannot_fit_in_memory_is_refused_with_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(galpi.archive, "ALLOWANCE", 10**15)
    with zipfile.ZipFile(tmp_path / "file", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.json", "{}")
        archive.getinfo("header.json").file_size = 10**13
    with pytest.raises(MemoryError, match=r"would need 10000\.0 GB"):
        galpi.load(tmp_path / "file")
