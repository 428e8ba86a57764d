"""Every table of a study, by name. The CSV files and the workbook hold the same ones."""

import numpy as np
import pandas as pd

from galpi.analysis.tables import topic_rows
from galpi.models.base import TopicModel
from galpi.models.ctm import CTM
from galpi.models.hdp import HDP
from galpi.reporting.findings import Findings
from galpi.reporting.tables import document_tables, topic_table

_RANKED = 20


def main_tables(findings: Findings) -> dict[str, pd.DataFrame]:
    """Those that take no analysis."""
    model = findings.model
    topics = topic_table(model).assign(share=findings.topic_shares[findings.topics].round(6))
    return {"topics": topics} | document_tables(model, findings.corpus, findings.shares)


def further_tables(findings: Findings) -> dict[str, pd.DataFrame]:
    model = findings.model
    tables = {"words": _words(model), "articles": findings.articles, "quality": findings.quality}
    if hasattr(model, "top_phrases"):
        tables["phrases"] = _ranked(model, model.top_phrases(_RANKED), "phrase", "weight")
    if trends := findings.trends:
        tables |= {"trends": trends.shares, "hot_cold": trends.slopes, "peaks": trends.peaks}
    if comparison := findings.comparison:
        tables |= {"comparison": comparison.shares, "comparison_tests": comparison.tests}
    if isinstance(model, CTM):
        tables["correlations"] = correlation_table(model)
    if intervals := findings.intervals:
        documents = intervals.documents.copy()
        documents.insert(1, "id", findings.corpus.metadata["id"].array[documents["document"]])
        tables |= {"document_intervals": documents.round(6), "word_intervals": intervals.words}
    if findings.search:
        tables["search"] = findings.search.table
    traces = model.trace_.to_frame()
    if isinstance(model, HDP):
        traces = traces.join(model.n_topics_trace_, how="outer")
    return tables | {"convergence": traces.reset_index()}


def correlation_table(model: CTM) -> pd.DataFrame:
    """A row per pair of topics, the most correlated first."""
    first, second = np.triu_indices(model.n_topics_, 1)
    table = topic_rows(model, first).join(topic_rows(model, second).add_prefix("other_"))
    table["correlation"] = model.correlations_[first, second]
    return table.sort_values("correlation", ascending=False, kind="stable", ignore_index=True)


def _words(model: TopicModel) -> pd.DataFrame:
    table = _ranked(model, model.top_words(_RANKED), "word", "probability")
    for by in ("relevance", "frex"):
        table[f"word_by_{by}"] = _ranked(model, model.top_words(_RANKED, by), "word", "p")["word"]
    return table


def _ranked(
    model: TopicModel, lists: list[list[tuple[str, float]]], item: str, weight: str
) -> pd.DataFrame:
    rows = pd.DataFrame(
        [
            (topic, rank, *entry)
            for topic in model.shown_topics_
            for rank, entry in enumerate(lists[topic], 1)
        ],
        columns=["topic", "rank", item, weight],
    )
    return topic_rows(model, rows.pop("topic")).join(rows)
