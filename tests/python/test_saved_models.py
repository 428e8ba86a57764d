"""Model files and checkpoints of every released format version open, whole.

Run this file as a script to write the fixtures of a new version. Never rewrite older ones.
"""

import json
import logging
import shutil
from pathlib import Path

import numpy as np
import pytest

import galpi
from galpi.models import MODELS, checkpoints
from galpi.models.saving import FORMAT_VERSION

FIXTURES = Path(__file__).parents[1] / "fixtures"
TEXTS = [
    "폭우로 하천이 넘쳤다. 소방 당국은 주민 대피를 도왔다.",
    "태풍과 폭우로 도로가 잠겼다. 소방 당국은 하천 주변 주민 대피를 권했다.",
    "은행이 기준 금리를 내렸다. 대출 수요와 물가가 함께 올랐다.",
    "물가 상승에 은행은 기준 금리를 올렸다. 대출 금리도 뛰었다.",
] * 3
NEW = ["주민들은 폭우와 대출 금리를 걱정했다."]


def training_corpus():
    tokenizer = galpi.KoreanTokenizer(stopwords=["주변"], synonyms={"태풍": "폭우"})
    return galpi.Corpus.from_texts([*TEXTS, ""], tokenizer=tokenizer, min_df=1, reprints=False)


def describe(model):
    return {
        "topic_word": model.topic_word_.round(7).tolist(),
        "doc_topic": model.doc_topic_.round(7).tolist(),
        "new": model.transform(NEW).round(7).tolist(),
        "vocabulary": model.vocabulary_,
        "name": model.topic_names_[0],
    }


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_released_file_opens_and_resumes(version, kind):
    folder = FIXTURES / f"models-v{version}"
    model = galpi.load(folder / f"{kind}.galpi")
    found, expected = describe(model), json.loads((folder / "expected.json").read_text())[kind]
    assert (found["vocabulary"], found["name"]) == (expected["vocabulary"], "첫째")
    for name, tolerance in (("topic_word", 1e-6), ("doc_topic", 1e-6), ("new", 0.1)):
        np.testing.assert_allclose(found[name], expected[name], atol=tolerance)
    assert model.resume(galpi.Corpus.load(folder / "training.corpus"), 5).n_sweeps_ == 85


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("version", range(1, checkpoints.FORMAT_VERSION + 1))
def test_a_released_checkpoint_is_picked_up(version, kind, tmp_path, caplog):
    path = shutil.copy(FIXTURES / f"checkpoints-v{version}" / f"{kind}.checkpoint", tmp_path)
    corpus = galpi.Corpus.load(FIXTURES / "models-v1" / "training.corpus")
    with caplog.at_level(logging.INFO, "galpi"):
        model = MODELS[kind](2, n_sweeps=80).fit(corpus, checkpoint=path)
    assert "from sweep 80 " in caplog.text
    assert model.resume(corpus, 5).n_sweeps_ == 85


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    galpi.load(FIXTURES / "models-v1" / "lda.galpi").save("~/model.galpi")
    assert (tmp_path / "model.galpi").is_file()
    assert galpi.load("~/model.galpi").n_topics_ == 2


def write_checkpoints(target):
    corpus = galpi.Corpus.load(FIXTURES / "models-v1" / "training.corpus")
    for name, model_class in MODELS.items():
        model_class(2, n_sweeps=80).fit(corpus, checkpoint=target / f"{name}.checkpoint")


def write_models(target):
    corpus, described = training_corpus(), {}
    corpus.save(target / "training.corpus")
    for name, model_class in MODELS.items():
        fitted = model_class(2, n_sweeps=80).fit(corpus).name_topics(["첫째"])
        fitted.save(target / f"{name}.galpi")
        described[name] = describe(fitted)
    (target / "expected.json").write_text(json.dumps(described) + "\n")


if __name__ == "__main__":
    for name, write in {
        f"models-v{FORMAT_VERSION}": write_models,
        f"checkpoints-v{checkpoints.FORMAT_VERSION}": write_checkpoints,
    }.items():
        if not (FIXTURES / name).exists():
            (FIXTURES / name).mkdir()
            write(FIXTURES / name)
