"""Text for a terminal, where nothing that a user's file holds may act as a command."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Control characters but the line feed, and the marks that reorder a line.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Spell out control characters, as in \\x1b."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def print_topics(topics: "pd.DataFrame", with_names: bool = False) -> None:
    """Print a `topic_table`. Automatic names would only repeat its words."""
    shown = topics.assign(share=topics["share"].map("{:.1%}".format))
    shown = shown if with_names else shown.drop(columns="name")
    print_table(shown, numbers=("topic", "share"))


def print_table(rows: "pd.DataFrame", numbers: Container[str]) -> None:
    """Print at the terminal's width. Hangul takes two columns a letter."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in rows.columns:
        table.add_column(name, justify="right" if name in numbers else "left", overflow="fold")
    for row in rows.itertuples(index=False):
        # Text, unlike str, is not searched for markup.
        table.add_row(*(Text(harmless(str(cell))) for cell in row))
    Console().print(table)
