"""Charts by outlet, or by whatever else the articles are compared."""

import altair as alt
import numpy as np
import pandas as pd

from galpi.reporting.charts.style import (
    ACCENT,
    COLD,
    HOT,
    ROWS,
    WIDTH,
    Spec,
    finish,
    labels,
    tip,
)
from galpi.reporting.charts.topics import largest, some_topics_note
from galpi.reporting.findings import Findings
from galpi.reporting.wording import printable

_MOST_GROUPS, _MOST_GROUPS_IN_DETAIL, _MOST_TOPICS = 16, 8, 60


def group_name(findings: Findings) -> str:
    by = findings.by or "press"
    return findings.say("groups.press") if by == "press" else printable(by, 40)


def comparison(findings: Findings) -> Spec:
    """Among hundreds of cells some stand out by chance, so only topics that differ have colour.

    A cell's colour is as strong as its interval is far from the topic's share of all articles.
    """
    assert findings.comparison is not None
    say, topics = findings.say, largest(findings, _MOST_TOPICS)
    rows = _rows(findings, _MOST_GROUPS)
    rows = rows[rows["topic"].isin(topics)]
    differs = rows["topic"].map(findings.comparison.tests.set_index("topic")["differs"])
    gaps = rows["overall"].clip(rows["low"], rows["high"]) - rows["overall"]
    rows = rows.assign(label=labels(findings, rows["topic"]), gap=gaps.where(differs, 0))
    reach = max(float(rows["gap"].abs().max()), 0.05)
    colours = alt.Scale(domain=[-reach, 0, reach], range=[COLD, "#f6f5f2", HOT], interpolate="rgb")
    heads = alt.Axis(orient="top", labelAngle=-45, labelLimit=130, labelFontSize=11)
    base = alt.Chart().encode(
        x=alt.X("group:N", title=None, sort=None, axis=heads),
        y=alt.Y("label:N", title=None, sort=None),
        tooltip=[tip("label", say("column.topic")), *_tips(findings)],
    )
    cells = base.mark_rect(stroke="white", strokeWidth=2, fillOpacity=0.7).encode(
        color=alt.Color("gap:Q", scale=colours, legend=None)
    )
    figures = (
        base.transform_calculate(percent="100 * datum.share")
        .mark_text(fontSize=11)
        .encode(text=alt.Text("percent:Q", format=".0f"))
    )
    n_drawn = rows["group"].nunique()
    chart = alt.layer(cells, figures, data=ROWS).properties(
        width=min(72 * n_drawn, WIDTH), height=26 * len(topics)
    )
    note = say("groups.note") + some_topics_note(findings, topics)
    if n_drawn < findings.n_groups:
        note += " " + say("groups.some", n=n_drawn, total=findings.n_groups)
    title = say("groups.figure", by=group_name(findings))
    return finish(chart, rows, title, note, least=185 + 30 * n_drawn, most=260 + 80 * n_drawn)


def one_comparison(findings: Findings) -> Spec:
    """The topic in the parameter `topic`."""
    rows = _rows(findings, _MOST_GROUPS_IN_DETAIL)
    names = alt.Axis(labelLimit=112, labelFontSize=11)
    base = alt.Chart().encode(
        y=alt.Y("group:N", title=None, sort=None, axis=names), tooltip=_tips(findings)
    )
    axis = alt.Axis(format="~%", tickCount=3)
    chart = (
        alt.layer(
            base.mark_rule(color=ACCENT, opacity=0.3, strokeWidth=4).encode(
                x=alt.X("low:Q", title=None, axis=axis), x2="high:Q"
            ),
            base.mark_circle(color=ACCENT, opacity=1, size=55).encode(x="share:Q"),
            data=ROWS,
        )
        .transform_filter("datum.topic == topic")
        .add_params(alt.param("topic", findings.topics[0]))
        .properties(width=WIDTH, height=21 * rows["group"].nunique())
    )
    return finish(chart, rows, findings.say("groups.figure", by=group_name(findings)), margin=122)


def _tips(findings: Findings) -> list[alt.Tooltip]:
    shares = [tip(name, findings.say(f"column.{name}"), ".1%") for name in ("share", "low", "high")]
    return [tip("group", findings.say("column.group")), *shares]


def _rows(findings: Findings, n_groups: int) -> pd.DataFrame:
    """The largest groups, each with its number of articles in its label."""
    assert findings.comparison is not None
    shares, n_topics = findings.comparison.shares, len(findings.topics)
    sizes = shares["n_articles"].to_numpy()[::n_topics]
    overall = np.average(shares["share"].to_numpy().reshape(-1, n_topics), axis=0, weights=sizes)
    rows = shares.head(n_groups * n_topics)
    names = [printable(group) for group in rows["group"][::n_topics]]
    # Two names may look alike once they are printable, and must not share a column.
    heads = [
        f"{name} ({size:,})" + " " * names[:place].count(name)
        for place, (name, size) in enumerate(zip(names, sizes, strict=False))
    ]
    return rows[["topic", "share", "low", "high"]].assign(
        group=np.repeat(heads, n_topics), overall=np.tile(overall, len(heads))
    )
