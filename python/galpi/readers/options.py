"""What a user can say about the input when the automatic choice is not the right one."""

from dataclasses import dataclass
from typing import Literal, get_args

# A name, a position from 1, False for "there is none", or None for "find it".
Column = str | int | Literal[False] | None
ArticleUnit = Literal["line", "block", "file"]
COLUMN_ROLES = ("text", "keywords", "title", "date", "id", "press")


@dataclass(frozen=True)
class ReadOptions:
    text: Column = None
    keywords: Column = None
    title: Column = None
    date: Column = None
    id: Column = None
    press: Column = None
    date_format: str | None = None
    sheet: str | None = None
    header: bool | None = None
    article_per: ArticleUnit | None = None

    def __post_init__(self) -> None:
        if self.article_per not in (None, *get_args(ArticleUnit)):
            raise ValueError(
                f"article_per must be 'line', 'block' or 'file', not {self.article_per!r}."
            )
        for role, column in self.columns.items():
            if column is True or not isinstance(column, str | int | None):
                raise TypeError(f"{role} must be one column's name or position, not {column!r}.")
        if self.text is False:
            raise ValueError("There must be a text column. Leave text out to have it found.")
        if self.text is not None and self.keywords not in (None, False):
            raise ValueError(f"Set {option('text')} or {option('keywords')}, not both.")

    @property
    def columns(self) -> dict[str, Column]:
        return {role: getattr(self, role) for role in COLUMN_ROLES}


def option(name: str) -> str:
    """Spell an option for a message that both the commands and Python users see."""
    return f"--{name.replace('_', '-')} ({name}= in Python)"
