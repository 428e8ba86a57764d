"""From the options of a command to a model that is ready to fit."""

import math
from pathlib import Path

from galpi.commands.options import ModelOptions, RunOptions
from galpi.commands.running import shows_progress
from galpi.commands.topic_files import read_seed_words
from galpi.models import MODELS
from galpi.models.base import TopicModel

# Each option and the parameters that it may stand for.
_PARAMETERS = {
    "topics": ("n_topics", "initial_topics"),
    "seed": ("random_state",),
    "alpha": ("alpha",),
    "eta": ("eta",),
    "learn_priors": ("learn_priors",),
    "seed_words": ("seed_words",),
    "backoff": ("backoff",),
    "local_topics": ("n_local_topics",),
    "window": ("window",),
    "unit": ("unit",),
}


def new_model(options: ModelOptions, topics: int | None, run: RunOptions) -> TopicModel:
    name = (options.model or "lda").lower()
    if name not in MODELS:
        raise ValueError(f"--model must be one of {', '.join(MODELS)}, not {options.model!r}.")
    model = MODELS[name]()
    model.set_params(n_sweeps=options.sweeps, **_given_parameters(model, options, topics))
    return running_as(model, run)


def running_as(model: TopicModel, run: RunOptions) -> TopicModel:
    model.set_params(n_jobs=run.jobs, progress=shows_progress())
    return model


def check_same_settings(model: TopicModel, options: ModelOptions, topics: int | None) -> None:
    """A chain goes on only as it began."""
    if options.model is not None and MODELS.get(options.model.lower()) is not type(model):
        raise ValueError(f"The model to resume is {type(model).__name__}, not {options.model}.")
    saved = model.get_params()
    for name, value in _given_parameters(model, options, topics).items():
        if value != saved[name]:
            raise ValueError(
                f"The model to resume has {name}={saved[name]}, not {value}. Leave the option "
                "out, or fit again without --resume."
            )


def _given_parameters(
    model: TopicModel, options: ModelOptions, topics: int | None
) -> dict[str, object]:
    given, accepted = {}, model.get_params()
    for option, parameters in _PARAMETERS.items():
        value = topics if option == "topics" else getattr(options, option)
        if value is None:
            continue
        flag = f"--{option.replace('_', '-')}"
        parameter = next((name for name in parameters if name in accepted), None)
        if parameter is None:
            raise ValueError(f"{flag} does not apply to {type(model).__name__}. Leave it out.")
        if isinstance(value, float) and not 0 < value < math.inf:
            raise ValueError(f"{flag} must be a number above 0, not {value}.")
        given[parameter] = read_seed_words(value) if isinstance(value, Path) else value
    return given
