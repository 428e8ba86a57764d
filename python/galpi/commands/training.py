"""Training from a command, so that Ctrl-C or a later failure loses none of it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from galpi.models.base import TopicModel
from galpi.models.training import AnyCorpus
from galpi.reporting.folder import ResultFolder

logger = logging.getLogger("galpi")


def train(model: TopicModel, corpus: AnyCorpus, sweeps: int | None, **checkpoints: Any) -> None:
    """Fit a new model, or go on with a loaded one until it has had `sweeps` in all."""
    if not model.__sklearn_is_fitted__():
        model.fit(corpus, **checkpoints)
    elif sweeps is None:
        model.resume(corpus, None, **checkpoints)
    elif sweeps > model.n_sweeps_:
        model.resume(corpus, sweeps - model.n_sweeps_, **checkpoints)
    else:
        raise ValueError(
            f"The model has had {model.n_sweeps_:,} sweeps, and --sweeps counts them too. "
            "Give a larger number."
        )
    logger.info(
        "%s",
        f"{type(model).__name__}: {model.n_topics_:,} topics after {model.n_sweeps_:,} sweeps"
        f"{', converged' if model.converged_ else ''}; "
        f"log-likelihood {model.log_likelihood_:.3f} per token.",
    )


@contextmanager
def saving_if_stopped(model: TopicModel, folder: ResultFolder) -> Iterator[None]:
    before = model._fit
    try:
        yield
    except BaseException:
        if model._fit is not before:
            path = folder.unused_path("interrupted", ".galpi")
            model.save(path)
            logger.warning(
                "Saved the model after %d sweeps. To go on, repeat the command with --resume %s",
                model.n_sweeps_,
                path,
            )
        raise
