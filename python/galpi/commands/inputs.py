"""From the options of a command to its corpus."""

import logging
from dataclasses import asdict
from typing import Any, Literal

from galpi.commands.options import (
    CORPUS_STEPS,
    KOREAN_STEPS,
    PLAIN_STEPS,
    FileOptions,
    GroupOptions,
    RunOptions,
    TermOptions,
)
from galpi.commands.running import shows_progress
from galpi.commands.workers import connected, here
from galpi.corpus import Corpus
from galpi.models.base import TopicModel
from galpi.models.training import AnyCorpus
from galpi.readers.options import COLUMN_ROLES
from galpi.readers.paths import is_saved_by_galpi
from galpi.reading import read
from galpi.text.korean import KoreanTokenizer
from galpi.text.plain import PlainTokenizer

logger = logging.getLogger("galpi")

Unit = Literal["sentence", "paragraph"] | int
_LANGUAGES = {"korean": "korean", "ko": "korean", "english": "english", "en": "english"}


def read_corpus(files: list[str], reading: FileOptions, run: RunOptions, **steps: Any) -> Corpus:
    """`steps` are arguments of `galpi.read`, such as `term_arguments` gives."""
    with connected(run) as client:
        return here(read_in_place(files, reading, run, client=client, **steps))


def read_in_place(
    files: list[str], reading: FileOptions, run: RunOptions, **steps: Any
) -> AnyCorpus:
    """With a `client` among the steps, the corpus stays on its workers."""
    options: dict[str, Any] = {
        name: False if name in COLUMN_ROLES and value == "none" else value
        for name, value in asdict(reading).items()
    }
    source = files[0] if len(files) == 1 else files
    corpus: AnyCorpus = read(source, **options, **steps, cache=run.cache, progress=shows_progress())
    reasons = corpus.metadata["excluded"].value_counts()
    logger.info(
        "%s",
        f"{len(corpus):,} records, {corpus.lengths.sum():,} tokens, "
        f"a vocabulary of {len(corpus.vocabulary):,}"
        + "".join(f"; {reason}: {count:,}" for reason, count in reasons.items())
        + ".",
    )
    return corpus


def term_arguments(terms: TermOptions, run: RunOptions, files: list[str]) -> dict[str, Any]:
    language = (terms.language or "korean").lower()
    if language not in (*_LANGUAGES, "other"):
        raise ValueError(f"--language must be korean, english or other, not {terms.language!r}.")
    language = _LANGUAGES.get(language, language)
    steps = CORPUS_STEPS + (KOREAN_STEPS if language == "korean" else PLAIN_STEPS)
    skipped = [step.strip() for listed in terms.skip or () for step in listed.split(",")]
    if unknown := [step for step in skipped if step not in steps]:
        raise ValueError(
            f"--skip has no step {unknown[0]!r} for {language}. Its steps are {', '.join(steps)}."
        )
    switches: dict[str, Any] = {step.replace("-", "_"): False for step in skipped}
    arguments = {step: switches.pop(step, True) for step in CORPUS_STEPS}
    lists = (terms.user_words, terms.stopwords, terms.synonyms)
    if language != "korean":
        if terms.keep or terms.reuse:
            raise ValueError("--keep and --reuse apply only to Korean. Leave them out.")
        switches.setdefault("english_stopwords", language == "english")
        arguments["tokenizer"] = PlainTokenizer(*lists, **switches)
    elif terms != TermOptions() or not is_saved_by_galpi(files[0]):
        if terms.keep:
            switches["keep"] = terms.keep.value
        arguments["tokenizer"] = KoreanTokenizer(
            *lists, reuse=terms.reuse, n_jobs=run.jobs, **switches
        )
    return arguments | {"min_df": terms.min_df}


def group_unit(grouping: GroupOptions) -> Unit | None:
    """Check the grouping before the long work starts."""
    group, stride = grouping.group, grouping.stride
    if group is not None and group.isdecimal() and int(group) > 0:
        if stride is not None and stride > int(group):
            raise ValueError(f"--stride {stride} would skip sentences. Use at most {group}.")
        return int(group)
    if stride is not None:
        raise ValueError("--stride needs --group with a number of sentences.")
    match group:
        case None | "sentence" | "paragraph":
            return group
    raise ValueError(f"--group must be sentence, paragraph or a number, not {group!r}.")


def grouping_as_trained(grouping: GroupOptions, model: TopicModel) -> GroupOptions:
    """The model's own groups, unless the options name others or 'none'."""
    if grouping.group == "none":
        return GroupOptions(None, grouping.stride)
    choices = model.preparation_.choices
    if grouping.group is not None or "group" not in choices:
        return grouping
    return GroupOptions(str(choices["group"]), grouping.stride or choices.get("stride"))


def check_no_groups(unit: Unit | None, run: RunOptions) -> None:
    if unit is not None and run.scheduler is not None:
        raise ValueError("Articles cannot be cut into groups on a cluster. Leave out --scheduler.")


def documents_for(
    model: TopicModel, articles: Corpus, unit: Unit | None, stride: int | None
) -> Corpus:
    """The documents that the model is to see: the articles, or their groups."""
    _require_running_text(articles, type(model).__name__, model.needs_order, model.needs_sentences)
    if unit is None:
        return articles
    _require_running_text(articles, "--group", order=False, sentences=True)
    return articles.group(unit, stride)


def _require_running_text(corpus: Corpus, what: str, order: bool, sentences: bool) -> None:
    if (order and not corpus.arrays.ordered) or (sentences and not corpus.arrays.has_sentences):
        raise ValueError(
            f"{what} needs {'sentences' if sentences else 'word order'}, and this input has none. "
            "For a BigKinds export, add --text 본문 to use the first 200 characters of each "
            "article, or use lda, hdp or ctm without --group."
        )
