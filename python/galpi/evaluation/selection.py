"""Choosing the number of topics."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from tqdm import tqdm

from galpi.corpus import Corpus
from galpi.evaluation.cooccurrence import coherence
from galpi.evaluation.heldout import perplexity
from galpi.evaluation.matching import CAME_BACK, similarity_to_matches, topics_to_match
from galpi.evaluation.quality import MOST_SEEDS, diversity, seeds_from
from galpi.evaluation.recommendation import SearchResult, recommend
from galpi.models import MODELS, checks
from galpi.models.base import TopicModel
from galpi.models.fit import Floats
from galpi.models.training import checked_corpus, shows_progress, training_tokens

_LADDER = (2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100)
_MEASURES = ["perplexity", "coherence", "stability", "came_back", "diversity"]


def search(
    corpus: Corpus,
    n_topics: Iterable[int] | int | None = None,
    model: str | TopicModel = "lda",
    n_seeds: int = 3,
    *,
    heldout: float = 0.1,
    **settings: Any,
) -> SearchResult:
    """Fit each number of topics under several seeds, score the fits, and recommend a number.

    Args:
        n_topics: The numbers to try; by default, a grid that suits the corpus's size. HDP finds
            its own number, so only its seed varies.
        model: A model's name, such as "lda" or "ctm", or an unfitted model to take settings from.
        heldout: The share of stories that is kept out of training, to measure perplexity on.
        settings: The model's own, such as n_sweeps, random_state, n_jobs and progress.
    """
    corpus, template = checked_corpus(corpus), _template(model, settings)
    n_seeds = checks.whole_number("n_seeds", n_seeds, 1, MOST_SEEDS)
    seeds = seeds_from(checks.seed(template.random_state), n_seeds)
    inferred = "n_topics" not in template.get_params()
    if inferred and n_topics is not None:
        raise ValueError(f"{type(template).__name__} finds its own number. Leave out n_topics.")
    n_documents = len(training_tokens(corpus))
    sizes = [{}] if inferred else [{"n_topics": size} for size in _grid(n_topics, n_documents)]
    train, held = corpus.split(heldout, seeds[0])

    rows: list[dict[str, float]] = []
    hidden = not shows_progress(template.progress)
    with tqdm(total=len(sizes) * n_seeds, desc="Search", unit=" fits", disable=hidden) as bar:
        for size in sizes:
            scores, topics = [], []
            for seed in seeds:
                fitted = clone(template).set_params(**size, random_state=seed, progress=False)
                scores.append(_scores(fitted.fit(train), train, held))
                topics.append(topics_to_match(fitted))
                bar.update()
            rows += [a | b for a, b in zip(scores, _agreement(topics), strict=True)]
    return recommend(pd.DataFrame(rows)[["n_topics", "seed", *_MEASURES, "n_sweeps"]], inferred)


def default_grid(n_documents: int) -> list[int]:
    """Round numbers, up to a little over the square root of the number of documents."""
    grid = [size for size in _LADDER if size <= max(1.2 * n_documents**0.5, 3)]
    return grid[1:] if len(grid) > 6 else grid


def _template(model: object, settings: dict[str, Any]) -> TopicModel:
    if isinstance(model, str):
        if model not in MODELS:
            raise ValueError(f"There is no model {model!r}. Choose from {', '.join(MODELS)}.")
        model = MODELS[model]()
    if not isinstance(model, TopicModel):
        raise TypeError(f"model must be a name, or a model such as galpi.LDA(), not {model!r}.")
    template: TopicModel = clone(model).set_params(**settings)
    return template


def _grid(n_topics: object, n_documents: int) -> list[int]:
    if n_topics is None:
        return default_grid(n_documents)
    sizes = [n_topics] if isinstance(n_topics, Integral) else n_topics
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        raise TypeError(f"n_topics must be numbers, such as range(5, 55, 5), not {n_topics!r}.")
    grid = sorted({checks.topic_count("n_topics", size) for size in sizes})
    if not grid:
        raise ValueError("n_topics is empty. Give the numbers to try, such as range(5, 55, 5).")
    return grid


def _scores(model: TopicModel, train: Corpus, held: Corpus) -> dict[str, float]:
    return {
        "n_topics": model.get_params().get("n_topics", len(model.shown_topics_)),
        "seed": model.random_state,
        "perplexity": perplexity(model, held),
        "coherence": coherence(model, train),
        "diversity": diversity(model),
        "n_sweeps": model.n_sweeps_,
    }


def _agreement(runs: list[Floats]) -> list[dict[str, float]]:
    """How well each run's topics are found in the other runs."""
    rows = []
    for run in runs:
        matched = [similarity_to_matches(run, other) for other in runs if other is not run]
        found = np.concatenate(matched) if matched else np.array([np.nan])
        came_back = np.mean(found >= CAME_BACK) if matched else np.nan
        rows.append({"stability": float(found.mean()), "came_back": float(came_back)})
    return rows
