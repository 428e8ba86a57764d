"""A model's file: see docs/file-format.md."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from galpi.archive import Arrays, read_archive, reporting_damage, write_archive
from galpi.models import checks
from galpi.models.consistency import check_consistent
from galpi.models.fit import Fit, read_only
from galpi.text.preparation import Preparation
from galpi.text.tokenizer import AnyTokenizer

if TYPE_CHECKING:
    from galpi.models.base import TopicModel

FORMAT_VERSION = 1
_KIND = "model"
_GROUPS = ("estimate", "state", "inherited")
_ARRAYS = ("trained", "untrained_topics", "topic_shares")


def plain(value: Any) -> Any:
    """The value as JSON holds it."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, set | frozenset):
        return sorted(plain(item) for item in value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [plain(item) for item in value]
    return value


def write_model(path: str | PathLike[str], kind: str, fit: Fit) -> None:
    arrays = {name: getattr(fit, name) for name in _ARRAYS}
    # An estimate often is the state's running average, and is then written once.
    aliases = [
        name
        for name, array in fit.estimate.items()
        if name in fit.state
        and array.dtype == fit.state[name].dtype
        and np.array_equal(array, fit.state[name])
    ]
    for group in _GROUPS:
        arrays |= {f"{group}/{name}": array for name, array in getattr(fit, group).items()}
    for name in aliases:
        del arrays[f"estimate/{name}"]
    content = {
        "model": kind,
        "settings": fit.settings,
        "preparation": fit.preparation.to_json(),
        "fingerprint": fit.fingerprint,
        "log_likelihood": fit.log_likelihood,
        "converged": fit.converged,
        "n_tokens": fit.n_tokens,
        "n_sentences": fit.n_sentences,
        "names": plain(fit.names),
        "estimates_in_state": aliases,
    }
    write_archive(path, _KIND, FORMAT_VERSION, content, arrays)


def read_model(
    path: str | PathLike[str],
    models: Mapping[str, type["TopicModel"]],
    tokenizer: AnyTokenizer | None,
) -> "TopicModel":
    content, arrays = read_archive(path, _KIND, FORMAT_VERSION)
    with reporting_damage(path, _KIND):
        if content["model"] not in models:
            raise ValueError(f"it holds the unknown model {content['model']!r}")
        model = models[content["model"]](**content["settings"])
        estimate, state, inherited = (_group(arrays, group) for group in _GROUPS)
        estimate |= {name: state[name] for name in content["estimates_in_state"]}
        preparation = Preparation.from_json(content["preparation"])
    if tokenizer is not None:  # outside the block: a fault here is the caller's, not the file's
        preparation = Preparation.from_json(content["preparation"], tokenizer)
    with reporting_damage(path, _KIND):
        model._fit = Fit(
            settings=plain(model.get_params()),
            preparation=preparation,
            fingerprint=str(content["fingerprint"]),
            estimate=estimate,
            state=state,
            inherited=inherited,
            log_likelihood=float(content["log_likelihood"]),
            converged=checks.flag("converged", content["converged"]),
            n_tokens=checks.whole_number("n_tokens", content["n_tokens"], 1, 2**62),
            n_sentences=checks.whole_number("n_sentences", content["n_sentences"], 1, 2**62),
            names={},
            freeze=type(model)._freeze,
            **{name: read_only(arrays[name]) for name in _ARRAYS},
        )
        model.name_topics({int(topic): name for topic, name in content["names"].items()})
        check_consistent(model._fitted())
        model._check_loaded()
    return model


def _group(arrays: Arrays, group: str) -> Arrays:
    prefix = f"{group}/"
    return {
        name.removeprefix(prefix): read_only(array.ravel())
        for name, array in arrays.items()
        if name.startswith(prefix)
    }
