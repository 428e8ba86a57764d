"""The models, by their names in commands and saved files."""

from os import PathLike

from galpi.models.base import TopicModel
from galpi.models.bigram import BigramTopicModel
from galpi.models.ctm import CTM
from galpi.models.hdp import HDP
from galpi.models.lda import LDA
from galpi.models.mglda import MGLDA
from galpi.models.saving import read_model
from galpi.models.sentence_lda import SentenceLDA
from galpi.models.topical_ngram import TopicalNGram
from galpi.text.tokenizer import AnyTokenizer

MODELS: dict[str, type[TopicModel]] = {
    model.kind: model
    for model in (LDA, HDP, CTM, BigramTopicModel, TopicalNGram, MGLDA, SentenceLDA)
}


def load(path: str | PathLike[str], tokenizer: AnyTokenizer | None = None) -> TopicModel:
    """Read a saved model. A callable tokenizer is not saved: pass it again as `tokenizer`."""
    return read_model(path, MODELS, tokenizer)
