"""`galpi demo`."""

import logging
from pathlib import Path

from galpi.commands.fit import fit
from galpi.commands.options import (
    FileOptions,
    GroupOptions,
    ModelOptions,
    Out,
    ReportOptions,
    RunOptions,
    TermOptions,
    Topics,
)

logger = logging.getLogger("galpi")


def demo(
    *,
    out: Out = Path("galpi-demo"),
    topics: Topics = 8,
    settings: ModelOptions,
    reporting: ReportOptions,
    run: RunOptions,
) -> None:
    """Run fit on the built-in sample of fictional news. Needs no file and no network."""
    from importlib import resources

    logger.info("The sample's articles are fictional and model-written.")
    with resources.as_file(resources.files("galpi") / "sample.jsonl") as sample:
        fit(
            files=[str(sample)],
            out=out,
            topics=topics,
            settings=settings,
            grouping=GroupOptions(),
            reading=FileOptions(),
            terms=TermOptions(),
            reporting=reporting,
            run=run,
        )
    logger.info("For your own articles: galpi fit FILE --topics 20 --out DIR")
