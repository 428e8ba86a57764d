"""`galpi fit`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from galpi.commands.options import (
    FileOptions,
    Files,
    GroupOptions,
    ModelOptions,
    Out,
    ReportOptions,
    RunOptions,
    TermOptions,
    Topics,
)

logger = logging.getLogger("galpi")


def fit(
    *,
    files: Files,
    out: Out = Path("galpi-results"),
    topics: Topics = None,
    resume: Annotated[
        Path | None,
        typer.Option(metavar="MODEL", help="Go on training this model, on the same articles."),
    ] = None,
    settings: ModelOptions,
    grouping: GroupOptions,
    reading: FileOptions,
    terms: TermOptions,
    reporting: ReportOptions,
    run: RunOptions,
) -> None:
    """Find the topics in articles, and write the model, a report, tables and figures."""
    from galpi.commands import estimators, inputs, results, topic_files
    from galpi.commands.training import saving_if_stopped, train
    from galpi.models import load
    from galpi.reporting.findings import Findings, column_to_compare
    from galpi.reporting.folder import FIT_FILES, SEARCH_FILE, ResultFolder
    from galpi.reporting.outputs import write_essentials
    from galpi.reporting.records import recall_search

    folder = ResultFolder(out, FIT_FILES, files)
    if resume is None:
        model = estimators.new_model(settings, topics, run)
    else:
        model = estimators.running_as(load(resume), run)
        estimators.check_same_settings(model, settings, topics)
    names = topic_files.read_names(reporting.names)
    unit = inputs.group_unit(grouping)
    articles = inputs.read_corpus(files, reading, run, **inputs.term_arguments(terms, run, files))
    corpus = inputs.documents_for(model, articles, unit, grouping.stride)
    if reporting.by is not None:
        column_to_compare(corpus, reporting.by)
    search = recall_search(folder.path / SEARCH_FILE, model, corpus)
    if topics is None and resume is None and "n_topics" in model.get_params():
        if search:
            model.set_params(n_topics=search.best_n_topics)
        source = "as galpi search recommended" if search else "the default; galpi search can choose"
        logger.info("Using %d topics, %s.", model.get_params()["n_topics"], source)

    choices, figure_format = results.choices_of(reporting, {})
    with saving_if_stopped(model, folder):
        train(model, corpus, settings.sweeps)
        if problem := topic_files.give_names(model, names):
            logger.warning("%s The names are not used; galpi report can add them.", problem)
        findings = Findings(model, corpus, search=search, **choices)
        main = write_essentials(findings, folder)
    results.finish(findings, main, folder.path, figure_format)
