"""`galpi.Study`, `galpi.report` and `galpi.search_figure`."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from galpi.corpus import Corpus
from galpi.evaluation.recommendation import SearchResult
from galpi.models.base import TopicModel
from galpi.reporting.charts import figures_of
from galpi.reporting.charts.training import search_curves
from galpi.reporting.drawing import FORMATS, Figure
from galpi.reporting.findings import Findings
from galpi.reporting.folder import FIT_FILES, ResultFolder
from galpi.reporting.outputs import write_essentials, write_the_rest
from galpi.reporting.page import write_report
from galpi.reporting.study_tables import further_tables, main_tables
from galpi.reporting.wording import Wording


class Study:
    """A fitted model and a corpus, as tables, figures and a report. Name the topics first.

    Args:
        language: "ko" or "en"; by default Korean if the model's words are.
        title: The report's heading.
        by: The metadata column to compare by; by default `press`, if there is one.
        freq: "day", "week", "month" or "year"; by default, chosen from the dates.
        n_seeds: Refits for stability; by default three, and fewer or none for a large corpus.
        intervals: Whether the tables include credible intervals; by default, for a small corpus.
        search: What `galpi.search` returned, to show how the number of topics was chosen.
    """

    def __init__(
        self,
        model: TopicModel,
        corpus: Corpus,
        *,
        language: str | None = None,
        title: str | None = None,
        by: str | None = None,
        freq: str | None = None,
        n_seeds: int | None = None,
        intervals: bool | None = None,
        search: SearchResult | None = None,
    ) -> None:
        self._findings = Findings(
            model,
            corpus,
            language=language,
            title=title,
            by=by,
            freq=freq,
            n_seeds=n_seeds,
            intervals=intervals,
            search=search,
        )

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The sheets of tables.xlsx, by name."""
        tables = main_tables(self._findings) | further_tables(self._findings)
        return {name: table.copy() for name, table in tables.items()}

    @property
    def figure_names(self) -> list[str]:
        """The figures that apply to this model and corpus."""
        return list(figures_of(self._findings))

    def figure(self, name: str) -> Figure:
        """A figure to show in a notebook, or to `save` as PNG, SVG or PDF."""
        figures = figures_of(self._findings)
        if name not in figures:
            raise ValueError(f"This study has no figure {name!r}. It has {', '.join(figures)}.")
        return Figure(figures[name](self._findings))

    def report(self, path: str | PathLike[str] = "report.html") -> None:
        """Write the report: one HTML file that needs no network."""
        write_report(self._findings, Path(path))

    def save(self, folder: str | PathLike[str], figures: str | None = "png") -> None:
        """Write all that `galpi fit` writes. Earlier results there move to `earlier/`."""
        if figures not in (*FORMATS, None):
            raise ValueError(f"figures must be 'png', 'svg', 'pdf' or None, not {figures!r}.")
        results = ResultFolder(Path(folder), FIT_FILES)
        main = write_essentials(self._findings, results)
        write_the_rest(self._findings, main, results.path, figures)


def report(
    model: TopicModel, corpus: Corpus, path: str | PathLike[str] = "report.html", **options: Any
) -> None:
    """Write the report: one HTML file that needs no network. The options are `Study`'s."""
    Study(model, corpus, **options).report(path)


def search_figure(result: SearchResult, language: str = "ko") -> Figure:
    """The curves of a `galpi.search`, with the recommended number of topics marked."""
    if not isinstance(result, SearchResult):
        raise TypeError(f"Expected what galpi.search returns, not {type(result).__name__}.")
    return Figure(search_curves(result, Wording(language, [])))
