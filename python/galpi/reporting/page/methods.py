"""The methods paragraph, with the settings and versions that repeat the study."""

import json
import platform
from importlib import metadata
from typing import Any

import numpy as np

import galpi
from galpi.analysis.shares import articles_of
from galpi.corpus.records import REPRINT
from galpi.reporting.findings import Findings
from galpi.reporting.wording import printable
from galpi.text.preparation import built_in

_LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels")
_WORD_LISTS = ("user_words", "stopwords", "synonyms")


def describe(findings: Findings) -> dict[str, Any]:
    tokenizer = built_in(findings.model.preparation_.tokenizer)
    is_korean = tokenizer is not None and tokenizer.name == "korean"
    versions = {"galpi": galpi.__version__, "Python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in ["kiwipiepy"] * is_korean + [*_LIBRARIES]}
    used = tokenizer.settings() if tokenizer else {}
    sizes = {f"n_{name}": len(used.pop(name)) for name in _WORD_LISTS if name in used}
    steps = sizes if findings.corpus.texts is None else used | sizes  # keywords skip the others
    settings = findings.model._fitted().settings
    return {
        "paragraph": " ".join([*_data(findings), *_model(findings), *_analysis(findings)]),
        "settings": _listed({k: v for k, v in settings.items() if k not in ("n_jobs", "progress")}),
        "steps": _listed(steps),
        "versions": ", ".join(f"{name} {version}" for name, version in versions.items()),
    }


def _data(findings: Findings) -> list[str]:
    say, corpus, fit = findings.say, findings.corpus, findings.model._fitted()
    articles = articles_of(corpus)
    is_reprint = (corpus.metadata["excluded"] == REPRINT).to_numpy(bool, na_value=False)
    n, n_counted, n_reprints = (
        len(np.unique(articles[rows])) for rows in (slice(None), corpus.counted, is_reprint)
    )
    sentences = [say("methods.records", n=n, counted=n_counted)]
    if n_reprints:
        sentences.append(say("methods.reprints", n=n_reprints))
    if len(corpus) > n:
        sentences.append(say("methods.groups", n=len(corpus)))
    tokenizer = built_in(fit.preparation.tokenizer)
    if corpus.texts is None or tokenizer is None:
        sentences.append(say("methods.given_terms"))
    else:
        sentences.append(say(f"methods.{tokenizer.settings().get('keep', 'plain')}"))
    sizes = {"documents": int(fit.trained.sum()), "words": len(fit.preparation.vocabulary)}
    sentences.append(say("methods.size", tokens=fit.n_tokens, **sizes))
    if not findings.is_training:
        sentences.append(say("methods.inferred"))
    return sentences


def _model(findings: Findings) -> list[str]:
    say, model = findings.say, findings.model
    settings = model._fitted().settings
    sentences = [
        say(
            "methods.model",
            model=say(f"model.{model.kind}"),
            n=model.n_topics_,
            sweeps=model.n_sweeps_,
            seed=settings["random_state"],
            version=galpi.__version__,
        ),
        say("methods.learned" if settings["learn_priors"] else "methods.fixed", eta=model.eta_),
    ]
    if hidden := model.n_topics_ - len(findings.topics):
        sentences.append(say("methods.hidden", n=hidden))
    if search := findings.search:
        runs = search.runs
        tried = ", ".join(map(str, sorted(set(runs["n_topics"]))))
        seeds = runs["seed"].nunique()
        sentences.append(say("methods.search", tried=tried, n=seeds, best=search.best_n_topics))
    return sentences


def _analysis(findings: Findings) -> list[str]:
    say = findings.say
    sentences = [say("methods.window" if findings.corpus.arrays.ordered else "methods.document")]
    if findings.n_seeds:
        sentences.append(say("methods.stability", n=findings.n_seeds))
    if findings.trends and findings.trends.slopes["p"].notna().any():
        sentences.append(say("methods.trends", per=say(f"per.{findings.trends.freq}")))
    if findings.comparison and findings.comparison.n_tested > 1:
        sentences.append(say("methods.comparison"))
    return sentences


def _listed(settings: dict[str, Any]) -> str:
    return ", ".join(
        f"{name}={printable(json.dumps(value, ensure_ascii=False), 2000)}"
        for name, value in settings.items()
        if value is not None
    )
