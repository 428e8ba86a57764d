"""The `galpi` command. Its modules import pandas and the models only once a command runs."""

from typing import Annotated

import typer

import galpi
from galpi.commands.demo import demo
from galpi.commands.fit import fit
from galpi.commands.infer import infer
from galpi.commands.report import report
from galpi.commands.running import as_command
from galpi.commands.search import search
from galpi.commands.tokenize import tokenize

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (demo, tokenize, search, fit, report, infer):
    app.command()(as_command(command))


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"galpi {galpi.__version__}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Topic models for Korean news. Start with: galpi demo"""


def main() -> None:
    app(prog_name="galpi")
