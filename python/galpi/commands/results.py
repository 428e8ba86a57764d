"""What `fit` and `report` share: the choices for a study, and writing it."""

import logging
from pathlib import Path
from typing import Any

import pandas as pd

from galpi.commands.options import FigureFormat, ReportOptions
from galpi.reporting.findings import Findings
from galpi.reporting.outputs import write_the_rest
from galpi.reporting.tables import topic_table
from galpi.reporting.terminal import print_topics

logger = logging.getLogger("galpi")


def choices_of(
    options: ReportOptions, earlier: dict[str, Any]
) -> tuple[dict[str, Any], str | None]:
    """The arguments of `Findings` and the figures' format. An option overrides `earlier`."""
    given = {
        "language": options.report_language and options.report_language.value,
        "title": options.report_title,
        "by": options.by,
        "freq": options.period and options.period.value,
        "n_seeds": options.seeds,
        "intervals": options.intervals,
        "figures": options.figures,
    }
    choices = {name: earlier.get(name) if it is None else it for name, it in given.items()}
    figures = choices.pop("figures")
    return choices, figure_format_of(figures)


def figure_format_of(option: Any) -> str | None:
    chosen = FigureFormat(option or FigureFormat.PNG)
    return None if chosen == FigureFormat.NONE else chosen.value


def finish(
    findings: Findings, main: dict[str, pd.DataFrame], folder: Path, figure_format: str | None
) -> None:
    """All that follows once the model is safe on disk."""
    model = findings.model
    if findings.is_economising and findings.is_training:
        logger.info(
            "The corpus is large, so stability gets %d of the usual 3 refits; --seeds sets that.",
            findings.n_seeds,
        )
    logger.info("Checking the topics and writing the report.")
    try:
        write_the_rest(findings, main, folder, figure_format)
    except BaseException:
        logger.warning(
            "The model is saved. To write the rest without training: galpi report %s FILE", folder
        )
        raise
    print_topics(topic_table(model, n_words=10), with_names=bool(model._fitted().names))
