"""A few articles, with each sentence in the colour of its topic."""

from collections import Counter
from typing import Any

import numpy as np

from galpi.analysis.shares import Codes, articles_of, rows_to_show
from galpi.reporting.findings import Findings
from galpi.reporting.page.sections import LONGEST_TITLE, article
from galpi.reporting.wording import printable
from galpi.token_arrays import gather_ranges

_ARTICLES, _SENTENCES, _COLOURS = 4, 10, 10


def excerpts(findings: Findings) -> list[dict[str, Any]] | None:
    """For each of the largest topics, the article that most mixes it with a second topic.

    None if the corpus has no running text.
    """
    corpus = findings.corpus
    if corpus.texts is None or not corpus.arrays.has_sentences:
        return None
    if len(findings.topics) < 2:
        return []
    rows = rows_to_show(corpus)
    lengths = corpus.arrays.lengths[rows]
    rows = rows[lengths >= np.median(lengths)]
    shares = findings.shares[:, findings.topics][rows]
    main, second = shares.argmax(axis=1), np.partition(shares, -2, axis=1)[:, -2]
    largest = [t for t in np.argsort(-findings.topic_shares[findings.topics]) if t in main]
    chosen = [rows[np.where(main == topic, second, -1).argmax()] for topic in largest[:_ARTICLES]]
    owners = articles_of(corpus)
    found = [
        _excerpt(findings, np.flatnonzero(owners == owner))
        for owner in dict.fromkeys(owners[chosen].tolist())
    ]
    counts = Counter(t for it in found for _, t in it["sentences"] if t is not None)
    colours = {topic: colour for colour, (topic, _) in enumerate(counts.most_common(_COLOURS))}
    return [excerpt | {"colours": colours} for excerpt in found]


def _excerpt(findings: Findings, rows: Codes) -> dict[str, Any]:
    """`rows` are one article's: itself, or its groups."""
    heading = article(findings, int(rows[findings.corpus.counted[rows]][0]))
    sentences = _sentences(findings, rows, heading["title"])
    shown = sentences[:_SENTENCES]
    key = list(dict.fromkeys(topic for _, topic in shown if topic is not None))
    return heading | {"key": key, "sentences": shown, "is_cut": len(sentences) > len(shown)}


def _sentences(findings: Findings, rows: Codes, title: str) -> list[tuple[str, int | None]]:
    """Each sentence after the title, and its main topic if that topic is shown."""
    corpus, fit = findings.corpus, findings.model._fitted()
    assert corpus.texts is not None
    _, tokens = fit.predictor.infer(fit.core_corpus(corpus.arrays.take(rows)), True, 1)
    numbers, _ = gather_ranges(corpus.arrays.document_starts, rows)
    spans = map(tuple, corpus.sentence_spans[numbers].tolist())
    # Keyed by span, since groups may overlap.
    by_span = dict(zip(spans, tokens.reshape(-1, fit.n_topics), strict=True))
    text = corpus.texts[rows[0]]
    head, _, body = text.partition("\n\n")
    title_end = len(head) if body.strip() and printable(head, LONGEST_TITLE) == title else 0
    sentences = []
    for (start, end), counts in by_span.items():
        topic = int(counts.argmax())
        is_shown = counts[topic] > 0 and topic in findings.names
        if end > title_end:
            sentences.append((printable(text[start:end], 400), topic if is_shown else None))
    return sentences
