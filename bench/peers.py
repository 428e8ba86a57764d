"""Runs each tool's LDA. Only training is measured: every tool first builds its own corpus."""

import warnings
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np

from documents import Documents
from fits import Fit, Job, count_pairs, joint_log_likelihood, measure
from mallet import find_mallet, fit_mallet

TOMOTOPY_SWEEPS = 1000


def fit_galpi(documents: Documents, job: Job) -> Fit:
    import galpi

    corpus = galpi.Corpus.from_tokens(documents)
    model = galpi.LDA(
        n_topics=job.n_topics, random_state=job.seed, n_jobs=job.threads, progress=False
    )
    if job.fixed:
        sweeps, alpha, eta = job.fixed
        model.set_params(n_sweeps=sweeps, alpha=alpha, eta=eta, learn_priors=False)
    cost = measure(lambda: model.fit(corpus))
    return Fit(
        cost,
        list(model.vocabulary_),
        model.topic_word_,
        model.alpha_,
        model.log_likelihood_,
        model.trace_.to_dict(),
    )


def fit_tomotopy(documents: Documents, job: Job) -> Fit:
    import tomotopy

    warnings.filterwarnings("ignore", "The training result may differ even with fixed seed")
    priors = {"alpha": job.fixed.alpha, "eta": job.fixed.eta} if job.fixed else {}
    model = tomotopy.LDAModel(k=job.n_topics, seed=job.seed, **priors)
    if job.fixed:
        model.optim_interval = 0  # It learns alpha otherwise.
    for words in documents:
        model.add_doc(words)
    sweeps = job.fixed.sweeps if job.fixed else TOMOTOPY_SWEEPS
    cost = measure(lambda: model.train(sweeps, workers=job.threads))
    topic_word = [model.get_topic_word_dist(topic) for topic in range(model.k)]
    return Fit(cost, list(model.used_vocabs), topic_word, model.alpha, _tomotopy_joint(model))


def _tomotopy_joint(model: Any) -> float:
    """Recount log p(w, z) in double precision; `ll_per_word` is the same, to three decimals."""
    words = np.concatenate([document.words for document in model.docs])
    topics = np.concatenate([document.topics for document in model.docs])
    lengths = [len(document.words) for document in model.docs]
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return joint_log_likelihood(
        count_pairs(owners, topics, (len(lengths), model.k)),
        count_pairs(topics, words, (model.k, len(model.used_vocabs))),
        model.alpha,
        model.eta,
    )


def fit_gensim(documents: Documents, job: Job) -> Fit:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel, LdaMulticore

    dictionary = Dictionary(documents, prune_at=None)
    bags = [dictionary.doc2bow(words) for words in documents]
    settings = {
        "id2word": dictionary,
        "num_topics": job.n_topics,
        "passes": job.passes,
        "random_state": job.seed,
        "eval_every": None,  # It would spend training time on a perplexity for its log.
    }
    serial = job.threads == 1
    model = LdaModel(**settings) if serial else LdaMulticore(workers=job.threads, **settings)
    cost = measure(lambda: model.update(bags))
    vocabulary = [dictionary[word] for word in range(len(dictionary))]
    return Fit(cost, vocabulary, model.get_topics(), model.alpha)


def fit_sklearn(documents: Documents, job: Job) -> Fit:
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(analyzer=list)
    counts = vectorizer.fit_transform(documents)
    model = LatentDirichletAllocation(
        job.n_topics, max_iter=job.passes, n_jobs=job.threads, random_state=job.seed
    )
    cost = measure(lambda: model.fit(counts))
    vocabulary = list(vectorizer.get_feature_names_out())
    return Fit(cost, vocabulary, model.components_, model.doc_topic_prior_)


SAMPLERS: dict[str, Callable[[Documents, Job], Fit]] = {
    "galpi": fit_galpi,
    "tomotopy": fit_tomotopy,
    "mallet": fit_mallet,
}
TOOLS = SAMPLERS | {"gensim": fit_gensim, "sklearn": fit_sklearn}


def is_installed(tool: str) -> bool:
    return bool(find_mallet() if tool == "mallet" else find_spec(tool))
