"""A table of metadata as JSON, with its columns' types."""

import datetime as dt
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from galpi.text.terms import is_missing

# Values that JSON lacks are saved as [kind, text]. A Timestamp is a datetime, which is a date.
_KINDS: dict[str, tuple[type, Any]] = {
    "timestamp": (dt.datetime, pd.Timestamp),
    "date": (dt.date, dt.date.fromisoformat),
    "time": (dt.time, dt.time.fromisoformat),
    "duration": (dt.timedelta, pd.Timedelta),
    "decimal": (Decimal, Decimal),
}


def encode_table(table: pd.DataFrame) -> list[dict[str, Any]]:
    return [{"name": _encode(name), **_encode_column(column)} for name, column in table.items()]


def decode_table(columns: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame({_decode(column["name"]): _decode_column(column) for column in columns})


def _encode_column(column: "pd.Series[Any]") -> dict[str, Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return {
            "categories": _encode_column(column.cat.categories.to_series()),
            "ordered": bool(column.cat.ordered),
            "values": column.cat.codes.tolist(),
        }
    try:
        dtype = str(pd.api.types.pandas_dtype(str(column.dtype)))
    except (TypeError, NotImplementedError):  # a nested Arrow type cannot be named
        dtype = "object"
    return {"dtype": dtype, "values": [_encode(value) for value in column.tolist()]}


def _decode_column(column: dict[str, Any]) -> "pd.Series[Any]":
    if "categories" in column:
        categories = pd.Index(_decode_column(column["categories"]))
        return pd.Series(pd.Categorical.from_codes(column["values"], categories, column["ordered"]))
    return pd.Series([_decode(value) for value in column["values"]], dtype=column["dtype"])


def _encode(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if is_missing(value):
        return None
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return ["list" if isinstance(value, list) else "tuple", [_encode(item) for item in value]]
    if isinstance(value, dict):
        return ["dict", [_encode(item) for item in value.items()]]
    if isinstance(value, pd.Interval):
        return ["interval", [_encode(value.left), _encode(value.right), value.closed]]
    kind = next((kind for kind, (cls, _) in _KINDS.items() if isinstance(value, cls)), None)
    return [kind, str(value)] if kind else str(value)


def _decode(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    kind, content = value
    if kind in _KINDS:
        return _KINDS[kind][1](content)
    items = [_decode(item) for item in content]
    if kind == "interval":
        return pd.Interval(*items)
    return {"list": list, "tuple": tuple, "dict": dict}[kind](items)
