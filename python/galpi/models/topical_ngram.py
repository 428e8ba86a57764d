"""Topical N-gram."""

from typing import Any

from galpi import _core
from galpi.archive import Arrays
from galpi.models import checks
from galpi.models.phrase_list import PhraseList
from galpi.models.word_order import WordOrderModel


class TopicalNGram(WordOrderModel):
    """Each word either starts afresh or continues a phrase.

    Args:
        backoff: A topic's continuations vary around the topic's own word distribution. With False
            they vary around a flat one, as in the paper.

    The other arguments are LDA's.
    """

    kind = "tng"
    _make_chain = _core.topical_ngram_chain

    def top_phrases(self, n: int = 10) -> list[list[tuple[str, float]]]:
        """Each topic's first `n` phrases, with their weights.

        A weight is the phrase's count in the topic, times the share of its occurrences that this
        is. Only phrases that recur and beat chance are listed, so a topic may have fewer.
        """
        return PhraseList.of(self._fitted()).top(checks.whole_number("n", n, 1, 2**31))

    def phrases(self, new: Any) -> list[list[str]]:
        """The model's phrases in each document, in reading order and as they are written there.

        `new` is a Corpus, a list of raw texts or a list of token lists.
        """
        fit = self._fitted()
        return PhraseList.of(fit).find(self._encode(fit, new))

    @staticmethod
    def _freeze(estimate: Arrays) -> _core.Predictor:
        return _core.topical_ngram_predictor(estimate)
