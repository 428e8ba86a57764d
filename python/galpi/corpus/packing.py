"""Terms as JSON and plain arrays, checked when they are read back."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from galpi.archive import Arrays
from galpi.text.terms import Terms
from galpi.text.tokenizer import Tally
from galpi.token_arrays import Link, TokenArrays

_MOST_PIECES = 64  # each part may become a token, at every place where its term stands


def pack_terms(terms: Terms, tally: Tally) -> tuple[dict[str, Any], Arrays]:
    arrays = vars(terms.arrays) | {"spans": terms.spans}
    flags = {name: arrays.pop(name) for name in ("ordered", "has_sentences")}
    return {"types": terms.types, **flags, **vars(tally)}, arrays


def unpack_terms(content: dict[str, Any], arrays: Arrays) -> tuple[Terms, Tally]:
    types = [tuple(term) for term in content["types"]]
    if not all(len(term) % 2 and all(isinstance(piece, str) for piece in term) for term in types):
        raise ValueError("a term is malformed")
    if any(len(term) > _MOST_PIECES for term in types):
        raise ValueError("a term has more parts than any tokenizer makes")
    n_tokens, n_sentences = len(arrays["words"]), len(arrays["opens_paragraph"])
    n_rows = len(arrays["n_unknown"])
    tokens = TokenArrays(
        checked_array(arrays, "words", (n_tokens,), len(types), np.uint32),
        checked_array(arrays, "links", (n_tokens,), len(Link), np.uint8),
        _offsets(arrays, "sentence_starts", n_sentences, n_tokens),
        checked_array(arrays, "opens_paragraph", (n_sentences,), 2, np.bool_),
        _offsets(arrays, "document_starts", n_rows, n_sentences),
        checked_array(arrays, "n_unknown", (n_rows,)),
        bool(content["ordered"]),
        bool(content["has_sentences"]),
    )
    removed = {step: _counter(counts) for step, counts in content["removed"].items()}
    tally = Tally(removed, _counter(content["unfamiliar"]))
    return Terms(types, tokens, checked_array(arrays, "spans", (n_sentences, 2))), tally


def checked_array(
    arrays: Arrays, name: str, shape: tuple[int, ...], limit: int = 1 << 62, dtype: type = np.int64
) -> NDArray[Any]:
    array = arrays[name]
    if array.shape != shape or array.dtype != dtype:
        raise ValueError(f"{name} has the wrong shape or type")
    if array.size and not 0 <= int(array.min()) <= int(array.max()) < limit:
        raise ValueError(f"{name} has a value out of range")
    return array


def _offsets(arrays: Arrays, name: str, n_ranges: int, total: int) -> NDArray[np.int64]:
    starts = checked_array(arrays, name, (n_ranges + 1,))
    if starts[0] or starts[-1] != total or (np.diff(starts) < 0).any():
        raise ValueError(f"{name} is out of order")
    return starts


def _counter(counts: dict[str, int]) -> Counter[str]:
    return Counter({word: int(count) for word, count in counts.items()})
