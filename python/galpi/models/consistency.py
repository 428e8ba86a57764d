"""Checks on a fit that came from a file.

The C++ core checks what a predictor needs here, and the state when a chain resumes. These cover
what Python reads by itself.
"""

import numpy as np

from galpi.models import checks
from galpi.models.fit import Fit

_MAX_WEIGHT = 1e15


def check_consistent(fit: Fit) -> None:
    _check_shapes(fit)
    _check_values(fit)
    checks.thread_count(fit.settings["n_jobs"])
    # These set the size of what `resume` and `sample` make.
    for name in fit.settings.keys() & {"n_topics", "n_local_topics"}:
        checks.whole_number(name, fit.settings[name], 1, fit.n_topics)
    longest = max(array.size for array in fit.state.values())  # one has an entry per token
    checks.whole_number("n_tokens", fit.n_tokens, int(fit.trained.sum()), longest)


def _check_shapes(fit: Fit) -> None:
    predictor, n_topics, n_trained = fit.predictor, fit.n_topics, int(fit.trained.sum())
    shapes = (
        (predictor.n_topics(), n_topics),
        (predictor.n_words(), len(fit.preparation.vocabulary)),
        (fit.estimate["eta"].shape, (n_topics,)),
        (fit.estimate["word_topic"].size, predictor.n_words() * n_topics),
        (fit.estimate["doc_topic"].size, n_trained * n_topics),
        ((fit.trained.dtype, fit.trained.ndim, n_trained > 0), (np.bool_, 1, True)),
        (fit.untrained_topics.shape, (len(fit.trained) - n_trained, n_topics)),
        (fit.topic_shares.shape, (n_topics,)),
        (fit.state["position"].shape, (3,)),
        (fit.state["position"].dtype, np.uint32),
        (fit.state["trace"].dtype, np.float64),
        (fit.estimate["doc_topic"].dtype, np.float32),
    )
    if any(found != expected for found, expected in shapes):
        raise ValueError("its arrays do not fit each other")


def _check_values(fit: Fit) -> None:
    for name, array in [*fit.estimate.items(), *fit.state.items()]:
        if not np.isfinite(array).all():
            raise ValueError(f"{name} holds a value that is not a number")
    if not np.isfinite(fit.log_likelihood):
        raise ValueError("its log-likelihood is not a number")
    for name in ("doc_topic", "word_topic", "alpha", "eta"):
        if not 0 <= fit.estimate[name].min() <= fit.estimate[name].max() <= _MAX_WEIGHT:
            raise ValueError(f"{name} holds a weight that is out of range")
    has_weight = fit.estimate["doc_topic"].reshape(-1, fit.n_topics).any(axis=1)
    if not (fit.estimate["alpha"].any() or has_weight.all()):
        raise ValueError("a document has no topic")
    for shares in (fit.untrained_topics, fit.topic_shares):
        if shares.dtype != np.float64 or (shares < 0).any() or not np.allclose(shares.sum(-1), 1):
            raise ValueError("it holds topic shares that do not sum to 1")
