from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats

import galpi
from galpi import _core
from model_cases import assert_same_fit
from proofs import SIGNIFICANCE, count_tables, log_polya, p_value, start_chain
from word_order_stories import (
    FORMS,
    Counts,
    draw_words,
    log_joint,
    log_rising,
    log_switches,
    make,
    plant_phrases,
)

WARM = _core.WORD_ORDER_WARM_SWEEPS
ALPHA = [0.5, 1.1]
TINY = [["a", "a", "a", "b"], [], ["a", "b"]]


def switches_of(state, corpus):
    return state.get("continues", np.minimum(corpus.arrays.links, 1)).tolist()


def visited_states(model, corpus, n_states, spacing=10):
    chain = start_chain(model, corpus)
    chain.train(WARM + 50)
    found = Counter()
    for _ in range(n_states):
        chain.train(spacing)
        state = chain.state()
        found[tuple(state["topics"].tolist()), tuple(switches_of(state, corpus))] += 1
    return found


def posterior(form, corpus, eta, mean_concentration):
    links = corpus.arrays.links
    options = [(0,) if not link else (0, 1) if form.startswith("tng") else (1,) for link in links]
    return {
        (z, x): log_joint(form, corpus, z, x, ALPHA, eta, mean_concentration)
        for z in product(range(2), repeat=len(links))
        for x in product(*options)
    }


@pytest.mark.parametrize(
    ("form", "mean"), [*((form, 1.0) for form in FORMS), ("bigram", None), ("tng", None)]
)
def test_whole_states_follow_the_enumerated_posterior(form, mean):
    """Six tokens say little under the default prior on b, so each form also has a sharper one."""
    corpus = galpi.Corpus.from_tokens(TINY)
    model = make(form, 2, mean, alpha=ALPHA, eta=0.6, learn_priors=False)
    found = visited_states(model, corpus, 16_000 if mean and form.startswith("tng") else 6000)
    assert p_value(found, posterior(form, corpus, 0.6, mean or 100.0)) > SIGNIFICANCE
    if mean:  # the test can tell
        assert p_value(found, posterior(form, corpus, 0.6, 20.0)) < SIGNIFICANCE


def test_the_next_tokens_switch_is_weighed():
    """R, its e and its own removal are small effects, which take few states and many draws."""
    corpus, found = galpi.Corpus.from_tokens([["a", "a", "a", "b"]]), Counter()
    for seed in range(30):
        model = make("tng-plain", 2, 0.2, alpha=ALPHA, eta=0.6, learn_priors=False)
        found += visited_states(model.set_params(random_state=seed), corpus, 4000)
    assert p_value(found, posterior("tng-plain", corpus, 0.6, 0.2)) > SIGNIFICANCE


def test_a_pair_with_a_row_of_counts_follows_the_posterior():
    corpus = galpi.Corpus.from_tokens([["a"] * 10 + ["b"]])
    model = make("bigram", 2, 1.0, alpha=ALPHA, eta=0.6, learn_priors=False)

    def summary(z):  # the tokens between the first and the last are exchangeable
        return z[0], sum(z[1:-1]), z[-1]

    found, joints = Counter(), {}
    for (z, _), n in visited_states(model, corpus, 3000, 40).items():
        found[summary(z)] += n
    for first, n, last in product(range(2), range(10), range(2)):
        z = (first, *[1] * n, *[0] * (9 - n), last)
        joint = log_joint("bigram", corpus, z, (0, *[1] * 10), ALPHA, 0.6, 1.0)
        joints[summary(z)] = joint + stats.binom.logpmf(n, 9, 0.5)
    assert p_value(found, joints) > SIGNIFICANCE


@pytest.mark.parametrize("schedule", ["fast", "exact"])
@pytest.mark.parametrize("form", FORMS)
def test_with_one_word_the_posterior_is_the_prior(form, schedule):
    alpha, length, n_documents = np.array([0.2, 0.5, 1.3]), 12, 1500
    corpus = galpi.Corpus.from_tokens([["a"] * length] * n_documents)
    chain = start_chain(make(form, 3, alpha=alpha, schedule=schedule, learn_priors=False), corpus)
    chain.train(WARM + 40)
    counts = chain.current_estimate()["doc_topic"].reshape(-1, 3)
    share = alpha / alpha.sum()
    variance = length * share * (1 - share) * (length + alpha.sum()) / (1 + alpha.sum())
    assert (abs(counts.mean(axis=0) - length * share) < 4 * np.sqrt(variance / n_documents)).all()
    np.testing.assert_allclose(counts.var(axis=0), variance, rtol=0.2)


def core_chain(form, words, links, n_words, seed, alpha, eta, mean):
    starts = np.append(np.flatnonzero(links == 0), len(links))
    corpus = _core.Corpus(n_words, words, links, starts, np.array([0, len(starts) - 1]))
    return make(
        form, len(alpha), mean, alpha=alpha, eta=eta, learn_priors=False, random_state=seed
    )._start_chain(corpus, {})


@pytest.mark.parametrize("form", FORMS)
def test_parameters_keep_their_priors_when_data_and_chain_alternate(form):
    """Geweke's test (2004), as many short runs that each start from the prior."""
    random, n_words, eta, mean = np.random.default_rng(0), 3, 0.7, 3.0
    links = np.array([0, *[2] * 24], np.uint8)
    chain = core_chain(form, np.zeros(25, np.uint32), links, n_words, 0, ALPHA, eta, mean)
    chain.train(WARM)
    template, firsts, lasts = chain.state(), [], []
    for run in range(400):
        words = random.dirichlet([eta] * n_words, 1 if form == "bigram-plain" else 2)
        state = template | {
            "topics": random.choice(2, 25, p=random.dirichlet(ALPHA)).astype(np.uint16),
            "drawn_words": np.broadcast_to(words, (2, n_words)).T.ravel().astype(np.float32),
            "concentration": random.exponential(mean, 2) + 1e-4,
            "gamma": random.exponential(1, 2) + 1e-4,
        }
        firsts.append(state)
        for turn in range(4):
            tokens, continues = draw_words(form, links, state["topics"].tolist(), state, random)
            chain = core_chain(form, tokens, links, n_words, 4 * run + turn, ALPHA, eta, mean)
            chain.restore(
                state
                | {
                    "continues": continues,
                    "position": template["position"],
                    "trace": template["trace"],
                }
            )
            chain.train(5)
            state = chain.state()
        lasts.append(state)
    priors = {"concentration": stats.expon(0, mean), "drawn_words": stats.beta(eta, 2 * eta)}
    for name, prior in (priors | ({"gamma": stats.expon()} if "gamma" in template else {})).items():
        for column in (0, -1):
            before, after = ([state[name][column] for state in it] for it in (firsts, lasts))
            assert stats.kstest(after, prior.cdf).pvalue > SIGNIFICANCE, name
            assert np.corrcoef(before, after)[0, 1] < 0.7, f"{name} hardly moves"


def test_word_distributions_are_dirichlet_at_small_and_large_shapes():
    counts = np.repeat([0, 1, 300], [20_000, 20_000, 1000])
    words = np.repeat(np.arange(len(counts), dtype=np.uint32), counts)
    links = np.zeros(len(words), np.uint8)
    chain = core_chain("bigram", words, links, len(counts), 0, [1.0], 0.2, 1.0)
    chain.train(WARM)
    drawn, shapes = chain.state()["drawn_words"], counts + 0.2
    for shape in np.unique(shapes):
        marginal = stats.beta(shape, shapes.sum() - shape)
        assert stats.kstest(drawn[shapes == shape], marginal.cdf).pvalue > SIGNIFICANCE


@pytest.mark.parametrize(
    ("form", "n_documents", "n_units", "n_sweeps"),
    [
        ("bigram", 300, 10, 400),
        ("tng", 300, 10, 400),
        ("tng-plain", 30, 200, 200),
        ("tng", 1500, 70, 30),
    ],
)
def test_the_fast_schedule_matches_the_exact_sweep(form, n_documents, n_units, n_sweeps):
    """Both start from one settled state, so that they are compared within the same mode."""
    corpus = galpi.Corpus.from_tokens(plant_phrases(4, n_documents, n_units)[0])
    settled = make(form, 4, n_sweeps=300, learn_priors=False).fit(corpus)._fit.state
    means = {}
    for schedule in ("fast", "exact"):
        traces = []
        for seed in range(3 if n_documents < 1000 else 1):
            model = make(form, 4, schedule=schedule, random_state=seed, learn_priors=False)
            chain = start_chain(model, corpus)
            chain.restore(settled)
            chain.train(n_sweeps)
            traces.append(chain.state()["trace"][30:])
        means[schedule] = np.mean(traces)
    assert means["fast"] == pytest.approx(means["exact"], abs=0.01)


@pytest.mark.parametrize("schedule", ["fast", "exact"])
@pytest.mark.parametrize(
    ("form", "n_topics"),
    [*product(["bigram", "tng"], [1, 15, 16, 17, 65, 130]), ("bigram-plain", 5), ("tng-plain", 5)],
)
def test_tables_and_likelihood_equal_a_recount(form, n_topics, schedule):
    documents = [*plant_phrases(3, 20, 30)[0], [["t0w0"] * 300]]
    corpus = galpi.Corpus.from_tokens([[], *documents, []])
    model, n_words = make(form, n_topics, schedule=schedule), len(corpus.vocabulary)
    chain = start_chain(model, corpus)
    chain.train(WARM + 12)
    state, estimate = chain.state(), chain.current_estimate()
    counts = Counts(corpus.arrays, state["topics"].tolist(), switches_of(state, corpus))
    by_document, by_word = count_tables(corpus, state["topics"], n_topics)
    np.testing.assert_array_equal(estimate["doc_topic"], by_document.ravel())
    np.testing.assert_array_equal(estimate["word_topic"], by_word.T.ravel())
    second = np.repeat(np.arange(n_words), np.diff(estimate["pair_starts"]))
    cells = zip(estimate["pair_topics"], estimate["pair_contexts"], second, strict=True)
    assert dict(zip(cells, estimate["pair_counts"], strict=True)) == counts.pairs

    b, afresh = state["concentration"], state["drawn_words"].reshape(n_words, -1).T.astype(float)
    base = np.full_like(afresh, 1 / n_words) if form == "tng-plain" else afresh
    expected = sum(log_polya(row, state["alpha"]) for row in by_document)
    expected += sum(n * np.log(afresh[cell]) for cell, n in counts.afresh.items())
    expected += sum(log_rising(b[k] * base[k, w], n) for (k, _, w), n in counts.pairs.items())
    expected -= sum(log_rising(b[k], n) for (k, _), n in counts.contexts.items())
    if "gamma" in state:
        expected += log_switches(counts.switches.values(), *state["gamma"])
        switches = np.zeros((n_words, n_topics, 2))
        for (k, v), both in counts.switches.items():
            switches[v, k] = both
        np.testing.assert_array_equal(estimate["switches"], switches.ravel())
    assert chain.log_likelihood() == pytest.approx(expected / len(state["topics"]), rel=1e-6)

    # The rows of frequent pairs show in no array, but a chain that counts them anew must agree.
    recounted = start_chain(model, corpus)
    recounted.restore(state)
    chain.train(2)
    recounted.train(2)
    np.testing.assert_array_equal(recounted.state()["topics"], chain.state()["topics"])


def test_threads_do_not_change_a_bit_in_a_corpus_of_many_blocks():
    corpus = galpi.Corpus.from_tokens(plant_phrases(4, 400, 80)[0] * 22)
    first, second = (make("tng", 4, n_sweeps=WARM + 10, n_jobs=n).fit(corpus) for n in (1, 3))
    assert_same_fit(first, second)
    by_document, _ = count_tables(corpus, first._fit.state["topics"], 4)
    chain = start_chain(first, corpus)
    chain.restore(first._fit.state)
    chain.train(1)
    moved = chain.current_estimate()["doc_topic"].reshape(-1, 4) != by_document
    assert all(part.any(axis=1).mean() > 0.5 for part in np.array_split(moved, 64))
