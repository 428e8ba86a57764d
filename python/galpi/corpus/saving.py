"""A corpus as a file: JSON and plain arrays."""

from collections import Counter
from dataclasses import fields
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from galpi.archive import Arrays, read_archive, reporting_damage, write_archive
from galpi.corpus import records
from galpi.corpus.building import Source, check_options
from galpi.corpus.columns import decode_table, encode_table
from galpi.text.preparation import Preparation
from galpi.text.terms import Terms, numbering
from galpi.text.tokenizer import AnyTokenizer, Tally
from galpi.token_arrays import Link, TokenArrays

_KIND, _VERSION = "corpus", 1
_END_OF_TEXT = b"\xff"  # never part of UTF-8


def save_corpus(path: str | PathLike[str], source: Source, preparation: Preparation) -> None:
    tokens = {field.name: getattr(source.terms.arrays, field.name) for field in fields(TokenArrays)}
    content = {
        "ordered": tokens.pop("ordered"),
        "has_sentences": tokens.pop("has_sentences"),
        "preparation": preparation.to_json(),
        "types": source.terms.types,
        "metadata": encode_table(source.metadata),
        "min_df": None if source.min_df is None else int(source.min_df),
        "removed": source.tally.removed,
        "unfamiliar": source.tally.unfamiliar,
    }
    arrays = {**tokens, "spans": source.terms.spans, "original": source.original}
    if source.families is not None:
        arrays["families"] = source.families
    if source.texts is not None:
        numbers = numbering()  # the groups of an article share its text
        arrays["text_of_row"] = np.array([numbers[text] for text in source.texts], np.int64)
        arrays["texts"] = np.frombuffer(_END_OF_TEXT.join(map(str.encode, numbers)), np.uint8)
    write_archive(path, _KIND, _VERSION, content, arrays)


def load_corpus(
    path: str | PathLike[str], tokenizer: AnyTokenizer | None
) -> tuple[Source, Preparation]:
    content, arrays = read_archive(path, _KIND, _VERSION)
    with reporting_damage(path, _KIND):
        terms = _terms(content, arrays)
        rows = (len(terms.arrays),)
        metadata = records.checked_metadata(decode_table(content["metadata"]), *rows)
        texts = None
        if "texts" in arrays:
            distinct = [text.decode() for text in arrays["texts"].tobytes().split(_END_OF_TEXT)]
            texts = [distinct[n] for n in _array(arrays, "text_of_row", rows, len(distinct))]
        check_options(None, None, content["min_df"])
        source = Source(
            terms,
            records.with_reasons(metadata, records.reasons_of(metadata)),
            _array(arrays, "original", rows, *rows),
            texts,
            Tally(
                {step: _counter(counts) for step, counts in content["removed"].items()},
                _counter(content["unfamiliar"]),
            ),
            content["min_df"],
            families=_array(arrays, "families", rows) if "families" in arrays else None,
        )
        preparation = Preparation.from_json(content["preparation"])
    if tokenizer is not None:  # here, since one that does not belong is not the file's fault
        preparation = Preparation.from_json(content["preparation"], tokenizer)
    return source, preparation


def _terms(content: dict[str, Any], arrays: Arrays) -> Terms:
    types = [tuple(term) for term in content["types"]]
    if not all(len(term) % 2 and all(isinstance(piece, str) for piece in term) for term in types):
        raise ValueError("a term is malformed")
    n_tokens, n_sentences = len(arrays["words"]), len(arrays["opens_paragraph"])
    n_rows = len(arrays["n_unknown"])
    tokens = TokenArrays(
        _array(arrays, "words", (n_tokens,), len(types), np.uint32),
        _array(arrays, "links", (n_tokens,), len(Link), np.uint8),
        _offsets(arrays, "sentence_starts", n_sentences, n_tokens),
        _array(arrays, "opens_paragraph", (n_sentences,), 2, np.bool_),
        _offsets(arrays, "document_starts", n_rows, n_sentences),
        _array(arrays, "n_unknown", (n_rows,)),
        bool(content["ordered"]),
        bool(content["has_sentences"]),
    )
    return Terms(types, tokens, _array(arrays, "spans", (n_sentences, 2)))


def _array(
    arrays: Arrays, name: str, shape: tuple[int, ...], limit: int = 1 << 62, dtype: type = np.int64
) -> NDArray[Any]:
    array = arrays[name]
    if array.shape != shape or array.dtype != dtype:
        raise ValueError(f"{name} has the wrong shape or type")
    if array.size and not 0 <= int(array.min()) <= int(array.max()) < limit:
        raise ValueError(f"{name} has a value out of range")
    return array


def _offsets(arrays: Arrays, name: str, n_ranges: int, total: int) -> NDArray[np.int64]:
    starts = _array(arrays, name, (n_ranges + 1,))
    if starts[0] or starts[-1] != total or (np.diff(starts) < 0).any():
        raise ValueError(f"{name} is out of order")
    return starts


def _counter(counts: dict[str, int]) -> Counter[str]:
    return Counter({word: int(count) for word, count in counts.items()})
