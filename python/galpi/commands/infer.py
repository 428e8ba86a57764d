"""`galpi infer`."""

from pathlib import Path
from typing import Annotated

import typer

from galpi.commands.options import FileOptions, Files, GroupOptions, Out, RunOptions


def infer(
    *,
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A model file, or the folder that fit wrote.")
    ],
    files: Files,
    out: Out = Path("galpi-inferred"),
    titles: Annotated[bool, typer.Option(help="Analyse each title with its text.")] = True,
    grouping: GroupOptions,
    reading: FileOptions,
    run: RunOptions,
) -> None:
    """Give new articles the topics of a fitted model."""
    from galpi.commands import estimators, inputs, results
    from galpi.commands.folder import ResultFolder
    from galpi.models import load

    folder = ResultFolder(out, results.DOCUMENT_FILES, files)
    if (folder.path / results.MODEL_FILE).exists():
        raise ValueError(f"{out} holds the results of a fit. Choose another --out.")
    path = model / results.MODEL_FILE if model.is_dir() else model
    fitted = estimators.running_as(load(path), run)
    unit = inputs.group_unit(grouping)
    articles = inputs.read_corpus(
        files, reading, run, titles=titles, preparation=fitted.preparation_
    )
    corpus = inputs.documents_for(fitted, articles, unit, grouping.stride)
    doc_topic = fitted.transform(corpus)
    with folder.filling() as staging:
        results.write_documents(staging, fitted, corpus, doc_topic)
