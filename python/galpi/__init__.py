"""Topic models for Korean news."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from galpi._core import simd_level as simd_level
    from galpi.analysis.articles import representative as representative
    from galpi.analysis.articles import similar as similar
    from galpi.analysis.groups import compare as compare
    from galpi.analysis.maps import pyldavis_data as pyldavis_data
    from galpi.analysis.maps import topic_map as topic_map
    from galpi.analysis.over_time import trends as trends
    from galpi.analysis.uncertainty import credible_intervals as credible_intervals
    from galpi.archive import DamagedFileError as DamagedFileError
    from galpi.corpus import Corpus as Corpus
    from galpi.evaluation.cooccurrence import coherence as coherence
    from galpi.evaluation.heldout import perplexity as perplexity
    from galpi.evaluation.quality import diversity as diversity
    from galpi.evaluation.quality import exclusivity as exclusivity
    from galpi.evaluation.quality import stability as stability
    from galpi.evaluation.quality import topic_quality as topic_quality
    from galpi.evaluation.selection import search as search
    from galpi.models import load as load
    from galpi.models.bigram import BigramTopicModel as BigramTopicModel
    from galpi.models.ctm import CTM as CTM
    from galpi.models.hdp import HDP as HDP
    from galpi.models.lda import LDA as LDA
    from galpi.models.mglda import MGLDA as MGLDA
    from galpi.models.sentence_lda import SentenceLDA as SentenceLDA
    from galpi.models.topical_ngram import TopicalNGram as TopicalNGram
    from galpi.reading import read as read
    from galpi.reporting.study import Study as Study
    from galpi.reporting.study import report as report
    from galpi.reporting.study import search_figure as search_figure
    from galpi.text.korean import KoreanTokenizer as KoreanTokenizer
    from galpi.text.plain import PlainTokenizer as PlainTokenizer

__version__ = "0.1.0"

# Names load on first use, so that `galpi --help` does not wait for pandas and scikit-learn.
_HOMES = {
    "BigramTopicModel": "models.bigram",
    "CTM": "models.ctm",
    "Corpus": "corpus",
    "DamagedFileError": "archive",
    "HDP": "models.hdp",
    "KoreanTokenizer": "text.korean",
    "LDA": "models.lda",
    "MGLDA": "models.mglda",
    "PlainTokenizer": "text.plain",
    "SentenceLDA": "models.sentence_lda",
    "Study": "reporting.study",
    "TopicalNGram": "models.topical_ngram",
    "coherence": "evaluation.cooccurrence",
    "compare": "analysis.groups",
    "credible_intervals": "analysis.uncertainty",
    "diversity": "evaluation.quality",
    "exclusivity": "evaluation.quality",
    "load": "models",
    "perplexity": "evaluation.heldout",
    "pyldavis_data": "analysis.maps",
    "read": "reading",
    "report": "reporting.study",
    "representative": "analysis.articles",
    "search": "evaluation.selection",
    "search_figure": "reporting.study",
    "simd_level": "_core",
    "similar": "analysis.articles",
    "stability": "evaluation.quality",
    "topic_map": "analysis.maps",
    "topic_quality": "evaluation.quality",
    "trends": "analysis.over_time",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'galpi' has no attribute {name!r}")
    return getattr(import_module(f"galpi.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
