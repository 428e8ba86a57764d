"""From the scores of each number of topics to one that is recommended, and why."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from galpi.analysis.tables import Tables

# A measure's range over the grid counts as at least this, so that a flat curve's noise has no say.
_LEAST_RANGES = {"perplexity": 0.05, "coherence": 0.05, "stability": 0.2}
# Perplexity this close to the lowest is as good.
_PLATEAU = 0.01
# Scores this close differ by the luck of the seeds, and fewer topics are easier to read.
_TIE = 0.03

Rule = Literal["balance", "plateau", "only", "inferred"]


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(Tables):
    """What `search` returns.

    Attributes:
        runs: A row per fit: n_topics, seed, perplexity, coherence (NPMI), stability, came_back,
            diversity, n_sweeps.
        table: A row per number of topics: the measures' means over seeds, perplexity_sd,
            coherence_sd, stability_sd, and score, which weighs those three alike.
        rule: Why `best_n_topics` is recommended. "balance": it is the smallest number whose score
            is about the best. "plateau": that, and more topics predict held-out text no better.
            "only": no other was tried. "inferred": it is the median of what HDP found.
        lowest_perplexity_at, highest_coherence_at, most_stable_at: The number of topics that
            each measure would choose alone; None if it was not measured.
        edge: "smallest" or "largest" if the best is at that end of the grid, and may lie beyond.
    """

    runs: pd.DataFrame
    table: pd.DataFrame
    best_n_topics: int
    rule: Rule
    lowest_perplexity_at: int | None
    highest_coherence_at: int | None
    most_stable_at: int | None
    edge: Literal["smallest", "largest"] | None

    _displayed = ("table",)

    @property
    def reason(self) -> str:
        """The recommendation and its grounds, in English."""
        best, found = self.best_n_topics, self.runs["n_topics"]
        alone = {
            "perplexity": self.lowest_perplexity_at,
            "coherence": self.highest_coherence_at,
            "stability": self.most_stable_at,
        }
        choices = ", ".join(f"{name} {at}" for name, at in alone.items() if at is not None)
        balance = f"K = {best} strikes the best balance of the measures"
        each = f"Alone, each would choose: {choices}."
        sentences = {
            "only": [f"K = {best} was the only number of topics tried."],
            "inferred": [f"K = {best} is the median of the {found.min()} to {found.max()} found."],
            "plateau": [f"{balance}, and more topics lower perplexity by under 1%.", each],
            "balance": [f"{balance}.", each],
        }[self.rule]
        came_back = self.table.set_index("n_topics")["came_back"][best]
        if not np.isnan(came_back):
            sentences.append(f"Under another seed, {came_back:.0%} of its topics came back.")
        if self.edge:
            beyond = "fewer" if self.edge == "smallest" else "more"
            sentences.append(f"It is the {self.edge} number tried, so try {beyond} topics too.")
        return " ".join(sentences)

    def _summary(self) -> str:
        return self.reason


def recommend(runs: pd.DataFrame, inferred: bool) -> SearchResult:
    """With `inferred`, the runs chose their own numbers of topics, and make one row."""
    found = runs["n_topics"]
    median = int(found.quantile(0.5, interpolation="lower"))
    groups = (runs.assign(n_topics=median) if inferred else runs).groupby("n_topics")
    table = groups.mean().drop(columns=["seed", "n_sweeps"])
    table = table.join(groups[list(_LEAST_RANGES)].std().add_suffix("_sd"))
    merits = table[list(_LEAST_RANGES)].assign(perplexity=-np.log(table["perplexity"]))
    ranges = (merits.max() - merits.min()).clip(lower=pd.Series(_LEAST_RANGES))
    table["score"] = (1 - (merits.max() - merits) / ranges).mean(axis=1)

    grid, perplexity = table.index, table["perplexity"]
    plateau = grid[perplexity <= (1 + _PLATEAU) * perplexity.min()][0]
    scores = table["score"][grid <= plateau]
    best = int(scores.index[scores >= scores.max() - _TIE][0])
    rule: Rule = "plateau" if best == plateau < grid[-1] else "balance"
    edge: Literal["smallest", "largest"] | None = None
    if len(grid) == 1:
        rule = "inferred" if inferred else "only"
    elif best == grid[-1]:
        edge = "largest"
    elif best == grid[0] > 1:
        edge = "smallest"
    lowest, coherent, stable = (_best_at(merits[name]) for name in _LEAST_RANGES)
    return SearchResult(runs, table.reset_index(), best, rule, lowest, coherent, stable, edge)


def _best_at(merit: "pd.Series[float]") -> int | None:
    return int(merit.index[int(merit.argmax())]) if merit.notna().any() else None
