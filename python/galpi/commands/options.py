"""The options that commands share, each declared once, in groups."""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

_file = partial(typer.Option, rich_help_panel="Reading files")
_column = partial(_file, metavar="COLUMN")
_term = partial(typer.Option, rich_help_panel="Terms")
_word_list = partial(_term, metavar="FILE")
_model = partial(typer.Option, rich_help_panel="Model")
_report = partial(typer.Option, rich_help_panel="Report")

# Not Path, which would turn a URL into something that looks like a file name.
Files = Annotated[
    list[str],
    typer.Argument(metavar="FILE", help="Files or folders of articles, or a saved corpus."),
]
ModelPath = Annotated[
    Path, typer.Argument(metavar="MODEL", help="A model file, or the folder that fit wrote.")
]
Out = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Folder for the results.")]
Topics = Annotated[
    int | None,
    _model(
        "--topics",
        "-k",
        min=1,
        metavar="N",
        help="Number of topics; for hdp, the number to start from.",
    ),
]


class ArticlePer(StrEnum):
    LINE = "line"
    BLOCK = "block"
    FILE = "file"


class Keep(StrEnum):
    NOUNS = "nouns"
    CONTENT = "content"
    ALL = "all"


class Language(StrEnum):
    KO = "ko"
    EN = "en"


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


class FigureFormat(StrEnum):
    PNG = "png"
    SVG = "svg"
    PDF = "pdf"
    NONE = "none"


ReportLanguage = Annotated[
    Language | None, _report(help="Of the report and figures; as the articles' if unset.")
]
Figures = Annotated[FigureFormat | None, _report(help="The figures' format; png if unset.")]

CORPUS_STEPS = ("titles", "reprints", "boilerplate", "repeats")
KOREAN_STEPS = (
    *("bylines", "captions", "footers", "addresses", "scripts"),
    *("affixes", "compounds", "generic-words"),
)
PLAIN_STEPS = ("addresses", "lowercase", "english-stopwords")


@dataclass(frozen=True)
class FileOptions:
    text: Annotated[str | None, _column(help="The text: a name, or a position from 1.")] = None
    keywords: Annotated[str | None, _column(help="Comma-separated terms, for a text.")] = None
    title: Annotated[str | None, _column(help="The title, or 'none'.")] = None
    date: Annotated[str | None, _column(help="The date, or 'none'.")] = None
    id: Annotated[str | None, _column(help="The id, or 'none'.")] = None
    press: Annotated[str | None, _column(help="The outlet, or 'none'.")] = None
    date_format: Annotated[str | None, _file(metavar="PATTERN", help="Such as %d/%m/%Y.")] = None
    sheet: Annotated[str | None, _file(metavar="NAME", help="The sheet of a workbook.")] = None
    header: Annotated[bool | None, _file(help="Whether a table has column names.")] = None
    article_per: Annotated[ArticlePer | None, _file(help="One article in a text file.")] = None


@dataclass(frozen=True)
class TermOptions:
    language: Annotated[
        str | None, _term(metavar="NAME", help="korean (the default), english or other.")
    ] = None
    user_words: Annotated[Path | None, _word_list(help="Terms to keep whole, one a line.")] = None
    stopwords: Annotated[Path | None, _word_list(help="Terms to remove, one a line.")] = None
    synonyms: Annotated[
        Path | None, _word_list(help="Lines of a standard form and its variants, with commas.")
    ] = None
    keep: Annotated[Keep | None, _term(help="Nouns (the default), verbs too, or all.")] = None
    min_df: Annotated[
        int | None,
        _term(
            min=1, metavar="N", help="Fewest articles that a word must be in; 5 or less if unset."
        ),
    ] = None
    reuse: Annotated[
        bool, _term("--reuse", help="Analyse a repeated word once: faster, less exact.")
    ] = False
    skip: Annotated[
        list[str] | None,
        _term(
            metavar="STEP,...",
            help="Steps to switch off: "
            f"{', '.join(dict.fromkeys(CORPUS_STEPS + KOREAN_STEPS + PLAIN_STEPS))}.",
        ),
    ] = None


@dataclass(frozen=True)
class GroupOptions:
    group: Annotated[
        str | None,
        _model(metavar="UNIT", help="Model each sentence, paragraph, or N sentences."),
    ] = None
    stride: Annotated[
        int | None, _model(min=1, metavar="N", help="Sentences between groups' starts.")
    ] = None


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[
        str | None,
        _model(
            "--model",
            "-m",
            metavar="NAME",
            help="lda (the default), hdp, ctm, bigram, tng, mglda or slda.",
        ),
    ] = None
    sweeps: Annotated[
        int | None, _model(min=1, metavar="N", help="Sweeps in all; else until converged.")
    ] = None
    seed: Annotated[int | None, _model(min=0, metavar="N", help="One seed, one result.")] = None
    alpha: Annotated[float | None, _model(help="Prior weight of a topic in a document.")] = None
    eta: Annotated[float | None, _model(help="Prior weight of a word in a topic.")] = None
    learn_priors: Annotated[bool | None, _model(help="Learn alpha and eta, or fix them.")] = None
    seed_words: Annotated[
        Path | None, _model(metavar="FILE", help="lda: words that anchor topics, a topic a line.")
    ] = None
    backoff: Annotated[bool | None, _model(help="bigram, tng: tie pairs to their topic.")] = None
    local_topics: Annotated[int | None, _model(min=1, metavar="N", help="mglda: local topics.")] = (
        None
    )
    window: Annotated[
        int | None, _model(min=1, metavar="N", help="mglda: sentences in a window.")
    ] = None
    unit: Annotated[
        int | None, _model(min=1, metavar="N", help="slda: sentences that share a topic.")
    ] = None


@dataclass(frozen=True)
class ReportOptions:
    names: Annotated[
        Path | None,
        _report(metavar="FILE", help="Topic names: one a line, or an edited topics.csv."),
    ] = None
    by: Annotated[
        str | None, _report(metavar="COLUMN", help="Compare by this column; the outlet if unset.")
    ] = None
    period: Annotated[Period | None, _report(help="Of the trends; to suit the dates if unset.")] = (
        None
    )
    seeds: Annotated[
        int | None,
        _report(min=0, max=1000, metavar="N", help="Refits for stability; up to 3 if unset."),
    ] = None
    intervals: Annotated[
        bool | None, _report(help="Write credible intervals; for a small corpus if unset.")
    ] = None
    report_language: ReportLanguage = None
    report_title: Annotated[str | None, _report(metavar="TEXT", help="The heading.")] = None
    figures: Figures = None


@dataclass(frozen=True)
class RunOptions:
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, metavar="N", help="Threads; all cores if unset."),
    ] = None
    cache: Annotated[bool, typer.Option(help="Keep Korean analyses on disk for next time.")] = True
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")
    ] = None
