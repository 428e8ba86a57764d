"""The rows of a corpus: their metadata, their text, and why some are not trained on."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from galpi.text.normalising import without_surrogates
from galpi.text.preparation import as_documents
from galpi.text.terms import is_missing

EMPTY = "empty"
NOT_TEXT = "not text"
NO_KNOWN_WORD = "no known word"
REPRINT = "reprint"

Reasons = NDArray[np.object_]  # a string for each row, "" if it is not excluded


def checked_metadata(metadata: Any, n_rows: int) -> pd.DataFrame:
    """Return a copy with a RangeIndex, and `id` and `excluded` columns."""
    table = pd.DataFrame(index=range(n_rows)) if metadata is None else pd.DataFrame(metadata)
    if len(table) != n_rows:
        raise ValueError(f"metadata has {len(table):,} rows for {n_rows:,} documents.")
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"metadata has two columns named {repeated!r}. Rename one.")
    table = table.reset_index(drop=True).copy()
    if "id" not in table:
        table.insert(0, "id", pd.RangeIndex(n_rows).astype(str))
    if "excluded" not in table:
        table["excluded"] = None
    return table


def reasons_of(metadata: pd.DataFrame) -> Reasons:
    given = metadata["excluded"].to_numpy(object, na_value="").tolist()
    for reason in given:
        if not isinstance(reason, str | bool):
            raise TypeError(
                f"The metadata column 'excluded' must hold reasons as text, not {reason!r}. Leave "
                "it blank for the rows to train on, or rename the column."
            )
    marks: dict[object, str] = {True: "flagged", False: ""}
    return np.array([marks.get(reason, reason).strip() for reason in given], object)


def with_reasons(metadata: pd.DataFrame, reasons: Reasons) -> pd.DataFrame:
    return metadata.assign(excluded=pd.Series(reasons, dtype="str").where(reasons != ""))


def counts(reasons: Reasons) -> NDArray[np.bool_]:
    """Reprints were published, so they count in shares."""
    return np.asarray((reasons == "") | (reasons == REPRINT))


def checked_texts(texts: Iterable[Any], name: str) -> tuple[list[str], NDArray[np.bool_]]:
    """Return a string for each row, and the rows that held something other than text."""
    given = as_documents(texts, f"a list of {name}")
    other = np.array([not isinstance(text, str) and not is_missing(text) for text in given], bool)
    if other.any() and not any(isinstance(text, str) for text in given):
        raise TypeError(
            f"The {name} must be strings, not {type(given[other.argmax()]).__name__}. For lists of "
            "words, use Corpus.from_tokens."
        )
    return [without_surrogates(text) if isinstance(text, str) else "" for text in given], other
