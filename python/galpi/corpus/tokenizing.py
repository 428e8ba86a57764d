"""Tokenizing a whole corpus, and remembering the result so that a second run need not."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import galpi.text
from galpi.archive import DamagedFileError, read_archive, reporting_damage, write_archive
from galpi.corpus.packing import pack_terms, unpack_terms
from galpi.text.boilerplate.repeats import edges_of, learn_repeats
from galpi.text.morphemes import analyser_version
from galpi.text.parts import OnePart
from galpi.text.preparation import Preparation, built_in
from galpi.text.terms import Terms
from galpi.text.tokenizer import Tally

_KIND, _VERSION = "terms", 1
_CORPORA_KEPT = 8


@dataclass(frozen=True)
class Texts:
    whole: list[str]  # with the title in front
    bodies: list[str]
    outlets: list[str]


def tokenize_for_training(
    plan: Preparation, texts: Texts, repeats: bool, folder: Path | None, progress: bool
) -> tuple[Preparation, Terms, Tally]:
    """Return the plan with the boilerplate that it has learned, and what it makes of the texts."""
    tokenizer = built_in(plan.tokenizer)
    path = None
    if tokenizer and folder:
        settings = json.dumps([tokenizer.scan_settings(), tokenizer.steps.get("reuse"), repeats])
        lengths = str([len(body) for body in texts.bodies])
        key = _digest([_code_version(), settings, lengths, *texts.outlets, *texts.whole])
        path = folder / "terms" / key
        with suppress(OSError, DamagedFileError), reporting_damage(path, _KIND):
            content, arrays = read_archive(path, _KIND, _VERSION)
            learned = replace(plan, repeats=frozenset(content["repeats"]))
            return learned, *unpack_terms(content, arrays)
    if tokenizer and repeats:
        plan = replace(plan, repeats=learn_repeats(OnePart(edges_of(texts.bodies, texts.outlets))))
    terms, tally = tokenize(plan, texts.whole, folder, progress, training=True)
    if path:
        with suppress(OSError):  # the analyses' cache has already warned of a folder like this
            _remember(path, plan, terms, tally)
    return plan, terms, tally


def tokenize(
    steps: Preparation,
    texts: list[str],
    folder: Path | None,
    progress: bool,
    training: bool = False,
) -> tuple[Terms, Tally]:
    if not progress:
        return steps.tokenize(texts, folder, None, training)
    from tqdm.auto import tqdm

    with tqdm(total=len(texts), desc="Analysing", unit=" texts", leave=False) as bar:
        return steps.tokenize(texts, folder, bar.update, training)


def _remember(path: Path, plan: Preparation, terms: Terms, tally: Tally) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    content, arrays = pack_terms(terms, tally)
    write_archive(path, _KIND, _VERSION, content | {"repeats": sorted(plan.repeats)}, arrays)
    # Only names like ours, since the folder is the user's choice.
    kept = sorted(path.parent.glob("[0-9a-f]" * len(path.name)), key=lambda p: p.stat().st_mtime)
    for old in kept[:-_CORPORA_KEPT]:
        old.unlink()


@cache
def _code_version() -> str:
    """Any change to the rules makes old results stale, whether or not a release marks it."""
    sources = sorted(Path(galpi.text.__file__).parent.rglob("*.py"))
    return _digest(
        [analyser_version(), galpi.__version__, *(s.read_text("utf-8") for s in sources)]
    )


def _digest(parts: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode("utf-8", "surrogatepass") + b"\xff")
    return digest.hexdigest()
