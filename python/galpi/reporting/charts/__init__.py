"""Each chart's one definition, for the page, notebooks and files."""

from collections.abc import Callable

from galpi.models.ctm import CTM
from galpi.models.hdp import HDP
from galpi.reporting.charts import groups, maps, over_time, topics, training
from galpi.reporting.charts.style import Spec
from galpi.reporting.findings import Findings

Charts = dict[str, Callable[[Findings], Spec]]


def figures_of(findings: Findings) -> Charts:
    """The figures that apply, by name."""
    model, several = findings.model, len(findings.topics) > 1
    return _applying(
        shares=(topics.shares, several),
        words=(topics.words, True),
        map=(maps.distance_map, several),
        trends=(over_time.trends, findings.trends is not None),
        volume=(over_time.volume, findings.trends is not None),
        comparison=(groups.comparison, findings.comparison is not None),
        correlations=(maps.correlations, several and isinstance(model, CTM)),
        coherence=(topics.coherence, several and bool(findings.quality["npmi"].notna().any())),
        stability=(topics.stability, findings.n_seeds > 0),
        search=(training.search, findings.search is not None),
        convergence=(training.convergence, len(model.trace_) > 1),
        topic_count=(training.topic_count, isinstance(model, HDP) and model.n_sweeps_ > 1),
    )


def details_of(findings: Findings) -> Charts:
    """The page's charts that follow the chosen topic."""
    return _applying(
        relevant_words=(topics.relevant_words, True),
        one_trend=(over_time.one_trend, findings.trends is not None),
        one_comparison=(groups.one_comparison, findings.comparison is not None),
    )


def _applying(**charts: tuple[Callable[[Findings], Spec], bool]) -> Charts:
    return {name: draw for name, (draw, applies) in charts.items() if applies}
