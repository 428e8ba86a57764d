"""report.html: one file that holds its scripts, fonts and data."""

import json
import re
from functools import cache
from html import unescape
from pathlib import Path

import jinja2

from galpi.atomic import replacing
from galpi.reporting.charts import details_of, figures_of
from galpi.reporting.findings import Findings
from galpi.reporting.fonts import SANS, SERIF, converter, font_face
from galpi.reporting.page import methods, sections, sentences
from galpi.reporting.wording import printable

_ONLY_AS_FILES = ("shares", "words")  # the page's table of topics says the same
_HEADINGS = re.compile(r"<(h[123])\b[^>]*>(.*?)</\1>", re.DOTALL)


def write_report(findings: Findings, path: Path) -> None:
    with replacing(path) as partial:
        partial.write_text(_page(findings), "utf-8", errors="replace")


def _page(findings: Findings) -> str:
    charts = {
        name: draw(findings)
        for name, draw in (figures_of(findings) | details_of(findings)).items()
        if name not in _ONLY_AS_FILES
    }
    shared = {
        "say": findings.say,
        "title": printable(findings.title or findings.say("page.title")),
        "charts": charts,
    }
    body = _template("body.html").render(
        **shared,
        **sections.contents(findings),
        excerpts=sentences.excerpts(findings),
        methods=methods.describe(findings),
    )
    drawn = unescape(body) + json.dumps(charts, ensure_ascii=False)
    headings = unescape("".join(text for _, text in _HEADINGS.findall(body)))
    fonts = font_face(SANS, drawn) + font_face(SERIF, headings)
    return _template("page.html").render(**shared, body=body, fonts=fonts, vega=_vega())


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("galpi.reporting", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"number": sections.number, "p_value": sections.p_value}
    return environment.get_template(name)


@cache
def _vega() -> str:
    return str(converter().javascript_bundle())
