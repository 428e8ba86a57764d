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
    titles: Annotated[
        bool | None, typer.Option(help="Analyse each title with its text; as in training if unset.")
    ] = None,
    grouping: GroupOptions,
    reading: FileOptions,
    run: RunOptions,
) -> None:
    """Give new articles the topics of a fitted model."""
    from galpi.commands import estimators, inputs, workers
    from galpi.models import load
    from galpi.reporting.csv_files import write_tables
    from galpi.reporting.folder import DOCUMENT_FILES, MODEL_FILE, ResultFolder, model_file
    from galpi.reporting.tables import document_tables

    folder = ResultFolder(out, DOCUMENT_FILES, files)
    if (folder.path / MODEL_FILE).exists():
        raise ValueError(f"{out} holds the results of a fit. Choose another --out.")
    fitted = estimators.running_as(load(model_file(model)), run)
    grouping = inputs.grouping_as_trained(grouping, fitted)
    unit = inputs.group_unit(grouping)
    inputs.check_no_groups(unit, run)
    with workers.connected(run) as client:
        corpus = inputs.read_in_place(
            files, reading, run, client=client, titles=titles, preparation=fitted.preparation_
        )
        if client is None:
            corpus = inputs.documents_for(fitted, workers.here(corpus), unit, grouping.stride)
        tables = document_tables(fitted, corpus, fitted.transform(corpus))
    with folder.filling() as staging:
        write_tables(tables, staging)
