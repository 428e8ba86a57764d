"""What the proofs of the two sentence models share."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import gammaln

from proofs import start_chain

FIXED = {"learn_priors": False, "n_jobs": 1}


def best_prior(counts, n_priors):
    """The Dirichlet prior under which rows of counts are likeliest: one value, or one a column."""

    def loss(logs):
        prior = np.broadcast_to(np.exp(logs), counts.shape[1])
        rows = gammaln(prior.sum()) - gammaln(counts.sum(axis=1) + prior.sum())
        return -(rows.sum() + (gammaln(counts + prior) - gammaln(prior)).sum())

    return np.exp(minimize(loss, np.full(n_priors, -1.0), method="L-BFGS-B").x)


def assert_schedules_agree(model, corpus):
    """Both start from one settled state, so that they are compared within the same mode."""
    settled = model.set_params(n_sweeps=300, **FIXED).fit(corpus)._fit.state
    n_sweeps = 10_000_000 // len(corpus.arrays.words)
    means = {}
    for schedule in ("fast", "exact"):
        chain = start_chain(model.set_params(schedule=schedule, random_state=1), corpus)
        chain.restore(settled)
        chain.train(n_sweeps)
        means[schedule] = chain.state()["trace"][30:].mean()
    assert means["fast"] == pytest.approx(means["exact"], abs=0.01)
