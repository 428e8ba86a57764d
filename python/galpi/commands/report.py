"""`galpi report`."""

from pathlib import Path
from typing import Annotated

import typer

from galpi.commands.options import (
    FileOptions,
    Files,
    GroupOptions,
    ModelPath,
    ReportOptions,
    RunOptions,
    TermOptions,
)


def report(
    *,
    model: ModelPath,
    files: Files,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="DIR", help="Folder for the results; else the model's."
        ),
    ] = None,
    reporting: ReportOptions,
    grouping: GroupOptions,
    reading: FileOptions,
    terms: TermOptions,
    run: RunOptions,
) -> None:
    """Write a fit's results again from its saved model, as with new topic names."""
    from galpi.analysis.shares import as_seen_by, is_training_corpus
    from galpi.commands import estimators, inputs, results, topic_files
    from galpi.models import load
    from galpi.reporting.findings import Findings
    from galpi.reporting.folder import FIT_FILES, RECORD_FILE, SEARCH_FILE, ResultFolder, model_file
    from galpi.reporting.outputs import write_essentials
    from galpi.reporting.records import recall_search, recall_study

    path = model_file(model)
    fitted = estimators.running_as(load(path), run)
    folder = ResultFolder(out or path.parent, FIT_FILES, files)
    if problem := topic_files.give_names(fitted, topic_files.read_names(reporting.names)):
        raise ValueError(problem)
    grouping = inputs.grouping_as_trained(grouping, fitted)
    unit = inputs.group_unit(grouping)
    steps = {"preparation": fitted.preparation_}
    if terms != TermOptions():
        steps = inputs.term_arguments(terms, run, files)
    articles = inputs.read_corpus(files, reading, run, **steps)
    corpus = inputs.documents_for(fitted, articles, unit, grouping.stride)

    earlier, stabilities = recall_study(path.parent / RECORD_FILE, fitted)
    corpus = as_seen_by(fitted, corpus)
    search = None
    if is_training_corpus(fitted, corpus):
        search = recall_search(path.parent / SEARCH_FILE, fitted, corpus)
    elif folder.path.resolve() == path.parent.resolve():
        raise ValueError(
            "These are not the documents that the model was trained on. Give the files and the "
            "options for reading, terms and groups that fit was given; or, for a report on other "
            "articles, another --out."
        )
    else:
        earlier = {"language": earlier.get("language"), "figures": earlier.get("figures")}
    choices, figure_format = results.choices_of(reporting, earlier)
    findings = Findings(fitted, corpus, search=search, **choices)
    if findings.n_seeds in stabilities:
        findings.stability = stabilities[findings.n_seeds]
    results.finish(findings, write_essentials(findings, folder), folder.path, figure_format)
