"""The Bigram Topic Model."""

from galpi import _core
from galpi.archive import Arrays
from galpi.models.word_order import WordOrderModel


class BigramTopicModel(WordOrderModel):
    """Each word depends on its topic and on the word before it.

    Args:
        backoff: A topic's distributions after each word vary around the topic's own word
            distribution. With False they vary around one distribution that all topics share.

    The other arguments are LDA's.
    """

    kind = "bigram"
    _make_chain = _core.bigram_chain

    @staticmethod
    def _freeze(estimate: Arrays) -> _core.Predictor:
        return _core.bigram_predictor(estimate)
