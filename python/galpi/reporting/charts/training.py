"""Charts of training: convergence, and the search for the number of topics."""

from typing import Any

import altair as alt
import pandas as pd

from galpi.evaluation.recommendation import SearchResult
from galpi.models.hdp import HDP
from galpi.reporting.charts.style import (
    ACCENT,
    HOT,
    ROWS,
    WIDTH,
    Spec,
    finish,
    in_panels,
    panel_axis,
    tip,
)
from galpi.reporting.findings import Findings
from galpi.reporting.wording import Wording

_MOST_POINTS, _MARGIN = 500, 42
_MEASURES = ("perplexity", "coherence", "stability")


def convergence(findings: Findings) -> Spec:
    return _trace(findings.say, findings.model.trace_, "likelihood")


def topic_count(findings: Findings) -> Spec:
    assert isinstance(findings.model, HDP)
    return _trace(findings.say, findings.model.n_topics_trace_, "count")


def search(findings: Findings) -> Spec:
    assert findings.search is not None
    return search_curves(findings.search, findings.say)


def search_curves(result: SearchResult, say: Wording) -> Spec:
    rows = result.runs.melt("n_topics", list(_MEASURES), "measure").dropna()
    rows["order"] = rows["measure"].map(_MEASURES.index)
    rows["label"] = [say(f"search.{measure}") for measure in rows["measure"]]
    tried = sorted(set(result.runs["n_topics"].tolist()))
    axis = alt.Axis(values=tried, format="d", grid=False, labelOverlap="greedy")
    scale = alt.Scale(zero=False, nice=False, padding=8)
    x = alt.X("n_topics:Q", title=say("column.n_topics"), axis=axis, scale=scale)
    y: dict[str, Any] = {
        "title": None,
        "scale": alt.Scale(zero=False),
        "axis": panel_axis(_MARGIN, tickCount=4),
    }
    tips = [tip("n_topics", say("column.n_topics"), "d"), tip("value", say("column.value"), ".4~r")]
    panel = alt.layer(
        alt.Chart()
        .transform_aggregate(n="count()")
        .transform_calculate(n_topics=str(result.best_n_topics))
        .mark_rule(color=HOT, strokeDash=[3, 3])
        .encode(x),
        alt.Chart().mark_line(color=ACCENT).encode(x, alt.Y("mean(value):Q", **y)),
        alt.Chart()
        .mark_circle(color=ACCENT, opacity=0.45, size=24)
        .encode(x, alt.Y("value:Q", **y), tooltip=tips),
        data=ROWS,
    ).properties(width=190, height=150)
    chart, note = in_panels(panel, rows["label"].nunique()), say("search.note")
    return finish(chart, rows, say("search.figure", n=result.best_n_topics), note, margin=_MARGIN)


def _trace(say: Wording, trace: "pd.Series[Any]", name: str) -> Spec:
    thinned = trace.iloc[:: -(len(trace) // _MOST_POINTS + 1)].iloc[::-1]  # keeps the last
    rows = pd.DataFrame({"sweep": thinned.index, "value": thinned.to_numpy()})
    sweeps = alt.Axis(grid=False, tickCount=5, tickMinStep=1)
    chart = (
        alt.Chart(ROWS, width=WIDTH, height=160)
        .mark_line(color=ACCENT, strokeWidth=1.6, strokeJoin="round")
        .encode(
            alt.X("sweep:Q", title=say("column.sweep"), axis=sweeps, scale=alt.Scale(nice=False)),
            alt.Y("value:Q", title=None, scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=4)),
        )
    )
    return finish(chart, rows, say(f"convergence.{name}"))
