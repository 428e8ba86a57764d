"""Charts by date."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from galpi.analysis.over_time import Trends
from galpi.analysis.periods import periods_of
from galpi.reporting.charts.style import (
    ACCENT,
    COLD,
    GREY,
    HOT,
    MUTED,
    PANEL_WIDTH,
    ROWS,
    WIDTH,
    Spec,
    finish,
    in_panels,
    labels,
    panel_axis,
    tip,
)
from galpi.reporting.charts.topics import some_topics_note
from galpi.reporting.findings import Findings

DATE_FORMATS = {"day": "%Y-%m-%d", "week": "%Y-%m-%d", "month": "%Y-%m", "year": "%Y"}
_MOST_PANELS, _MARGIN = 32, 34
_THIN = 5, 50  # a period is thin below a tenth of the usual size, within these bounds
_DRAWN = 0.8  # of the articles, at least
_MARKS = {"hot": "▲ ", "cold": "▼ ", "": ""}


def trends(findings: Findings) -> Spec:
    """A panel per topic: the hot ones, then the cold ones, then the rest by size."""
    found = _trends_of(findings)
    slopes = found.slopes.assign(place=found.slopes["trend"].map({"hot": 0, "cold": 1, "": 2}))
    slopes = slopes.sort_values(["place", "share"], ascending=[True, False]).head(_MOST_PANELS)
    panels = slopes[["topic", "trend"]].assign(
        order=range(len(slopes)),
        label=slopes["trend"].map(_MARKS) + labels(findings, slopes["topic"]),
    )
    colours = alt.Scale(domain=["hot", "cold", ""], range=[HOT, COLD, MUTED])
    colour = alt.Color("trend:N", scale=colours, legend=None)
    panel = _band(findings, colour, n_dates=2).properties(width=PANEL_WIDTH - 20, height=72)
    note = findings.say("trends.note") + _thin_note(findings)
    note += some_topics_note(findings, list(panels["topic"]))
    rows = _rows(found).merge(panels, on="topic")
    title = findings.say("trends.figure", per=findings.say(f"per.{found.freq}"))
    return finish(in_panels(panel, len(panels)), rows, title, note, margin=_MARGIN)


def one_trend(findings: Findings) -> Spec:
    """The topic in the parameter `topic`."""
    chart = (
        _band(findings, alt.value(ACCENT), n_dates=3)
        .transform_filter("datum.topic == topic")
        .add_params(alt.param("topic", findings.topics[0]))
        .properties(width=WIDTH, height=150)
    )
    rows, note = _rows(_trends_of(findings)), _thin_note(findings)
    return finish(chart, rows, findings.say("trends.title"), note, margin=_MARGIN)


def volume(findings: Findings) -> Spec:
    say, found = findings.say, _trends_of(findings)
    periods = found.shares.drop_duplicates("period")
    ends = (periods_of(pd.DatetimeIndex(periods["period"]), found.freq) + 1).start_time
    rows = pd.DataFrame(
        {"date": _days(periods["period"]), "end": _days(ends), "n": periods["n_articles"].array}
    )
    chart = (
        alt.Chart(ROWS, width=WIDTH, height=110)
        .mark_rect(color=GREY, stroke="white", strokeWidth=min(40 / len(rows), 1))
        .encode(
            x=_time_axis(periods, found.freq, n_dates=4),
            x2="end:T",
            y=alt.Y("n:Q", title=None, axis=alt.Axis(tickCount=3, format=",d", tickMinStep=1)),
            y2=alt.datum(0),
            tooltip=[_date_tip(findings), tip("n", say("column.articles"), ",")],
        )
    )
    return finish(chart, rows, say("trends.volume", per=say(f"per.{found.freq}")))


def _trends_of(findings: Findings) -> Trends:
    assert findings.trends is not None
    return findings.trends


def _days(dates: Any) -> list[str]:
    return [date.date().isoformat() for date in dates]


def _fewest_articles(found: Trends) -> int:
    """A thin period would be a spike that hides the rest. It is not drawn, unless most are thin."""
    sizes = found.shares.drop_duplicates("period")["n_articles"].to_numpy()
    usual = np.median(sizes.repeat(sizes))
    fewest = int(np.clip(usual // 10, *_THIN))
    full = sizes[sizes >= fewest]
    return fewest if 1 < len(full) < len(sizes) and full.sum() >= _DRAWN * sizes.sum() else 0


def _drawn(found: Trends) -> pd.DataFrame:
    return found.shares[found.shares["n_articles"] >= _fewest_articles(found)]


def _thin_note(findings: Findings) -> str:
    fewest = _fewest_articles(_trends_of(findings))
    return " " + findings.say("trends.thin", n=fewest) if fewest else ""


def _rows(found: Trends) -> pd.DataFrame:
    shares = _drawn(found)
    rows = shares[["topic", "share", "low", "high"]].round(4)
    return rows.assign(date=_days(shares["period"]), n=shares["n_articles"])


def _time_axis(shares: pd.DataFrame, freq: str, n_dates: int) -> alt.X:
    """In UTC, as the dates are parsed, so that the reader's time zone moves none of them."""
    starts = pd.DatetimeIndex(shares["period"].unique())
    even = pd.date_range(starts[0], starts[-1], periods=n_dates)
    ticks = starts[np.unique(starts.get_indexer(even, method="nearest"))]
    axis = alt.Axis(
        values=ticks.as_unit("ms").astype(np.int64).tolist(),
        format=DATE_FORMATS[freq],
        grid=False,
        labelFlush=True,
        labelFontSize=10,
    )
    return alt.X("date:T", title=None, scale=alt.Scale(type="utc"), axis=axis)


def _date_tip(findings: Findings) -> alt.Tooltip:
    format_, title = DATE_FORMATS[_trends_of(findings).freq], findings.say("column.period")
    return alt.Tooltip("date:T", title=title, format=format_, formatType="utc")


def _band(findings: Findings, colour: Any, n_dates: int) -> Any:
    say, found = findings.say, _trends_of(findings)
    base = alt.Chart().encode(x=_time_axis(_drawn(found), found.freq, n_dates), color=colour)
    axis = panel_axis(_MARGIN, format="~%", tickCount=n_dates, labelFontSize=10)
    band = base.mark_area(opacity=0.16).encode(y=alt.Y("low:Q", title=None, axis=axis), y2="high:Q")
    tips = [_date_tip(findings), tip("share", say("column.share"), ".1%")]
    line = base.mark_line(strokeWidth=1.6, strokeJoin="round").encode(
        y="share:Q", tooltip=[*tips, tip("n", say("column.articles"), ",")]
    )
    return alt.layer(band, line, data=ROWS)
