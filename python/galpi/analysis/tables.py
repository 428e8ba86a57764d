"""The form that results take."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import fields
from html import escape
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from galpi.models.base import TopicModel

_SHOWN_ROWS = 60
_SPACES = "\n\u00a0\u3000"


class Tables(ABC):
    """The base of a dataclass of DataFrames. It prints a summary and the main tables."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _displayed: ClassVar[tuple[str, ...]]

    @abstractmethod
    def _summary(self) -> str: ...

    def _tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        return ((name, getattr(self, name)) for name in self._displayed)

    def _contents(self) -> str:
        names = [f.name for f in fields(self) if isinstance(getattr(self, f.name), pd.DataFrame)]
        return "Tables: " + ", ".join(
            f".{name} ({len(getattr(self, name)):,} rows)" for name in names
        )

    def __repr__(self) -> str:
        parts = [f"{self._summary()}\n{self._contents()}"]
        for name, table in self._tables():
            text = table.to_string(index=False, max_rows=_SHOWN_ROWS, float_format=_short)
            parts.append(f".{name}\n{text}")
        # Names and labels are users' text, and must not steer a terminal.
        return "".join(
            c if c.isprintable() or c in _SPACES else "\ufffd" for c in "\n\n".join(parts)
        )

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(self._summary())}<br>{self._contents()}</p>"]
        for name, table in self._tables():
            html = table.to_html(index=False, max_rows=_SHOWN_ROWS, float_format=_short, border=0)
            parts.append(f"<p><code>.{name}</code></p>{html}")
        # The classes keep a notebook from reading "$" as the start of a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def topic_rows(model: TopicModel, topics: ArrayLike, **columns: Any) -> pd.DataFrame:
    """A row for each of `topics`: its number, its name and the columns."""
    numbers = np.asarray(topics, np.int64)
    names = pd.Series(model.topic_names_).array.take(numbers)
    return pd.DataFrame({"topic": numbers, "name": names, **columns})


def long_table(
    model: TopicModel, key: str, labels: Any, columns: Mapping[str, ArrayLike]
) -> pd.DataFrame:
    """A row per label and shown topic, from arrays that broadcast to that shape."""
    topics = model.shown_topics_
    shape = (len(labels), len(topics))
    flat = {name: np.broadcast_to(values, shape).ravel() for name, values in columns.items()}
    table = topic_rows(model, np.tile(topics, len(labels)), **flat)
    table.insert(0, key, pd.Index(labels).repeat(len(topics)))
    return table


def _short(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
