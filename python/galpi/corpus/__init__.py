"""Documents as arrays of words, with a row of metadata each."""

from galpi.corpus.core import Corpus

__all__ = ["Corpus"]
