"""`galpi fit`."""

from pathlib import Path
from typing import Annotated

import typer

from galpi.commands.options import (
    FileOptions,
    Files,
    GroupOptions,
    ModelOptions,
    Out,
    RunOptions,
    TermOptions,
    Topics,
)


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
    run: RunOptions,
) -> None:
    """Find the topics in articles, and write the model and its tables."""
    from galpi.commands import estimators, inputs, results
    from galpi.commands.folder import ResultFolder
    from galpi.commands.training import saving_if_stopped, train
    from galpi.models import load
    from galpi.reporting.tables import topic_table
    from galpi.reporting.terminal import print_topics

    folder = ResultFolder(out, results.FIT_FILES, files)
    if resume is None:
        model = estimators.new_model(settings, topics, run)
    else:
        model = estimators.running_as(load(resume), run)
        estimators.check_same_settings(model, settings, topics)
    unit = inputs.group_unit(grouping)
    articles = inputs.read_corpus(files, reading, run, **inputs.term_arguments(terms, run, files))
    corpus = inputs.documents_for(model, articles, unit, grouping.stride)
    with saving_if_stopped(model, folder):
        train(model, corpus, settings.sweeps)
        with folder.filling() as staging:
            results.write_fit(staging, model, corpus)
    print_topics(topic_table(model, n_words=10))
