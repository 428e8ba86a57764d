"""`galpi infer`."""

from pathlib import Path
from typing import Annotated

import typer

from galpi.commands.options import FileOptions, Files, GroupOptions, ModelPath, Out, RunOptions


def infer(
    *,
    model: ModelPath,
    files: Files,
    out: Out = Path("galpi-inferred"),
    titles: Annotated[bool, typer.Option(help="Analyse each title with its text.")] = True,
    grouping: GroupOptions,
    reading: FileOptions,
    run: RunOptions,
) -> None:
    """Give new articles the topics of a fitted model."""
    from galpi.commands import estimators, inputs
    from galpi.models import load
    from galpi.reporting.csv_files import write_tables
    from galpi.reporting.folder import DOCUMENT_FILES, MODEL_FILE, ResultFolder
    from galpi.reporting.tables import document_tables

    folder = ResultFolder(out, DOCUMENT_FILES, files)
    if (folder.path / MODEL_FILE).exists():
        raise ValueError(f"{out} holds the results of a fit. Choose another --out.")
    path = model / MODEL_FILE if model.is_dir() else model
    fitted = estimators.running_as(load(path), run)
    unit = inputs.group_unit(grouping)
    articles = inputs.read_corpus(
        files, reading, run, titles=titles, preparation=fitted.preparation_
    )
    corpus = inputs.documents_for(fitted, articles, unit, grouping.stride)
    doc_topic = fitted.transform(corpus)
    with folder.filling() as staging:
        write_tables(document_tables(fitted, corpus, doc_topic), staging)
