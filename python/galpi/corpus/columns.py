"""A table of metadata as JSON, with its columns' types."""

import datetime as dt
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from galpi.text.terms import is_missing


def _decimal(text: str) -> Decimal:
    value = Decimal(text)
    if abs(value.adjusted()) > 1000:  # as an integer, 1e999999999 takes hours
        raise ValueError("a decimal number is out of range")
    return value


# Values that JSON lacks are saved as [kind, text]. A Timestamp is a datetime, which is a date.
_KINDS: dict[str, tuple[type, Any]] = {
    "timestamp": (dt.datetime, pd.Timestamp),
    "date": (dt.date, dt.date.fromisoformat),
    "time": (dt.time, dt.time.fromisoformat),
    "duration": (dt.timedelta, pd.Timedelta),
    "decimal": (Decimal, _decimal),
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
        dtype = str(_named_dtype(str(column.dtype)))
    except (TypeError, NotImplementedError):  # a nested Arrow type cannot be named
        dtype = "object"
    return {"dtype": dtype, "values": [_encode(value) for value in column.tolist()]}


def _decode_column(column: dict[str, Any]) -> "pd.Series[Any]":
    if "categories" in column:
        categories = pd.Index(_decode_column(column["categories"]))
        return pd.Series(pd.Categorical.from_codes(column["values"], categories, column["ordered"]))
    dtype = _named_dtype(column["dtype"])
    return pd.Series([_decode(value) for value in column["values"]], dtype=dtype)


def _named_dtype(name: object) -> Any:
    """Not a dateutil time zone, which names a file to read, nor text of a fixed, vast width."""
    if isinstance(name, str) and "dateutil" not in name:
        dtype = pd.api.types.pandas_dtype(name)
        cell = getattr(dtype, "subtype", dtype)
        if not (isinstance(cell, np.dtype) and cell.kind in "SUV" and cell.itemsize):
            return dtype
    raise TypeError(f"a column has the unknown type {name!r}")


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
