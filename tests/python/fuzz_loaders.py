"""Loads and uses spoiled models, corpora and checkpoints; prints each fault, and how they fared.

    PYTHONPATH=. python tests/python/fuzz_loaders.py FOLDER [SHARE [KIND...]]

SHARE is the part of all mutations to try, drawn with a fixed seed. This is a process of its own
because it watches the files it opens and, on Linux, caps its memory and each case's time.
"""

import copy
import datetime as dt
import faulthandler
import inspect
import json
import random
import signal
import sys
import warnings
from collections import Counter
from decimal import Decimal
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import galpi
from galpi.models import MODELS
from hostile_files import mutations
from model_cases import CASES, small_documents

SPARE_BYTES, CPU_SECONDS = 1 << 29, 10
TEXTS = [
    " ".join(" ".join(["new york", *sentence]) + "." for sentence in document)
    for document in small_documents(12)
]
NOT_TRIED = {"fit", "fit_transform", "partial_fit", "get_metadata_routing", "save"}


def make_corpus():
    tokenizer = galpi.PlainTokenizer(user_words=["a b"], stopwords=["c"], synonyms={"d": "e"})
    corpus = galpi.Corpus.from_texts([*TEXTS, ""], tokenizer=tokenizer, min_df=1)
    days = pd.date_range("2024-01-01", periods=len(corpus), tz="Asia/Seoul")
    corpus.metadata["date"] = days
    corpus.metadata["band"] = pd.cut(range(len(corpus)), 2)
    corpus.metadata["other"] = [Decimal(1), {"k": dt.date(2024, 1, 2)}, *range(len(corpus) - 2)]
    return corpus


def model_uses(model, corpus):
    """Every public member, and then the topics of the resumed chain."""
    arguments = {"corpus": corpus, "new": TEXTS[:1], "n": 2, "n_sweeps": 6, "n_particles": 2}
    arguments |= {"names": ["a"], "context": "new"}

    def use(name):
        value = getattr(copy.copy(model), name)
        if callable(value):
            wanted = inspect.signature(value).parameters
            value = value(**{key: it for key, it in arguments.items() if key in wanted})
        return value.topic_word_ if name == "resume" else value

    names = [name for name in dir(type(model)) if not name.startswith(("_", "set_"))]
    return {name: partial(use, name) for name in names if name not in NOT_TRIED}


def corpus_uses(corpus, _):
    return {
        "tokens": lambda: [corpus.tokens(row) for row in range(len(corpus))],
        "summary": lambda: str(corpus.summary()),
        "group": lambda: corpus.group("paragraph"),
        "split": lambda: corpus.split(0.3),
        "fit": lambda: galpi.LDA(2, n_sweeps=2, n_jobs=1).fit(corpus).sentence_topics(corpus),
    }


def pick_up(path, corpus, n_sweeps):
    try:
        return CASES["lda"](n_sweeps=n_sweeps, n_jobs=1).fit(corpus, checkpoint=path)
    except ValueError as error:
        if str(error).startswith("The checkpoint"):  # well-formed, but of another run
            raise galpi.DamagedFileError from error
        raise


def write_whole_file(kind, corpus, path):
    """Returns how to load such a file, and the uses of what that gives."""
    if kind == "corpus":
        corpus.save(path)
        return galpi.Corpus.load, corpus_uses
    if kind == "checkpoint":
        path.unlink(missing_ok=True)
        pick_up(path, corpus, 70)
        return partial(pick_up, corpus=corpus, n_sweeps=70), model_uses
    CASES[kind](n_sweeps=70, n_jobs=1).fit(corpus).save(path)
    return galpi.load, model_uses


def is_fair(use, error):
    """A file that loads may still not suit this use, or hold a word that is not valid Unicode."""
    if use in ("resume", "split", "group", "fit"):
        return isinstance(error, ValueError | TypeError)
    return isinstance(error, UnicodeError) or str(error).startswith("Raw text cannot be prepared")


def outcome(path, load, uses, corpus):
    """Returns "refused", "stopped later" or "used"; anything else is a fault."""
    try:
        loaded = load(path)
    except galpi.DamagedFileError:
        return "refused"
    except Exception as error:
        return f"load: {error!r}"
    result = "used"
    for name, use in uses(loaded, corpus).items():
        try:
            value = use()
        except Exception as error:
            if not is_fair(name, error):
                return f"{name}: {error!r}"
            result = "stopped later"
        else:
            if isinstance(value, np.ndarray | pd.Series | float) and np.isnan(value).any():
                return f"{name}: NaN"
    return result


def cap_memory():
    if sys.platform == "linux":
        import resource

        pages = int(Path("/proc/self/statm").read_text().split()[0])
        resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + SPARE_BYTES,) * 2)


def main(folder, share=1, *kinds):
    warnings.simplefilter("ignore")
    path, bait = Path(folder) / "spoiled", Path(folder) / "bait"
    bait.write_text("a, b")
    strings = [str(bait), [str(bait)], f"datetime64[ns, dateutil/{bait}]", "S999999999"]
    opened = []
    sys.addaudithook(lambda event, it: event == "open" and it[0] == str(bait) and opened.append(it))
    corpus, tally = make_corpus(), {}
    for kind in kinds or [*MODELS, "corpus", "checkpoint"]:
        load, uses = write_whole_file(kind, corpus, path)
        assert outcome(path, load, uses, corpus) == "used"
        if not tally:
            cap_memory()
        data, tally[kind] = path.read_bytes(), Counter()
        cases = list(mutations(data, strings))
        for label, spoil, how in random.Random(kind).sample(cases, int(len(cases) * float(share))):
            (Path(folder) / "case").write_text(f"{kind}: {label}")  # for a crash
            path.write_bytes(spoil(data, *how))
            if sys.platform == "linux":
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # its signal ends the process
            result = outcome(path, load, uses, corpus)
            result = "it read another file" if opened else result
            opened.clear()
            if result in ("refused", "stopped later", "used"):
                tally[kind][result] += 1
            else:
                print(ascii(f"{kind}: {label}: {result}")[:300], flush=True)
    print(json.dumps(tally))


if __name__ == "__main__":
    faulthandler.enable()
    main(*sys.argv[1:])
