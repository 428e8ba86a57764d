"""Text for a terminal, where nothing that a user's file holds may act as a command."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Control characters but the line feed, and the marks that reorder a line.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Spell out control characters, as in \\x1b."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def print_topics(topics: "pd.DataFrame") -> None:
    """Print a `topic_table` at the terminal's width. Hangul takes two columns a letter."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = topics.drop(columns="name").assign(share=topics["share"].map("{:.1%}".format))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in shown.columns:
        is_number = name in ("topic", "share")
        table.add_column(name, justify="right" if is_number else "left", overflow="fold")
    for row in shown.itertuples(index=False):
        # Text, unlike str, is not searched for markup.
        table.add_row(*(Text(harmless(str(cell))) for cell in row))
    Console().print(table)
