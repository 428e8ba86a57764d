"""What every model promises."""

import copy
import inspect
import multiprocessing
import pickle
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import galpi
from galpi import _core
from galpi.models import MODELS, base
from model_cases import CASES, assert_same_fit, small_documents
from proofs import past_warm_up, start_chain

DOCUMENTS = small_documents()
NEW = small_documents(160)[150:]


@pytest.fixture(scope="module")
def corpus():
    """Large enough for the fast schedule, with an empty row and a row that is not trained on."""
    documents = [*DOCUMENTS[:3], [], *DOCUMENTS[3:]]
    excluded = ["flagged" if row == 7 else None for row in range(len(documents))]
    return galpi.Corpus.from_tokens(documents, {"excluded": excluded})


@pytest.fixture(scope="module", params=CASES)
def make(request):
    return CASES[request.param]


@pytest.fixture(scope="module")
def fitted(make, corpus):
    return make(n_sweeps=100, n_jobs=1).fit(corpus)


@pytest.fixture(scope="module")
def interrupted(make, corpus):
    def interrupt(*_):
        raise KeyboardInterrupt

    def run_until_interrupted(chain, *_):
        chain.train(10**9, interrupt)

    model = make(n_jobs=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(base, "run_chain", run_until_interrupted)
        with pytest.raises(KeyboardInterrupt):
            model.fit(corpus)
    return model


def test_every_model_has_a_row():
    assert {type(make()) for make in CASES.values()} == set(MODELS.values())


def test_results_are_distributions_with_a_row_per_record(fitted, corpus):
    n_topics = fitted.n_topics_
    assert fitted.topic_word_.shape == (n_topics, len(corpus.vocabulary))
    assert fitted.doc_topic_.shape == (len(corpus), n_topics)
    for table in (fitted.topic_word_, fitted.doc_topic_, fitted.topic_shares_[None]):
        assert (table >= 0).all()
        np.testing.assert_allclose(table.sum(axis=1), 1, rtol=1e-9)
    assert fitted.n_sweeps_ == 100
    assert list(fitted.trace_.index) == list(range(10, 101, 10))
    assert fitted.trace_.iloc[-1] == fitted.log_likelihood_ < 0
    word, probability = fitted.top_words(3)[0][0]
    assert probability == fitted.topic_word_[0].max()
    assert probability == fitted.topic_word_[0, corpus.vocabulary.index(word)]


def test_rows_not_trained_on_are_inferred(fitted):
    prior, flagged = fitted.transform([[], DOCUMENTS[6]])
    np.testing.assert_array_equal(fitted.doc_topic_[3], prior)
    np.testing.assert_array_equal(fitted.doc_topic_[7], flagged)
    np.testing.assert_array_equal(fitted.transform([["never seen"]])[0], prior)


@pytest.mark.parametrize("n_jobs", [2, 3, 8])
def test_threads_do_not_change_a_bit(make, corpus, fitted, n_jobs):
    model = make(n_sweeps=100, n_jobs=n_jobs).fit(corpus)
    assert_same_fit(model, fitted)
    np.testing.assert_array_equal(model.transform(NEW), fitted.transform(NEW))


@pytest.mark.parametrize("level", ["avx2", "baseline"])
def test_instruction_sets_do_not_change_a_bit(make, corpus, fitted, level):
    expected = fitted.transform(NEW), fitted.log_probability(NEW, 8)
    before = galpi.simd_level()
    _core.limit_simd_level(level)
    try:
        assert galpi.simd_level() in {level, "baseline", "neon"}
        model = make(n_sweeps=100).fit(corpus)
        found = model.transform(NEW), model.log_probability(NEW, 8)
    finally:
        _core.limit_simd_level(before)
    assert_same_fit(model, fitted)
    np.testing.assert_equal(found, expected)


def test_another_seed_gives_another_chain(make, corpus, fitted):
    assert make(n_sweeps=100, random_state=1).fit(corpus).log_likelihood_ != fitted.log_likelihood_


@pytest.mark.parametrize("first", [3, 50, 97])
def test_save_load_and_resume_continue_the_same_chain(make, corpus, fitted, tmp_path, first):
    make(n_sweeps=first).fit(corpus).save(tmp_path / "모형.galpi")
    assert_same_fit(galpi.load(tmp_path / "모형.galpi").resume(corpus, 100 - first), fitted)


def test_an_interrupted_chain_resumes_to_the_same_state(make, corpus, interrupted, tmp_path):
    interrupted.save(tmp_path / "model.galpi")
    resumed = galpi.load(tmp_path / "model.galpi").resume(corpus, 7)
    assert_same_fit(resumed, make(n_sweeps=interrupted.n_sweeps_ + 7).fit(corpus))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")
def test_a_signal_stops_training(make, corpus):
    model = make(n_sweeps=10**9)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            model.fit(corpus)
    finally:
        signal.signal(signal.SIGVTALRM, before)
    assert 0 < model.n_sweeps_ < 10**9


def test_resume_refuses_another_corpus_or_other_settings(fitted, corpus):
    with pytest.raises(ValueError, match="not the corpus"):
        copy.copy(fitted).resume(galpi.Corpus.from_tokens(DOCUMENTS[1:]), 1)
    with pytest.raises(ValueError, match="random_state has changed"):
        copy.copy(fitted).set_params(random_state=5).resume(corpus, 1)


def test_transform_is_the_same_alone_and_in_a_batch(fitted):
    before = pickle.dumps(fitted._fit.estimate), pickle.dumps(fitted._fit.state)
    batch = fitted.transform(NEW)
    np.testing.assert_array_equal(batch, [fitted.transform([document])[0] for document in NEW])
    np.testing.assert_array_equal(batch[::-1], fitted.transform(NEW[::-1]))
    np.testing.assert_array_equal(batch, fitted.transform(galpi.Corpus.from_tokens(NEW)))
    assert before == (pickle.dumps(fitted._fit.estimate), pickle.dumps(fitted._fit.state))
    assert fitted.transform([]).shape == (0, fitted.n_topics_)


def test_transform_agrees_with_training(fitted, corpus):
    distance = np.abs(fitted.transform(corpus) - fitted.doc_topic_).sum(axis=1) / 2
    unrelated = np.abs(np.roll(fitted.doc_topic_, 1, axis=0) - fitted.doc_topic_).sum(axis=1) / 2
    assert distance.mean() < unrelated.mean() / 2


@pytest.mark.parametrize(
    ("n_sweeps", "gain", "converged"),
    [
        (290, 0, False),
        (300, 0, True),
        (900, 0.002, False),
        (900, -0.002, True),
        (900, -0.003, False),
    ],
)
def test_a_chain_has_converged_once_its_trace_stops_rising(corpus, n_sweeps, gain, converged):
    """`gain` is per hundred sweeps."""
    chain = start_chain(galpi.LDA(2, n_jobs=1), corpus.split(0.1)[0])
    trace = np.arange(n_sweeps // 10) * gain / 10
    chain.restore(past_warm_up(chain.state(), n_sweeps) | {"trace": trace})
    assert chain.converged() == converged


def test_the_next_word_has_a_distribution(fitted):
    """Summing p(start, w) over the vocabulary gives p(start), up to the particles' noise."""
    start = [word for word, _ in fitted.top_words(2)[0]]
    longer = fitted.log_probability([[*start, word] for word in fitted.vocabulary_], 16_000)
    shorter = fitted.log_probability([start], 50_000)
    assert np.exp(longer - shorter).sum() == pytest.approx(1, abs=0.03)


def test_sentences_have_topics(fitted):
    table = fitted.sentence_topics([[DOCUMENTS[0][0], ["never seen"], DOCUMENTS[0][1]]])
    shares = table.filter(like="topic_")
    assert shares.shape[1] == fitted.n_topics_
    known = table["n_tokens"] > 0
    assert known.sum() == 2
    np.testing.assert_allclose(shares[known].sum(axis=1), 1)
    assert table["topic"][~known].isna().all()


def test_samples_follow_the_model(fitted, corpus):
    drawn = fitted.sample(2000, random_state=1)
    assert len(drawn) == 2000
    assert drawn.tokens(5) == fitted.sample(2000, random_state=1).tokens(5)
    assert drawn.tokens(5) != fitted.sample(2000, random_state=2).tokens(5)
    size = len(corpus.vocabulary)
    frequencies = [np.bincount(it.arrays.words, minlength=size) for it in (drawn, corpus)]
    assert np.corrcoef(frequencies)[0, 1] > 0.9


def test_it_is_an_estimator(fitted, corpus):
    assert not hasattr(clone(fitted), "topic_word_")
    assert_same_fit(clone(fitted).fit(corpus), fitted)
    restored = pickle.loads(pickle.dumps(fitted))
    assert_same_fit(restored, fitted)
    np.testing.assert_array_equal(restored.transform(NEW), fitted.transform(NEW))


def test_a_loaded_model_is_the_saved_one(fitted, tmp_path):
    named = copy.copy(fitted).name_topics({0: "부동산"})
    named.save(tmp_path / "model.galpi")
    loaded = galpi.load(tmp_path / "model.galpi")
    assert_same_fit(loaded, fitted)
    assert loaded.get_params() == fitted.get_params()
    assert loaded.topic_names_ == ["부동산", *fitted.topic_names_[1:]]
    np.testing.assert_array_equal(loaded.transform(NEW), fitted.transform(NEW))


def call_every_member(model, corpus, folder):
    arguments = {
        "corpus": corpus,
        "new": NEW,
        "n": 2,
        "names": ["첫째"],
        "path": folder / "model.galpi",
        "n_sweeps": 1,
        "context": ["w001"],
    }
    skipped = {"fit", "fit_transform", "partial_fit", "get_metadata_routing"}
    outcomes = {}
    for name in dir(type(model)):
        if name.startswith(("_", "set_")) or name in skipped:
            continue
        try:
            value = getattr(copy.copy(model), name)
            if callable(value):
                wanted = inspect.signature(value).parameters
                value = value(**{key: it for key, it in arguments.items() if key in wanted})
            outcomes[name] = value
        except NotFittedError as error:
            outcomes[name] = error
    return {name for name, value in outcomes.items() if isinstance(value, NotFittedError)}


def test_every_member_answers_in_every_condition(make, corpus, fitted, interrupted, tmp_path):
    refused = call_every_member(make(), corpus, tmp_path)
    assert {"topic_word_", "transform", "save", "resume", "top_words", "sample"} <= refused
    assert not call_every_member(interrupted, corpus, tmp_path)
    assert not call_every_member(fitted, corpus, tmp_path)
    assert not call_every_member(galpi.load(tmp_path / "model.galpi"), corpus, tmp_path)


def test_threads_can_share_a_model(make, corpus, fitted):
    shared = make(n_sweeps=100, n_jobs=2).fit(corpus)

    def use(turn):
        return (shared.fit(corpus) if turn % 4 == 0 else shared).transform(NEW)

    with ThreadPoolExecutor(4) as pool:
        for shares in pool.map(use, range(8)):
            np.testing.assert_array_equal(shares, fitted.transform(NEW))


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_model_works_after_fork(fitted, corpus):
    model = copy.copy(fitted).set_params(n_jobs=2)
    expected = model.transform(NEW)

    def child():
        np.testing.assert_array_equal(model.transform(NEW), expected)
        model.resume(corpus, 2)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0


@pytest.mark.parametrize(
    ("parameters", "error"),
    [
        ({"n_sweeps": 0}, ValueError),
        ({"n_sweeps": 2.5}, TypeError),
        ({"eta": 0}, ValueError),
        ({"eta": float("nan")}, ValueError),
        ({"eta": "0.1"}, TypeError),
        ({"n_jobs": 0}, ValueError),
        ({"random_state": -1}, ValueError),
        ({"learn_priors": "no"}, TypeError),
        ({"schedule": "quick"}, ValueError),
    ],
)
def test_bad_arguments_are_named(make, corpus, parameters, error):
    with pytest.raises(error, match=next(iter(parameters))):
        make(**parameters).fit(corpus)


@pytest.mark.parametrize("count", [0, -1, 10**6])
def test_impossible_topic_counts_are_refused(make, corpus, count):
    name = "n_topics" if "n_topics" in make().get_params() else "initial_topics"
    with pytest.raises(ValueError, match=name):
        make(**{name: count}).fit(corpus)


def test_what_is_not_a_corpus_is_refused(make):
    with pytest.raises(TypeError, match="Corpus"):
        make().fit(DOCUMENTS)
    with pytest.raises(ValueError, match="empty"):
        make().fit(galpi.Corpus.from_tokens([[], []]))


def test_a_state_with_any_array_damaged_is_refused_or_harmless(fitted, corpus):
    trained = galpi.Corpus.from_tokens(DOCUMENTS)
    model = clone(fitted)
    chain = start_chain(model, trained)
    chain.train(60)
    state = chain.state()
    n_refused = 0
    for name, array in state.items():
        worst = np.nan if array.dtype.kind == "f" else np.iinfo(array.dtype).max
        for damaged in (array[:-1], np.full_like(array, worst), np.zeros_like(array), array[::-1]):
            chain = start_chain(model, trained)
            try:
                chain.restore(state | {name: damaged})
                chain.train(2)
            except ValueError:
                n_refused += 1
            else:
                assert np.isfinite(chain.estimate()["word_topic"]).all(), name
    assert n_refused >= len(state)


words = st.sampled_from("abcdef")


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(
    documents=st.lists(st.lists(st.lists(words, max_size=6), max_size=4), max_size=5),
    schedule=st.sampled_from(["fast", "exact"]),
)
def test_any_small_corpus_gives_finite_results(make, documents, schedule):
    corpus = galpi.Corpus.from_tokens([*documents, [["a"]]])
    model = make(n_sweeps=70, schedule=schedule, n_jobs=1).fit(corpus)
    for table in (model.topic_word_, model.doc_topic_, model.transform(corpus)):
        np.testing.assert_allclose(table.sum(axis=1), 1, rtol=1e-9)
    assert np.isfinite(model.log_likelihood_)
    assert 1 - 1e-6 <= galpi.perplexity(model, corpus, 4) < np.inf
