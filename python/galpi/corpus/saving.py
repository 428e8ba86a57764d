"""A corpus as a file: JSON and plain arrays."""

from os import PathLike

import numpy as np

from galpi.archive import read_archive, reporting_damage, write_archive
from galpi.corpus import records
from galpi.corpus.building import Source, check_options
from galpi.corpus.columns import decode_table, encode_table
from galpi.corpus.packing import checked_array, pack_terms, unpack_terms
from galpi.text.preparation import Preparation
from galpi.text.terms import numbering
from galpi.text.tokenizer import AnyTokenizer

_KIND, _VERSION = "corpus", 1
_END_OF_TEXT = b"\xff"  # never part of UTF-8


def save_corpus(path: str | PathLike[str], source: Source, preparation: Preparation) -> None:
    content, arrays = pack_terms(source.terms, source.tally)
    content |= {
        "preparation": preparation.to_json(),
        "metadata": encode_table(source.metadata),
        "min_df": None if source.min_df is None else int(source.min_df),
    }
    arrays["original"] = source.original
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
        terms, tally = unpack_terms(content, arrays)
        rows = (len(terms.arrays),)
        metadata = records.checked_metadata(decode_table(content["metadata"]), *rows)
        texts = None
        if "texts" in arrays:
            distinct = [text.decode() for text in arrays["texts"].tobytes().split(_END_OF_TEXT)]
            texts = [distinct[n] for n in checked_array(arrays, "text_of_row", rows, len(distinct))]
        check_options(None, None, content["min_df"])
        source = Source(
            terms,
            records.with_reasons(metadata, records.reasons_of(metadata)),
            checked_array(arrays, "original", rows, *rows),
            texts,
            tally,
            content["min_df"],
            families=checked_array(arrays, "families", rows) if "families" in arrays else None,
        )
        preparation = Preparation.from_json(content["preparation"])
    if tokenizer is not None:  # here, since one that does not belong is not the file's fault
        preparation = Preparation.from_json(content["preparation"], tokenizer)
    return source, preparation
