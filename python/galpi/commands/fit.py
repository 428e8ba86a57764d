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
    checkpoint: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep training here; the same command goes on from it."),
    ] = None,
    checkpoint_every: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Sweeps between checkpoints.")
    ] = None,
    settings: ModelOptions,
    grouping: GroupOptions,
    reading: FileOptions,
    terms: TermOptions,
    reporting: ReportOptions,
    run: RunOptions,
) -> None:
    """Find the topics in articles, and write the model, a report, tables and figures."""
    from galpi.commands import estimators, inputs, results, topic_files, workers
    from galpi.commands.training import saving_if_stopped, train
    from galpi.models import load
    from galpi.models.chains import check_shareable
    from galpi.models.checkpoints import Checkpoint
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
    inputs.check_no_groups(unit, run)
    if run.scheduler is not None:
        check_shareable(model)
    Checkpoint.at(checkpoint, checkpoint_every)  # a bad path fails before the long work
    choices, figure_format = results.choices_of(reporting, {})
    steps = inputs.term_arguments(terms, run, files)
    with workers.connected(run) as client:
        documents = inputs.read_in_place(files, reading, run, client=client, **steps)
        corpus = search = None
        if not workers.is_too_large_to_report(documents):
            corpus = inputs.documents_for(model, workers.here(documents), unit, grouping.stride)
            documents = documents if client else corpus
            if reporting.by is not None:
                column_to_compare(corpus, reporting.by)
            search = recall_search(folder.path / SEARCH_FILE, model, corpus)
        if topics is None and resume is None and "n_topics" in model.get_params():
            if search:
                model.set_params(n_topics=search.best_n_topics)
            why = (
                "as galpi search recommended" if search else "the default; galpi search can choose"
            )
            logger.info("Using %d topics, %s.", model.get_params()["n_topics"], why)

        with saving_if_stopped(model, folder):
            saving = {"checkpoint": checkpoint, "checkpoint_every": checkpoint_every}
            train(model, documents, settings.sweeps, **saving)
            if problem := topic_files.give_names(model, names):
                logger.warning("%s The names are not used; galpi report can add them.", problem)
            if corpus is None:
                workers.write_without_report(model, documents, folder)
                return
            findings = Findings(model, corpus, search=search, **choices)
            main = write_essentials(findings, folder)
    results.finish(findings, main, folder.path, figure_format)
