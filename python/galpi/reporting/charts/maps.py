"""Topics as circles on a plane: the map, and CTM's network."""

from typing import Any

import altair as alt
import networkx
import numpy as np
import pandas as pd

from galpi.analysis.maps import topic_map
from galpi.models.ctm import CTM
from galpi.models.fit import Floats
from galpi.reporting.charts.style import ACCENT, HOT, MUTED, ROWS, Spec, finish, labels, tip
from galpi.reporting.findings import Findings

LINKED = 0.33  # the correlation from which two topics are joined
_SIDE = 480
_FRAME = alt.Scale(domain=[-0.63, 0.63], nice=False)  # positions span 1; circles need the rest
_ROUNDS = 60


def distance_map(findings: Findings) -> Spec:
    """A number that would cover another moves aside, and a line ties it to its circle."""
    centres = _in_unit_square(topic_map(findings.model)[["x", "y"]].to_numpy())
    rows = _topic_rows(findings, centres, _spread(centres, 0.062))
    leaders = _at("x", "y").mark_rule(color=MUTED, strokeWidth=0.6).encode(x2="nx:Q", y2="ny:Q")
    return _plane(findings, leaders, rows, "map", area=0.11, opacity=0.2)


def correlations(findings: Findings) -> Spec:
    assert isinstance(findings.model, CTM)
    graph = findings.model.correlation_graph(LINKED)
    # Topics that no path joins stand only a little further apart, so that the links stay long.
    steps = dict(networkx.all_pairs_shortest_path_length(graph, cutoff=2))
    apart = {a: {b: steps[a].get(b, 2.5) for b in graph} for a in graph}
    layout = networkx.kamada_kawai_layout(graph, dist=apart)
    centres = _spread(_in_unit_square(np.array([layout[topic] for topic in graph])), 0.13)
    links = pd.DataFrame(
        [(*centres[a], *centres[b], value) for a, b, value in graph.edges(data="correlation")],
        columns=["x", "y", "nx", "ny", "correlation"],
    )
    width = alt.Scale(domain=[LINKED, 1], range=[1.2, 7])
    lines = (
        _at("x", "y")
        .transform_filter("isValid(datum.correlation)")
        .mark_rule(color=HOT, opacity=0.6)
        .encode(
            x2="nx:Q",
            y2="ny:Q",
            strokeWidth=alt.StrokeWidth("correlation:Q", scale=width, legend=None),
            tooltip=[tip("correlation", findings.say("column.correlation"), ".2f")],
        )
    )
    rows = pd.concat([_topic_rows(findings, centres, centres), links.astype(float)])
    return _plane(findings, lines, rows, "correlations", area=0.06, opacity=1)


def _topic_rows(findings: Findings, centres: Floats, numbers: Floats) -> pd.DataFrame:
    rows = pd.DataFrame(np.hstack([centres, numbers]).round(4), columns=["x", "y", "nx", "ny"])
    topics = findings.topics
    shares = findings.topic_shares[topics]
    return rows.assign(topic=topics, label=labels(findings, topics), share=shares)


def _at(x: str, y: str) -> Any:
    return alt.Chart().encode(
        x=alt.X(f"{x}:Q", axis=None, scale=_FRAME), y=alt.Y(f"{y}:Q", axis=None, scale=_FRAME)
    )


def _plane(
    findings: Findings, lines: Any, rows: pd.DataFrame, name: str, area: float, opacity: float
) -> Spec:
    """`area` is the part of the square that the circles cover together."""
    say, top = findings.say, float(rows["share"].max())
    tips = [tip("label", say("column.topic")), tip("share", say("column.share"), ".1%")]
    biggest = alt.ExprRef(f"width * width * {min(area * top, 0.035):.5f}")
    size = alt.Scale(domain=[0, top], range=[0, biggest])
    key = alt.Legend(title=None, columns=2, symbolSize=0, labelLimit=230, labelOffset=0)
    fill = alt.Scale(range=[ACCENT if opacity < 1 else "#cfe0e2"])
    circles = (
        _at("x", "y")
        .transform_filter("isValid(datum.topic)")
        .mark_circle(opacity=1, fillOpacity=opacity, stroke=ACCENT, strokeWidth=0.8)
        .encode(
            size=alt.Size("share:Q", scale=size, legend=None),
            color=alt.Color("label:N", sort=None, scale=fill, legend=key),
            tooltip=tips,
        )
    )
    numbers = (
        _at("nx", "ny")
        .transform_filter("isValid(datum.topic)")
        .mark_text(fontSize=12 if len(findings.topics) <= 50 else 9)
        .encode(text="topic:N", tooltip=tips)
    )
    chart = alt.layer(lines, circles, numbers, data=ROWS).properties(width=_SIDE, height=_SIDE)
    note = say(f"{name}.note", linked=LINKED)
    return finish(chart, rows, say(f"{name}.title"), note, square=True)


def _in_unit_square(points: Floats) -> Floats:
    """Centred, with one scale for both axes."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    scaled: Floats = (points - middle) / max(np.ptp(points, axis=0).max(), 1e-9)
    return scaled


def _spread(points: Floats, gap: float) -> Floats:
    """Push apart the points that are closer than `gap`, or than their number leaves room for."""
    gap = min(gap, 0.7 / len(points) ** 0.5)
    turns = np.arange(len(points))  # a different nudge each, for points that coincide
    points = points + 1e-6 * np.column_stack([np.cos(turns), np.sin(turns)])
    for _ in range(_ROUNDS):
        apart = points[:, None] - points
        distances = np.linalg.norm(apart, axis=2, keepdims=True).clip(1e-12)
        push = (apart / distances * (gap - distances).clip(0)).sum(axis=1)
        points = (points + push / 3).clip(-0.56, 0.56)
    return np.asarray(points)
