"""The topic shares of a corpus's documents, and of its articles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from galpi.corpus import Corpus
from galpi.models import checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats, fingerprint_of, infer_shares
from galpi.models.training import checked_corpus, training_tokens

Codes = NDArray[np.intp]


def checked_model(model: object) -> TopicModel:
    if not isinstance(model, TopicModel):
        raise TypeError(f"Expected a fitted galpi model, not {type(model).__name__}.")
    model._fitted()
    return model


def as_seen_by(model: TopicModel, corpus: Corpus) -> Corpus:
    """The corpus in the model's vocabulary. At least one row has a word that the model knows."""
    preparation = checked_model(model).preparation_
    corpus = checked_corpus(corpus).prepared_as(preparation)
    if not corpus.counted.any():
        raise ValueError(
            "No document of this corpus can be used: each is empty, flagged, or has no word that "
            "the model knows. See corpus.metadata['excluded']."
        )
    return corpus


def is_training_corpus(model: TopicModel, corpus: Corpus) -> bool:
    """For a corpus in the model's vocabulary: whether its trained rows are the model's."""
    fit = model._fitted()
    return (
        corpus.trained.sum() == fit.trained.sum()
        and fingerprint_of(training_tokens(corpus), corpus.vocabulary) == fit.fingerprint
    )


def document_shares(model: TopicModel, corpus: Corpus) -> Floats:
    """(D, K) topic shares: `doc_topic_` for the training corpus, and `transform` for any other."""
    fit = checked_model(model)._fitted()
    corpus = checked_corpus(corpus).prepared_as(fit.preparation)
    if not is_training_corpus(model, corpus):
        return model.transform(corpus)
    if corpus.trained.all() and fit.trained.all():
        return fit.doc_topic
    shares = np.empty((len(corpus), fit.n_topics))
    shares[corpus.trained] = fit.doc_topic[fit.trained]
    # The fingerprint says nothing of the other rows, so they are inferred as training did.
    others = np.flatnonzero(~corpus.trained)
    n_threads = checks.thread_count(model.n_jobs)
    shares[others] = infer_shares(fit.predictor, corpus.arrays.take(others), n_threads)
    return shares


def rows_to_show(corpus: Corpus) -> Codes:
    """Those that may serve as examples: no reprints, unless there is nothing else."""
    return np.flatnonzero(corpus.trained if corpus.trained.any() else corpus.counted)


def is_grouped(corpus: Corpus) -> bool:
    """Whether its rows are parts of articles. A `parent` column may also be the user's own."""
    return corpus._source.families is not None


def articles_of(corpus: Corpus) -> Codes:
    """A number per row, which the groups cut from one article share."""
    if is_grouped(corpus):
        return corpus.metadata["parent"].to_numpy(np.intp)
    return np.arange(len(corpus))


def stories_of(corpus: Corpus) -> Codes:
    """A number per row, which an article, its reprints and all their groups share."""
    return articles_of(corpus)[corpus.original]


@dataclass(frozen=True, eq=False)
class Stories:
    """The independent evidence: a row per story and class, such as a month or an outlet."""

    shares: Floats  # (rows, shown topics), the mean over the story's articles in the class
    n_articles: Floats
    story: Codes
    label: Codes  # the class; every number from 0 to the highest occurs

    @property
    def mean(self) -> Floats:
        """Each topic's share of all the articles."""
        mean: Floats = np.einsum("i,ik->k", self.n_articles / self.n_articles.sum(), self.shares)
        return mean


def stories_by(model: TopicModel, corpus: Corpus, labels: Codes) -> Stories:
    """Merge the rows whose label is not negative into articles, and those into stories."""
    rows = np.flatnonzero(labels >= 0)
    lengths = corpus.arrays.lengths[rows].astype(float)
    first, to_articles, _ = _merge(labels[rows], articles_of(corpus)[rows], lengths)
    label, story = labels[rows[first]], stories_of(corpus)[rows[first]]
    first, to_stories, n_articles = _merge(label, story, np.ones(len(first)))
    # The steps are joined while they are sparse, so that the shares are read only once.
    to_rows = eye_array(len(corpus), format="csr")[rows]
    shares = (to_stories @ to_articles @ to_rows) @ document_shares(model, corpus)
    if len(model.shown_topics_) < shares.shape[1]:
        shares = shares[:, model.shown_topics_]
    return Stories(shares, n_articles, story[first], label[first])


def sum_by(codes: Codes, weights: Floats, values: Floats) -> Floats:
    """The weighted sum of the rows of `values` that have each code."""
    sums: Floats = _summing(codes, weights) @ values
    return sums


def _summing(codes: Codes, weights: Floats) -> csr_array:
    return csr_array((weights, (codes, np.arange(len(codes)))))


def _merge(labels: Codes, units: Codes, weights: Floats) -> tuple[Codes, csr_array, Floats]:
    """For each unit in each class: its first row, a matrix that takes its mean, and its weight."""
    keys = labels * (units.max() + 1) + units
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.bincount(codes, weights).astype(np.float64)
    return first, _summing(codes, weights / totals[codes]), totals
