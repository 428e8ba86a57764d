"""Topic models for Korean news."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from galpi._core import simd_level as simd_level
    from galpi.archive import DamagedFileError as DamagedFileError
    from galpi.corpus import Corpus as Corpus
    from galpi.evaluation.heldout import perplexity as perplexity
    from galpi.models import load as load
    from galpi.models.ctm import CTM as CTM
    from galpi.models.hdp import HDP as HDP
    from galpi.models.lda import LDA as LDA
    from galpi.reading import read as read
    from galpi.text.korean import KoreanTokenizer as KoreanTokenizer
    from galpi.text.plain import PlainTokenizer as PlainTokenizer

__version__ = "0.1.0"

# Names load on first use, so that `galpi --help` does not wait for pandas and scikit-learn.
_HOMES = {
    "CTM": "models.ctm",
    "Corpus": "corpus",
    "DamagedFileError": "archive",
    "HDP": "models.hdp",
    "KoreanTokenizer": "text.korean",
    "LDA": "models.lda",
    "PlainTokenizer": "text.plain",
    "load": "models",
    "perplexity": "evaluation.heldout",
    "read": "reading",
    "simd_level": "_core",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'galpi' has no attribute {name!r}")
    return getattr(import_module(f"galpi.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
