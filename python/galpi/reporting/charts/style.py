"""What all charts share: colours, type, and the way that data enters them."""

from collections.abc import Iterable
from textwrap import wrap
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from rich.cells import cell_len

from galpi.reporting.findings import Findings
from galpi.reporting.fonts import SANS

Spec = dict[str, Any]

INK, MUTED, RULE, GREY = "#1f2429", "#636b74", "#e6e3dd", "#b4bac0"
ACCENT, HOT, COLD = "#1f6470", "#bd4a2f", "#3467a8"
WIDTH, PANEL_WIDTH, PANEL_COLUMNS = 620, 150, 4
ROWS = alt.NamedData("rows")
_DIGITS, _LINE = 5, 110

_CONFIG = {
    "font": f"{SANS}, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "title": {
        **{"anchor": "start", "offset": 16, "fontSize": 15, "fontWeight": "normal", "color": INK},
        **{"subtitleColor": MUTED, "subtitleFontSize": 11, "subtitlePadding": 6},
    },
    "axis": {
        **{"domain": False, "ticks": False, "gridColor": RULE, "labelPadding": 6},
        **{"labelColor": MUTED, "labelFontSize": 11, "titlePadding": 8},
        **{"titleColor": MUTED, "titleFontSize": 11, "titleFontWeight": "normal"},
    },
    "axisBand": {"labelColor": INK, "labelFontSize": 12, "labelLimit": 190},
    "header": {
        **{"labelAnchor": "start", "labelColor": INK, "labelFontSize": 12, "labelPadding": 6},
        "labelLimit": PANEL_WIDTH,
    },
    "legend": {
        **{"orient": "bottom", "labelColor": INK, "labelFontSize": 11, "symbolLimit": 0},
        **{"titleColor": MUTED, "titleFontSize": 11, "titleFontWeight": "normal"},
    },
    "facet": {"spacing": 22},
    "text": {"color": INK, "fontSize": 12},
}


def finish(chart: Any, rows: pd.DataFrame, title: str, note: str = "", **layout: Any) -> Spec:
    """Users' text enters as data or as a title, and never as a field's name or an expression.

    `layout` tells the page how to fit the chart to its width: see page/report.js.
    """
    spec: Spec = chart.to_dict(validate=False)
    return spec | {
        "title": {"text": title, "subtitle": _in_lines(note)},
        "padding": 14,
        "config": _CONFIG,
        "datasets": {"rows": _records(rows)},
        "usermeta": layout,
    }


def labels(findings: Findings, topics: Iterable[int]) -> list[str]:
    return [f"{topic}\u2002{findings.names[topic]}" for topic in topics]


def panel_axis(margin: int, **settings: Any) -> alt.Axis:
    """A vertical axis that takes the same room whatever its labels, so that panels line up."""
    return alt.Axis(minExtent=margin, maxExtent=margin, labelFlush=True, **settings)


def tip(field: str, title: str, format_: str = "") -> alt.Tooltip:
    if format_:
        return alt.Tooltip(f"{field}:Q", title=title, format=format_)
    return alt.Tooltip(f"{field}:N", title=title)


def in_panels(chart: Any, n_panels: int) -> Any:
    """A small chart for each `label`, sorted by `order`, with its own axes and vertical scale."""
    panel = alt.Facet("label:N", title=None, sort=alt.EncodingSortField("order", "min"))
    faceted = chart.facet(panel, columns=min(n_panels, PANEL_COLUMNS))
    return faceted.resolve_scale(y="independent").resolve_axis(x="independent")


def _in_lines(note: str) -> list[str]:
    """Vega wraps no text. A letter of Hangul is about two of Latin."""
    return wrap(note, _LINE * len(note) // cell_len(note)) if note else []


def _records(rows: pd.DataFrame) -> list[dict[Any, Any]]:
    return [{name: _short(value) for name, value in row.items()} for row in rows.to_dict("records")]


def _short(value: object) -> object:
    if isinstance(value, float):
        return float(f"{value:.{_DIGITS}g}") if np.isfinite(value) else None
    return value
