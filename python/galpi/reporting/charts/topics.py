"""Charts of the topics themselves: their size, words and quality."""

from collections import defaultdict
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from galpi.evaluation.matching import CAME_BACK
from galpi.models.words import rank_words
from galpi.reporting.charts.style import (
    ACCENT,
    GREY,
    INK,
    MUTED,
    PANEL_WIDTH,
    ROWS,
    WIDTH,
    Spec,
    finish,
    in_panels,
    labels,
    tip,
)
from galpi.reporting.findings import Findings
from galpi.reporting.wording import printable

RELEVANCE, RELEVANCE_STEP = 0.6, 0.1
_WORDS_IN_DETAIL, _WORDS_IN_PANEL = 15, 10
_MOST_PANELS = 60


def shares(findings: Findings) -> Spec:
    return _bars(findings, "share", ".1%", least=0)


def coherence(findings: Findings) -> Spec:
    return _bars(findings, "npmi", ".2f", least=0)


def stability(findings: Findings) -> Spec:
    return _bars(findings, "stability", ".2f", least=CAME_BACK)


def words(findings: Findings) -> Spec:
    topics = largest(findings, _MOST_PANELS)
    rows = _word_rows(findings, topics, _WORDS_IN_PANEL, [1.0])
    rows = rows.assign(label=labels(findings, rows["topic"]), order=rows["topic"])
    rows["rank"] = [ranks[0] for ranks in rows.pop("ranks")]
    bars, texts = _word_marks(alt.Chart(), findings)
    panel = alt.layer(
        bars.mark_bar(color=ACCENT, opacity=0.22),
        texts.mark_text(align="left", dx=4, limit=PANEL_WIDTH - 4),
        data=ROWS,
    ).properties(width=PANEL_WIDTH, height=18 * int(rows["rank"].max()))
    chart = in_panels(panel, len(topics)).resolve_scale(x="independent")
    note = findings.say("words.note") + some_topics_note(findings, topics)
    return finish(chart, rows, findings.say("words.title"), note)


def relevant_words(findings: Findings) -> Spec:
    """One topic's words, ranked by the parameters `topic` and `weight`."""
    weights = np.linspace(0, 1, round(1 / RELEVANCE_STEP) + 1).tolist()
    rows = _word_rows(findings, findings.topics, _WORDS_IN_DETAIL, weights)
    bars, texts = _word_marks(alt.Chart(), findings)
    chart = (
        alt.layer(
            bars.mark_bar(color=ACCENT, opacity=0.55, height=13).encode(
                alt.X("p:Q", title=None, axis=alt.Axis(format="~%", tickCount=4))
            ),
            alt.Chart()
            .mark_tick(color=INK, thickness=2, size=19, opacity=1)
            .encode(x="overall:Q", y=_RANK),
            texts.mark_text(align="right", dx=-8, fontSize=13, limit=96),
            data=ROWS,
        )
        .transform_filter("datum.topic == topic")
        .transform_calculate(rank=f"datum.ranks[round(weight / {RELEVANCE_STEP})]")
        .transform_filter("datum.rank > 0")
        .add_params(alt.param("topic", findings.topics[0]), alt.param("weight", RELEVANCE))
        .properties(width=WIDTH, height=24 * min(_WORDS_IN_DETAIL, len(findings.corpus.vocabulary)))
    )
    return finish(chart, rows, findings.say("words.title"), margin=106)


def largest(findings: Findings, n: int) -> list[int]:
    """The n largest topics, in the order of their numbers."""
    return sorted(sorted(findings.topics, key=lambda topic: -findings.topic_shares[topic])[:n])


def some_topics_note(findings: Findings, drawn: list[int]) -> str:
    if len(drawn) == len(findings.topics):
        return ""
    return " " + findings.say("figure.some_topics", n=len(drawn), total=len(findings.topics))


_RANK = alt.Y("rank:O", axis=None)


def _word_marks(base: alt.Chart, findings: Findings) -> tuple[Any, Any]:
    say = findings.say
    tips = [tip("word", say("column.word")), tip("p", say("column.probability"), ".2%")]
    base = base.encode(y=_RANK, tooltip=tips)
    return base.encode(x=alt.X("p:Q", axis=None)), base.encode(x=alt.value(0), text="word:N")


def _word_rows(findings: Findings, topics: list[int], n: int, weights: list[float]) -> pd.DataFrame:
    """Each word's rank in its topic at each weight of relevance: 0 if not among the first n."""
    model = findings.model
    ranks: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * len(weights))
    for step, weight in enumerate(weights):
        ranked = rank_words(model._fitted(), n, "relevance", weight)
        for number in topics:
            for rank, term in enumerate(ranked[number].tolist(), 1):
                ranks[number, term][step] = rank
    topic, word = np.array(list(ranks)).T
    return pd.DataFrame(
        {
            "topic": topic,
            "ranks": list(ranks.values()),
            "word": [printable(model.vocabulary_[number], 40) for number in word],
            "p": model.topic_word_[topic, word],
            "overall": (model.topic_shares_ @ model.topic_word_)[word],
        }
    )


def _bars(findings: Findings, measure: str, format_: str, least: float) -> Spec:
    """A bar per topic, the highest first; grey where it is below `least`."""
    say, quality = findings.say, findings.quality
    rows = pd.DataFrame({"label": labels(findings, quality["topic"]), "value": quality[measure]})
    rows = rows.sort_values("value", ascending=False, kind="stable")
    base = alt.Chart().encode(y=alt.Y("label:N", title=None, sort=None))
    bars = base.mark_bar(height=11).encode(
        x=alt.X("value:Q", axis=None, scale=alt.Scale(nice=False)),
        color=alt.condition(alt.datum.value >= least, alt.value(ACCENT), alt.value(GREY)),
    )
    figures = (
        base.transform_calculate(end="max(datum.value, 0)")
        .mark_text(align="left", dx=5, color=MUTED, fontSize=11)
        .encode(x="end:Q", text=alt.Text("value:Q", format=format_))
    )
    chart = alt.layer(bars, figures, data=ROWS).properties(width=420, height=22 * len(rows))
    return finish(chart, rows, say(f"bars.{measure}"), say(f"bars.{measure}_note"))
