"""Kiwi's analysis of text, as arrays."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from ctypes import py_object, pythonapi
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import version
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from galpi.text.batch import Batch
from galpi.text.cache import Cache

# The first stands for any tag that is not listed. The cache holds positions in this list.
TAGS = """
    SW NNG NNP NNB NR NP VV VA VX VCP VCN MM MAG MAJ IC JKS JKC JKG JKO JKB JKV JKQ JX JC
    EP EF EC ETN ETM XPN XSN XSV XSA XSM XR SF SP SS SSO SSC SE SO SL SH SN SB W_SERIAL
""".split()  # noqa: SIM905
FIELDS = np.dtype(
    [("start", "<u2"), ("end", "<u2"), ("tag", "u1"), ("opens", "?"), ("unfamiliar", "?")]
)

_TAG_NUMBERS = {tag + kind: n for n, tag in enumerate(TAGS) for kind in ("", "-I", "-R")}
_FORMAT = 1  # raise it when the same text would give another cache entry
_USER_WORD_SCORE = 10.0
_MOST_WORDS_TO_LOOK_FOR = 300

# Kiwi's time grows faster than the length of a text, and of a run without a space.
_PIECE = re.compile(r"(?s).{1,4000}\Z|.{1000,4000}(?:\n|\. )|.{1000,4000} |.{1,4000}")
_LONG_RUN = re.compile(r"(?<!\S)\S{400,}")
_RUN_PIECE = 200


@dataclass(frozen=True)
class Morphemes:
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    tags: NDArray[np.uint8]
    opens_sentence: NDArray[np.bool_]
    unfamiliar: NDArray[np.bool_]
    forms: NDArray[np.object_]  # empty unless asked for

    def tagged(self, names: str) -> NDArray[np.bool_]:
        return _tag_table(names).take(self.tags)

    def take(self, rows: NDArray[np.int64], shift: NDArray[np.int64]) -> "Morphemes":
        """These morphemes, each moved by so many characters."""
        starts, ends, *others = (a[rows] if len(a) else a for a in vars(self).values())
        return Morphemes(starts + shift, ends + shift, *others)

    def followed_by(self, more: "Morphemes") -> "Morphemes":
        return Morphemes(*map(np.append, vars(self).values(), vars(more).values()))


@cache
def _tag_table(names: str) -> NDArray[np.bool_]:
    return np.isin(TAGS, names.split())


class Analyser:
    """Analyses batches, through the cache. Kiwi starts only when the cache lacks something."""

    def __init__(
        self, user_words: tuple[str, ...], n_threads: int, with_forms: bool, cache: Cache
    ) -> None:
        self._user_words = user_words
        self._n_threads = n_threads
        self._with_forms = with_forms
        self._cache = cache

    def __call__(self, batch: Batch) -> Morphemes:
        pieces = [
            (offset + start, document.text[start:end])
            for offset, document in zip(batch.starts.tolist(), batch.documents, strict=False)
            for start, end in _pieces(document.text)
        ]
        return self.analyse([text for _, text in pieces], [start for start, _ in pieces])

    def analyse(self, texts: Sequence[str], positions: Sequence[int]) -> Morphemes:
        """Analyse short texts that stand at these positions of a longer one."""
        keys = [self._key(text) for text in texts]
        entries = self._cache.get(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in entries}
        if missing:
            kiwi = _instances(os.getpid())(self._user_words, self._n_threads)
            results = kiwi.tokenize(iter(missing.values()), compatible_jamo=True)
            analysed = dict(zip(missing, map(_pack, results), strict=True))
            self._cache.put(analysed)
            entries |= analysed
        unpacked = [_unpack(entries[key]) for key in keys]
        fields = np.frombuffer(b"".join(packed for packed, _ in unpacked), FIELDS)
        sizes = [len(packed) // FIELDS.itemsize for packed, _ in unpacked]
        shift = np.repeat(np.array(positions, np.int64), sizes)
        forms = b"".join(forms for _, forms in unpacked) if self._with_forms else b""
        return Morphemes(
            shift + fields["start"],
            shift + fields["end"],
            fields["tag"].copy(),
            fields["opens"].copy(),
            fields["unfamiliar"].copy(),
            np.array(forms.decode().split("\0")[:-1], object),
        )

    def _key(self, text: str) -> bytes:
        words: Sequence[str] = self._user_words
        if 0 < len(words) <= _MOST_WORDS_TO_LOOK_FOR:
            # A new user word then costs an analysis only of the texts that hold it.
            solid = "".join(text.split())
            words = [word for word in words if word.replace(" ", "") in solid]
        return hashlib.sha256("\0".join([analyser_version(), *words, text]).encode()).digest()[:16]


@cache
def analyser_version() -> str:
    return f"{_FORMAT} {version('kiwipiepy')} {version('kiwipiepy_model')}"


@cache
def _instances(process: int) -> Callable[[tuple[str, ...], int], Any]:
    """An instance that came through a fork has lost its threads: using or freeing it hangs."""
    return lru_cache(maxsize=2)(_start_kiwi)


if hasattr(os, "register_at_fork"):  # nor may the child free its parent's instances as it exits
    os.register_at_fork(after_in_child=lambda: pythonapi.Py_IncRef(py_object(_instances)))


def _start_kiwi(user_words: tuple[str, ...], n_threads: int) -> Any:
    from kiwipiepy import Kiwi

    kiwi = Kiwi(num_workers=n_threads, load_multi_dict=False)
    for word in user_words:
        kiwi.add_user_word(word, "NNP", _USER_WORD_SCORE)
    return kiwi


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    cuts = [
        cut
        for run in _LONG_RUN.finditer(text)
        for cut in range(run.start() + _RUN_PIECE, run.end(), _RUN_PIECE)
    ]
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        yield from (piece.span() for piece in _PIECE.finditer(text, start, end))


def _pack(tokens: list[Any]) -> bytes:
    fields = np.zeros(len(tokens), FIELDS)
    fields["start"] = [token.start for token in tokens]
    fields["end"] = [token.end for token in tokens]
    fields["tag"] = [_TAG_NUMBERS.get(token.tag, 0) for token in tokens]
    fields["unfamiliar"] = [token.oov for token in tokens]
    sentences = np.array([-1] + [token.sent_position for token in tokens])
    fields["opens"] = sentences[1:] != sentences[:-1]
    forms = "\0".join([*map(attrgetter("form"), tokens), ""])
    return fields.nbytes.to_bytes(4, "little") + fields.tobytes() + forms.encode()


def _unpack(entry: bytes) -> tuple[bytes, bytes]:
    end = 4 + int.from_bytes(entry[:4], "little")
    return entry[4:end], entry[end:]
