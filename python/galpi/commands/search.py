"""`galpi search`."""

import json
import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from galpi.commands.options import (
    Figures,
    FileOptions,
    Files,
    GroupOptions,
    ModelOptions,
    Out,
    ReportLanguage,
    RunOptions,
    TermOptions,
)
from galpi.reporting.terminal import print_table

if TYPE_CHECKING:
    from galpi.evaluation.recommendation import SearchResult

logger = logging.getLogger("galpi")

_NUMBERS = re.compile(r"(\d{1,5})(?:[-~](\d{1,5})(?::(\d{1,5}))?)?")
_SHOWN = {
    **{"n_topics": "{:d}", "perplexity": "{:,.1f}", "coherence": "{:.3f}"},
    **{"stability": "{:.2f}", "came_back": "{:.0%}", "score": "{:.2f}"},
}


def search(
    *,
    files: Files,
    out: Out = Path("galpi-results"),
    topics: Annotated[
        str | None,
        typer.Option(
            "--topics",
            "-k",
            metavar="LIST",
            help="Numbers to try, as 10,20,30 or 5-50:5; to suit the corpus if unset.",
        ),
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="Fits for each number of topics.")
    ] = 3,
    report_language: ReportLanguage = None,
    figures: Figures = None,
    settings: ModelOptions,
    grouping: GroupOptions,
    reading: FileOptions,
    terms: TermOptions,
    run: RunOptions,
) -> None:
    """Try numbers of topics and recommend one, which fit then uses."""
    from galpi.commands import estimators, inputs, results
    from galpi.evaluation import selection
    from galpi.reporting.charts.training import search_curves
    from galpi.reporting.csv_files import write_csv
    from galpi.reporting.drawing import Figure
    from galpi.reporting.folder import SEARCH_FILE, SEARCH_FILES, ResultFolder
    from galpi.reporting.records import search_record
    from galpi.reporting.wording import Wording

    folder = ResultFolder(out, SEARCH_FILES, files)
    model, grid = estimators.new_model(settings, None, run), _grid(topics)
    if grid and "n_topics" not in model.get_params():
        raise ValueError(f"{type(model).__name__} finds its own number. Leave out --topics.")
    unit = inputs.group_unit(grouping)
    articles = inputs.read_corpus(files, reading, run, **inputs.term_arguments(terms, run, files))
    corpus = inputs.documents_for(model, articles, unit, grouping.stride)
    result = selection.search(corpus, grid, model, seeds)
    with folder.filling() as staging:
        record = json.dumps(search_record(result, model, corpus))
        (staging / SEARCH_FILE).write_text(record, "ascii")
        write_csv(result.table, staging / "search.csv")
    if figure_format := results.figure_format_of(figures):
        say = Wording(report_language and report_language.value, corpus.vocabulary)
        Figure(search_curves(result, say)).save(folder.path / f"search.{figure_format}")
        logger.info("The curves are in %s.", folder.path / f"search.{figure_format}")
    _print(result)
    if result.rule != "inferred":
        logger.info("galpi fit with the same files and options now uses that number.")


def _grid(topics: str | None) -> list[int] | None:
    if topics is None:
        return None
    grid: list[int] = []
    for part in re.split(r"[,\s]+", topics.strip(", ")):
        match = _NUMBERS.fullmatch(part)
        first, last, step = (match[1], match[2] or match[1], match[3] or 1) if match else (0, 0, 0)
        if not 0 < int(first) <= int(last) or int(step) < 1:
            raise ValueError(
                f"--topics must be numbers from 1, as in 10,20,30, or a range with its step, as in "
                f"5-50:5; not {topics!r}."
            )
        grid += range(int(first), int(last) + 1, int(step))
    return grid


def _print(result: "SearchResult") -> None:
    table = result.table[list(_SHOWN)].dropna(axis="columns", how="all")
    shown = table.assign(**{name: table[name].map(_SHOWN[name].format) for name in table.columns})
    shown[""] = ["recommended" * (n == result.best_n_topics) for n in table["n_topics"]]
    print_table(shown, numbers=_SHOWN)
    print(f"\n{result.reason}")
    if table["score"].idxmax() != table["n_topics"].eq(result.best_n_topics).idxmax():
        print("Of numbers that score or predict about equally well, the smallest is preferred.")
