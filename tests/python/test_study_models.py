"""Every measure and every analysis, on every model."""

from functools import cache

import numpy as np
import pytest

import galpi
from galpi import Corpus
from galpi.models import MODELS
from model_cases import small_documents
from study_cases import months

pytestmark = pytest.mark.parametrize("kind", MODELS)


@cache
def study(kind):
    rows = np.arange(150)
    corpus = Corpus.from_tokens(small_documents(), {"date": months(rows % 6), "press": rows % 4})
    model = MODELS[kind](n_jobs=1)
    if kind != "hdp":
        model.set_params(n_topics=5)
    return model.fit(corpus).name_topics(["주거"]), corpus


def test_tables_list_the_shown_topics_under_their_names(kind):
    model, corpus = study(kind)
    over_time, by_press = galpi.trends(model, corpus), galpi.compare(model, corpus)
    for table in (
        galpi.topic_quality(model, corpus, n_seeds=1),
        galpi.representative(model, corpus),
        galpi.topic_map(model),
        over_time.shares,
        over_time.peaks,
        over_time.slopes,
        by_press.shares,
        by_press.tests,
    ):
        assert table["topic"].unique().tolist() == model.shown_topics_
        assert table["name"].tolist() == [model.topic_names_[topic] for topic in table["topic"]]
        assert table.notna().all(axis=None)
    assert set(galpi.similar(model, corpus, 0)["topic"]) <= set(model.shown_topics_)
    data = galpi.pyldavis_data(model, corpus)
    assert data["doc_topic_dists"].shape == (150, len(data["topic_term_dists"]))


def test_intervals_surround_the_estimates(kind):
    result = galpi.credible_intervals(*study(kind), n_states=20, spacing=2)
    assert result.documents.eval("0 <= low <= high <= 1").all()
    assert result.documents.query("share > 0.05").eval("low <= share <= high").mean() > 0.7
    assert result.words.eval("low <= probability <= high").mean() > 0.7


def test_search_scores_the_model(kind):
    _, corpus = study(kind)
    result = galpi.search(corpus, None if kind == "hdp" else [1, 5], kind, 2, n_sweeps=30)
    assert result.runs.notna().all(axis=None)
    if kind == "hdp":
        assert result.best_n_topics in result.runs["n_topics"].tolist()
        with pytest.raises(ValueError, match="finds its own number"):
            galpi.search(corpus, [5], kind)
    else:
        assert result.lowest_perplexity_at == 5
