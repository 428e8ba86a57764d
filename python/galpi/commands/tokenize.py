"""`galpi tokenize`."""

from pathlib import Path
from typing import Annotated

import typer

from galpi.commands.options import FileOptions, Files, RunOptions, TermOptions


def tokenize(
    *,
    files: Files,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="DIR", help="Folder for the corpus, its terms and the summary."
        ),
    ] = None,
    show: Annotated[
        int, typer.Option(min=0, metavar="N", help="Print the terms of this many articles.")
    ] = 3,
    reading: FileOptions,
    terms: TermOptions,
    run: RunOptions,
) -> None:
    """Show how articles become terms: what each step removes, and words worth adding."""
    from galpi.commands import inputs
    from galpi.reporting.csv_files import write_csv
    from galpi.reporting.folder import CORPUS_FILES, ResultFolder
    from galpi.reporting.tables import term_table
    from galpi.reporting.terminal import harmless

    folder = out and ResultFolder(out, CORPUS_FILES, files)
    corpus = inputs.read_corpus(files, reading, run, **inputs.term_arguments(terms, run, files))
    summary = str(corpus.summary())
    if folder:
        with folder.filling() as staging:
            corpus.save(staging / "corpus.galpi")
            write_csv(term_table(corpus), staging / "terms.csv")
            (staging / "summary.txt").write_text(f"{summary}\n", "utf-8", errors="replace")
    print(harmless(summary))
    for row, name in enumerate(corpus.metadata["id"][:show]):
        print(harmless(f"\n{name}: {' '.join(corpus.tokens(row))}"))
