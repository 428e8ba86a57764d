"""What a folder of results keeps for a later command: a search, and a study's choices."""

import hashlib
import json
import logging
from pathlib import Path
from typing import Any

import pandas as pd

from galpi.archive import reporting_damage
from galpi.corpus import Corpus
from galpi.evaluation.recommendation import SearchResult, recommend
from galpi.models.base import TopicModel
from galpi.models.fit import fingerprint_of
from galpi.models.training import training_tokens
from galpi.reporting.findings import Findings

logger = logging.getLogger("galpi")

Record = dict[str, Any]


def search_record(result: SearchResult, model: TopicModel, corpus: Corpus) -> Record:
    return {
        "model": model.kind,
        "corpus": _fingerprint(corpus),
        "inferred": result.rule == "inferred",
        "runs": _columns(result.runs),
    }


def recall_search(path: Path, model: TopicModel, corpus: Corpus) -> SearchResult | None:
    """The search in this file, if it was for this kind of model and these very terms."""
    if not path.is_file():
        return None
    with reporting_damage(path, "search"):
        record = json.loads(path.read_bytes())
        if record["model"] != model.kind:
            logger.warning("%s is for --model %s, and is not used.", path, record["model"])
        elif record["corpus"] != _fingerprint(corpus):
            logger.warning("%s is for other articles or terms, and is not used.", path)
        else:
            return recommend(_table(record["runs"]), record["inferred"])
    return None


def study_record(findings: Findings, figure_format: str | None) -> Record:
    return {
        "topics": _digest(findings.model),
        "choices": {
            "language": findings.say.language,
            "title": findings.title,
            "by": findings.by,
            "freq": findings.freq,
            "n_seeds": findings.asked_seeds,
            "intervals": findings.asked_intervals,
            "figures": figure_format or "none",
        },
        "n_seeds": findings.n_seeds,
        "stability": None if findings.stability is None else _columns(findings.stability),
    }


def recall_study(path: Path, model: TopicModel) -> tuple[Record, dict[int, pd.DataFrame]]:
    """The choices that this model's study was made with, and its stability by number of seeds."""
    if not path.is_file():
        return {}, {}
    with reporting_damage(path, "study"):
        record = json.loads(path.read_bytes())
        if record["topics"] != _digest(model):
            return {}, {}
        stability = record["stability"]
        return dict(record["choices"]), {record["n_seeds"]: _table(stability)} if stability else {}


def _columns(table: pd.DataFrame) -> Record:
    return {
        str(name): [None if pd.isna(cell) else cell for cell in column.tolist()]
        for name, column in table.items()
    }


def _table(columns: Record) -> pd.DataFrame:
    return pd.DataFrame({name: pd.to_numeric(pd.Series(cells)) for name, cells in columns.items()})


def _fingerprint(corpus: Corpus) -> str:
    return fingerprint_of(training_tokens(corpus), corpus.vocabulary)


def _digest(model: TopicModel) -> str:
    return hashlib.sha256(model.topic_word_.tobytes()).hexdigest()
