"""Choosing the columns for the text, title, date, id and outlet: by name, then by content."""

import re
from collections.abc import Callable
from functools import cache
from statistics import fmean

from galpi.readers.cells import Profile
from galpi.readers.names import comparable, role_of
from galpi.readers.options import ReadOptions, option
from galpi.readers.table import Table, some

Profiles = Callable[[str], Profile]

_OUTLET = re.compile(
    r"(?:일보|신문|뉴스|타임스|데일리|투데이|방송|.경제|한겨레|TV)$|^(?:KBS|MBC|SBS|YTN|JTBC)"
)
_LONGEST_TITLE = 100
_LONGEST_OUTLET = 20


def choose_columns(table: Table, options: ReadOptions) -> dict[str, str]:
    """Map roles to column names. The result has either "text" or "keywords"."""
    profile = cache(lambda name: Profile.of(table.cells(name)))
    wanted = options.columns
    chosen = {
        role: _find(table, role, column)
        for role, column in wanted.items()
        if column is not None and column is not False
    }

    def free() -> list[str]:
        return [name for name in table.names if name not in chosen.values()]

    def choose(role: str, candidates: list[str]) -> None:
        if len(candidates) > 1:
            raise ValueError(
                f"{table.source}: the {role} could be in any of the columns "
                f"{some([repr(name) for name in candidates], 20)}. Choose one with {option(role)}."
            )
        if candidates:
            chosen[role] = candidates[0]

    def is_open(role: str) -> bool:
        return wanted.get(role) is None and role not in chosen

    lists = _bigkinds_keywords(table, profile) if is_open("keywords") else None
    if lists is not None and chosen.get("text", lists) == lists:
        chosen["keywords"] = chosen.pop("text", lists)
    for role in ("title", "date", "id", "press", "flags"):
        if is_open(role):
            choose(role, _by_name(role, free(), profile))
    if not chosen.keys() & {"text", "keywords"}:
        title = chosen.get("title")
        choose("text", _by_name("text", free(), profile) or _longest(free(), title, profile))
        if "text" not in chosen:
            raise ValueError(
                f"{table.source}: none of the columns {_listed(table)} holds text. "
                f"If one does, name it with {option('text')}."
            )
    if is_open("date"):
        choose("date", [name for name in free() if profile(name).kind == "date"])
    if is_open("press"):
        choose("press", [name for name in free() if _holds_outlets(profile(name))])
    if is_open("title") and not table.named:
        prose = [name for name in free() if profile(name).is_prose]
        choose("title", [name for name in prose if profile(name).length <= _LONGEST_TITLE])
    return chosen


def _find(table: Table, role: str, column: str | int) -> str:
    names = table.names
    for matches in (
        [name for name in names if name == column],
        [name for name in names if comparable(name) == comparable(str(column))],
    ):
        if len(matches) == 1:
            return matches[0]
    if str(column).isdecimal() and 1 <= int(column) <= len(names):
        return names[int(column) - 1]
    raise ValueError(
        f"{table.source} has no column {column!r} for the {role}. Its columns are "
        f"{_listed(table)}; a position from 1 will do too."
    )


def _listed(table: Table) -> str:
    return some([repr(name) for name in table.names], 30)


def _by_name(role: str, names: list[str], profile: Profiles) -> list[str]:
    ranks = {name: found[1] for name in names if (found := role_of(name)) and found[0] == role}
    if role == "date":
        # "time" and its like count only when they hold dates; "date" always does.
        ranks = {n: r for n, r in ranks.items() if r == 0 or profile(n).kind in ("date", "number")}
    if role in ("text", "title"):
        ranks = {n: r for n, r in ranks.items() if r == 0 or _is_text(profile(n))}
    if role == "text" and any(ranks.values()):
        # "summary" and its like give way to a much longer column of any name.
        longest = max((profile(n).length for n in names if profile(n).is_prose), default=0)
        ranks = {n: r for n, r in ranks.items() if r == 0 or 2 * profile(n).length >= longest}
    filled = {name: rank for name, rank in ranks.items() if profile(name).kind != "blank"}
    if not filled:
        return [] if role == "text" else list(ranks)[:1]
    return [name for name, rank in filled.items() if rank == min(filled.values())]


def _is_text(column: Profile) -> bool:
    return column.is_prose or (column.kind == "words" and column.length > _LONGEST_OUTLET)


def _longest(names: list[str], title: str | None, profile: Profiles) -> list[str]:
    """The columns that could be the text. Titles are, when nothing is longer."""
    lengths = {name: profile(name).length for name in names if profile(name).kind == "words"}
    lengths = {name: n for name, n in lengths.items() if _is_text(profile(name))} or lengths
    longest = max(lengths.values(), default=0)
    headline = 0 if title is None else profile(title).length
    if title is not None and headline > 0:
        longer = [name for name, length in lengths.items() if length > headline]
        # A byline or a list of names can be longer than a headline without being a body.
        if not any(profile(n).is_prose and lengths[n] > max(2 * headline, 30) for n in longer):
            return [title, *longer]
    # Beside a headline, a body need only be the longer one; two bodies are a real choice.
    bar = longest / 2 if longest > _LONGEST_TITLE else longest * 0.8
    return [name for name, length in lengths.items() if length > bar]


def _holds_outlets(column: Profile) -> bool:
    if column.kind != "words" or column.length > _LONGEST_OUTLET:
        return False
    return fmean(bool(_OUTLET.search(value)) for value in column.values) >= 0.3


def _bigkinds_keywords(table: Table, profile: Profiles) -> str | None:
    """BigKinds cuts the body at 200 characters, but lists the whole article's terms."""
    names = {comparable(name).replace(" ", ""): name for name in table.names}
    if "키워드" not in names or profile(names["키워드"]).kind == "blank":
        return None
    has_marks = any(name.startswith(("뉴스식별자", "분석제외여부", "특성추출")) for name in names)
    # An export that was cut down to a few columns shows only in how long its lists are.
    is_long = fmean(value.count(",") for value in profile(names["키워드"]).values) >= 30
    return names["키워드"] if has_marks or is_long else None
