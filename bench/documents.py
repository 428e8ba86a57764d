"""Reads a tokenised corpus and holds part of it out, the same way for every tool."""

import lzma
import sys
from pathlib import Path

import numpy as np

Documents = list[list[str]]


def load(path: Path) -> Documents:
    """Read a document per line, with spaces between tokens. Blank lines are left out."""
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8-sig") as lines:
        documents = [list(map(sys.intern, words)) for line in lines if (words := line.split())]
    if not documents:
        raise ValueError("it holds no words")
    return documents


def hold_out(documents: Documents, share: float = 0.1) -> tuple[Documents, Documents]:
    """Split into training and held-out documents, once exact copies are dropped."""
    distinct = [list(words) for words in dict.fromkeys(map(tuple, documents))]
    n_held = round(share * len(distinct))
    if not n_held:
        raise ValueError(f"{len(distinct)} distinct documents are too few to hold {share:.0%} out")
    order = np.random.default_rng(0).permutation(len(distinct))
    training, held = np.sort(order[n_held:]), np.sort(order[:n_held])
    return [distinct[i] for i in training], [distinct[i] for i in held]
