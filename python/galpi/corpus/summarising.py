"""What each step of preparing a corpus did."""

from collections import Counter
from dataclasses import dataclass
from textwrap import fill

import numpy as np
import pandas as pd

from galpi.corpus import records
from galpi.corpus.building import Source
from galpi.text.preparation import Preparation, built_in
from galpi.text.terms import Terms, in_chunks
from galpi.text.tokenizer import REMOVAL_STEPS
from galpi.token_arrays import Link, TokenArrays

_LISTED = 30  # in the tables
_SHOWN = 12  # in the text
_FEWEST_USES = 5  # of a word worth adding
_PAIR_SHARE = 0.5  # of the uses of each of two words that are together


@dataclass(frozen=True, repr=False, eq=False)
class Summary:
    """Prints as a short report.

    Attributes:
        steps: Records and tokens before and after each step, ending with what is trained on.
        removed: Each step's most frequent removals: `step`, `term`, `count`.
        excluded: The numbers of the rows that are not trained on, by reason.
        unmatched_user_words: User words that the corpus never has.
        new_words: Candidates for user words: `word`, `count`, `why`.
    """

    steps: pd.DataFrame
    removed: pd.DataFrame
    excluded: dict[str, list[int]]
    unmatched_user_words: list[str]
    new_words: pd.DataFrame

    def __repr__(self) -> str:
        removed = {
            str(step): _counted(rows["term"], rows["count"])
            for step, rows in self.removed.groupby("step", sort=False)
        }
        new_words = {
            str(why): _counted(rows["word"], rows["count"])
            for why, rows in self.new_words.groupby("why", sort=False)
        }
        excluded = {f"{why} ({len(rows):,})": rows for why, rows in self.excluded.items()}
        unmatched = {"user words": self.unmatched_user_words} if self.unmatched_user_words else {}
        sections = {
            "Removed most often": removed,
            "Rows not trained on, counting from 0": excluded,
            "Never matched": unmatched,
            "Words that you may want to add": new_words,
        }
        table = self.steps.set_index("step").rename_axis(None).map("{:,}".format)
        lines = table.rename(columns=lambda name: name.replace("_", " ")).to_string().splitlines()
        for title, entries in sections.items():
            if entries:
                lines += ["", f"{title}:"]
            for name, items in entries.items():  # type: ignore[attr-defined]
                listed = ", ".join(map(str, items[:_SHOWN])) + ", ..." * (len(items) > _SHOWN)
                line = "".join(c if c.isprintable() else " " for c in f"{name}: {listed}")
                lines.append(fill(line, 80, initial_indent="  ", subsequent_indent="    "))
        return "\n".join(lines)


def summarise(
    source: Source, preparation: Preparation, arrays: TokenArrays, reasons: records.Reasons
) -> Summary:
    rules, known = preparation.rules, set(preparation.vocabulary)
    terms = rules.join_spaced(source.terms)
    uses = np.bincount(terms.arrays.words, minlength=len(terms.types)).tolist()
    stopped: Counter[str] = Counter()
    rare: Counter[str] = Counter()
    for term, count in zip(terms.types, uses, strict=True):
        written = "".join(term)
        if count and (word := rules.standard(written)) not in known:
            (rare if word else stopped)[written] += count

    removed = {
        step: source.tally.removed[step] for step in REMOVAL_STEPS if step in source.tally.removed
    }
    n_terms = len(source.terms.arrays.words)
    n_rows, n_tokens = len(arrays), n_terms + sum(counts.total() for counts in removed.values())
    after = [("input", n_rows, n_tokens)]
    for step, counts in removed.items():
        n_tokens -= counts.total()
        after.append((step, n_rows, n_tokens))
    after.append(("word lists", n_rows, len(terms.arrays.words) - stopped.total()))
    after.append(("min_df", n_rows, len(arrays.words)))
    excluded = {why: np.flatnonzero(reasons == why) for why in dict.fromkeys(reasons) if why}
    for why, rows in excluded.items():
        after.append((why, after[-1][1] - len(rows), after[-1][2] - arrays.lengths[rows].sum()))
    steps = [
        (step, before[1], rows_after, before[2], tokens_after)
        for before, (step, rows_after, tokens_after) in zip([after[0], *after], after, strict=False)
    ]
    top = [
        (step, *entry)
        for step, counts in (removed | {"word lists": stopped, "min_df": rare}).items()
        for entry in counts.most_common(_LISTED)
    ]
    tokenizer = built_in(preparation.tokenizer)
    user_words = tokenizer.user_words if tokenizer else ()
    return Summary(
        pd.DataFrame(
            steps,
            columns=["step", "records_before", "records_after", "tokens_before", "tokens_after"],
        ),
        pd.DataFrame(top, columns=["step", "term", "count"]),
        {why: rows.tolist() for why, rows in excluded.items()},
        _unmatched(user_words, terms, uses),
        _new_words(source, terms, uses, known),
    )


def _unmatched(user_words: tuple[str, ...], terms: Terms, uses: list[int]) -> list[str]:
    def key(word: str) -> str:
        return word.replace(" ", "").lower()

    used = (term for term, count in zip(terms.types, uses, strict=True) if count and user_words)
    met = {
        key("".join(term[first:end]))
        for term in used
        for first in range(0, len(term), 2)
        for end in range(first + 1, len(term) + 1, 2)
    }
    return [word for word in user_words if key(word) not in met]


def _new_words(source: Source, terms: Terms, uses: list[int], known: set[str]) -> pd.DataFrame:
    """Words that the analyser had to guess at, and pairs of words that are seldom apart."""
    written = ["".join(term) for term in terms.types]
    chunks = [
        (chunk.words[:-1].astype(np.int64) << 32 | chunk.words[1:])[chunk.links[1:] == Link.SPACE]
        for chunk in in_chunks(terms.arrays)
    ]
    pairs, counts = np.unique(np.concatenate(chunks), return_counts=True)
    left, right, totals = pairs >> 32, pairs & 0xFFFFFFFF, np.array(uses, np.int64)
    close = counts >= _PAIR_SHARE * np.maximum(totals[left], totals[right])
    together: Counter[str] = Counter()
    for first, second, count in np.column_stack([left, right, counts])[close].tolist():
        if written[first] in known and written[second] in known:
            together[f"{written[first]} {written[second]}"] += count
    unfamiliar = Counter({word: n for word, n in source.tally.unfamiliar.items() if len(word) > 1})
    found = [
        (word, count, why)
        for why, words in {"not in the dictionary": unfamiliar, "seldom apart": together}.items()
        for word, count in words.most_common(_LISTED)
        if count >= _FEWEST_USES
    ]
    return pd.DataFrame(found, columns=["word", "count", "why"])


def _counted(words: "pd.Series[str]", counts: "pd.Series[int]") -> list[str]:
    return [f"{word} {count:,}" for word, count in zip(words, counts, strict=True)]
