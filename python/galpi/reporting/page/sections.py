"""What the page's tables and sentences say, as plain values for the template."""

import re
from typing import Any

import numpy as np
import pandas as pd

from galpi.analysis.periods import dates_of
from galpi.analysis.shares import articles_of, is_grouped
from galpi.evaluation.matching import CAME_BACK
from galpi.models.ctm import CTM
from galpi.reporting.charts.groups import group_name
from galpi.reporting.charts.maps import LINKED
from galpi.reporting.charts.over_time import DATE_FORMATS
from galpi.reporting.charts.topics import RELEVANCE, RELEVANCE_STEP
from galpi.reporting.findings import Findings
from galpi.reporting.study_tables import correlation_table
from galpi.reporting.wording import printable

Values = dict[str, Any]

LONGEST_TITLE = 160
_LINK_COLUMNS = ("url", "link", "링크", "주소")
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]{1,2000}", re.IGNORECASE)
_WORDS, _PAIRS, _OPENING = 10, 10, 110


def contents(findings: Findings) -> Values:
    model, corpus, dates = findings.model, findings.corpus, findings.dates
    pairs = correlation_table(model) if isinstance(model, CTM) else None
    return {
        "findings": findings,
        "topics": _topics(findings),
        "n_articles": len(np.unique(articles_of(corpus)[corpus.counted])),
        "days": sorted({str(day.date()) for day in (dates.min(), dates.max()) if len(dates)}),
        "by": group_name(findings),
        "pairs": None if pairs is None else pairs.head(_PAIRS).to_dict("records"),
        "linked": LINKED,
        "relevance": {"value": RELEVANCE, "step": RELEVANCE_STEP},
        "recommendation": _recommendation(findings),
    }


def number(value: float, format_: str) -> str:
    return "–" if pd.isna(value) else format(value, format_).replace("-", "−")


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else number(value, ".3f")


def article(findings: Findings, row: int) -> Values:
    """A row's heading, its outlet and date, and its address on the web if the file gave one."""
    record = findings.corpus.metadata.iloc[row]
    cells = {str(name).lower(): cell for name, cell in record.items() if pd.isna(cell) is False}
    title = printable(cells.get("title", ""), LONGEST_TITLE)
    day = dates_of(pd.Series([cells.get("date")]))[0]
    source = [printable(cells.get("press", ""), 40), "" if pd.isna(day) else str(day.date())]
    links = (str(cells.get(name, "")).strip() for name in _LINK_COLUMNS)
    is_group = is_grouped(findings.corpus) and bool(title)
    return {
        "title": title or _opening(findings, row),
        "passage": _opening(findings, row) if is_group else "",
        "source": " · ".join(filter(None, source)),
        "link": next(filter(_WEB_ADDRESS.fullmatch, links), None),
    }


def _opening(findings: Findings, row: int) -> str:
    corpus = findings.corpus
    if corpus.texts is None:
        return printable(" ".join(corpus.tokens(row)), _OPENING)
    spans = corpus.sentence_spans[slice(*corpus.arrays.document_starts[row : row + 2])]
    return printable(corpus.texts[row][spans[0, 0] : spans[-1, 1]], _OPENING)


def _topics(findings: Findings) -> list[Values]:
    """All that is known of each topic. What does not apply is None."""
    model, table = findings.model, findings.quality.set_index("topic", drop=False)
    table = table.reindex(columns=table.columns.union(["stability", "came_back"]))
    if trends := findings.trends:
        slopes = trends.slopes.set_index("topic")[["slope", "error", "p_corrected", "trend"]]
        peaks = trends.peaks.set_index("topic")["period"].dt.strftime(DATE_FORMATS[trends.freq])
        table = table.join(slopes).assign(peak=peaks)
    if comparison := findings.comparison:
        tests = comparison.tests.set_index("topic")
        highest = [printable(group, 40) for group in tests["highest"]]
        table = table.assign(differs=tests["differs"], p_groups=tests["p_corrected"], top=highest)

    words = model.top_words(_WORDS)
    phrases = model.top_phrases(_WORDS) if hasattr(model, "top_phrases") else None
    kinds = getattr(model, "topic_kind_", None)
    articles = findings.articles.groupby("topic")
    return [
        {"trend": "", "differs": False}
        | {str(name): value for name, value in values.items()}
        | {
            "name": findings.names[topic],
            "kind": kinds and kinds[topic],
            "is_stable": values["stability"] >= CAME_BACK if findings.n_seeds else None,
            "words": [printable(word, 40) for word, _ in words[topic]],
            "phrases": phrases and [(printable(text, 80), n) for text, n in phrases[topic]],
            "articles": [
                article(findings, row["document"]) | {"share": row["share"]}
                for row in articles.get_group(topic).to_dict("records")
            ],
        }
        for topic, values in zip(findings.topics, table.to_dict("records"), strict=True)
    ]


def _recommendation(findings: Findings) -> str:
    """`SearchResult.reason`, in the page's language."""
    say, search = findings.say, findings.search
    if search is None:
        return ""
    reasons = [say(f"search.{search.rule}", n=search.best_n_topics)]
    if search.rule in ("balance", "plateau"):
        alone = {
            "perplexity": search.lowest_perplexity_at,
            "npmi": search.highest_coherence_at,
            "stability": search.most_stable_at,
        }
        choices = (f"{say(f'column.{name}')} {at}" for name, at in alone.items() if at)
        reasons.append(say("search.alone", choices=", ".join(choices)))
    if search.edge:
        reasons.append(say(f"search.{search.edge}"))
    used = findings.model.get_params().get("n_topics", search.best_n_topics)
    if used != search.best_n_topics:
        reasons.append(say("search.overruled", n=used))
    return " ".join(reasons)
