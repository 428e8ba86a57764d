"""Dates as Koreans, their spreadsheets and their crawlers write them. No part is ever invented."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

Order = Literal["day first", "month first"]

_LONGEST = 120
_YEARS = range(1800, 2200)
_KOREAN_OFFSET = timedelta(hours=9)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_LEAD = r"[\[(]?(?:(?:기사|최초)? ?(?:입력|등록|승인|송고|작성|발행|게재)(?:일시?|시간)? ?:? ?)?"
_WEEKDAY = r"(?:[월화수목금토일](?:요일)?|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)"
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR_LAST = r"(?P<first>\d\d?) ?[./-] ?(?P<second>\d\d?) ?[./-] ?(?P<year>\d{4})"
_DAYS = (
    r"(?P<year>\d{4}) ?[년年./ -] ?(?P<month>\d\d?) ?[월月./ -] ?(?P<day>\d\d?)(?!\d)",
    # With slashes, a short year may as well come last: 01/02/03.
    r"['’‘]?(?P<year>\d\d) ?[년.-] ?(?P<month>\d\d?) ?[월.-] ?(?P<day>\d\d?)(?!\d)",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:\.0+)?",
    rf"(?P<day>\d\d?)[ -]{_NAME}[ ,-]+(?P<year>\d{{4}})",
    rf"{_NAME} (?P<day>\d\d?),? (?P<year>\d{{4}})",
    _YEAR_LAST,
)
_TIME = (
    r"(?P<before>오전|오후|[ap]m)? ?"
    r"(?:(?P<hour>\d\d?) ?[:시] ?(?:(?P<minute>\d\d?) ?[:분]? ?(?:(?P<sec>\d\d?)(?:\.\d+|초)?)?)?"
    r"|(?P<digits>\d{4}|\d{6})) ?(?P<after>오전|오후|[ap]m)? ?"
    r"(?:kst|(?:z|utc|gmt)(?P<utc>)|(?:utc|gmt)?[+-](?P<offset>\d\d(?::?\d\d)?))?"
)
# A later "수정 ..." is when the article was edited, not when it was published.
_TAIL = r"[\])]?(?:[ |/,·ㅣ]*\(?(?:최종|기사)? ?(?:수정|업데이트).*)?"
_AFTER_DAY = rf" ?[일日.]?,? ?(?:\(?{_WEEKDAY}\)?)?[ t_]?(?:{_TIME})?{_TAIL}"
_PATTERNS = [re.compile(rf"{_LEAD}(?:{_WEEKDAY},? )?{day}{_AFTER_DAY}") for day in _DAYS]
_SERIAL = re.compile(r"[2-5]\d{4}(?:\.\d+)?")
_UNIX = re.compile(r"(1[0-8]\d{8})(?:\d{3})?")


class Date(NamedTuple):
    value: datetime
    convention: str | None = None  # what the reading relied on, if a user should be told


def read_dates(cells: Iterable[str], date_format: str | None = None) -> dict[str, Date | None]:
    """Read one column's distinct cells. None stands for a cell that is not a whole, clear date."""
    distinct = dict.fromkeys(cells)
    if date_format is not None:
        return {cell: _read_format(cell, date_format) for cell in distinct}
    matches = {cell: _match(cell) for cell in distinct}
    order = _order([parts for parts in matches.values() if parts and "first" in parts])
    return {
        cell: _from_parts(parts, order) if parts else _from_count(cell)
        for cell, parts in matches.items()
    }


def looks_like_date(cell: str) -> bool:
    parts = _match(cell)
    return parts is not None and ("first" in parts or _from_parts(parts, None) is not None)


def _match(cell: str) -> dict[str, str] | None:
    if len(cell) > _LONGEST:
        return None
    cell = " ".join(unicodedata.normalize("NFKC", cell).lower().split())
    for pattern in _PATTERNS:
        if match := pattern.fullmatch(cell):
            return {name: part for name, part in match.groupdict().items() if part is not None}
    return None


def _order(year_last: list[dict[str, str]]) -> Order | None:
    """Only a number above 12 shows which of 01/02/2024 is the day."""
    day_first = any(int(parts["first"]) > 12 for parts in year_last)
    month_first = any(int(parts["second"]) > 12 for parts in year_last)
    if day_first == month_first:
        return None
    return "day first" if day_first else "month first"


def _from_parts(parts: dict[str, str], order: Order | None) -> Date | None:
    year, convention = int(parts["year"]), None
    if len(parts["year"]) == 2:
        year, convention = year + (1900 if year >= 69 else 2000), "a two-digit year comes first"
    if "first" in parts:
        if order is None:
            return None
        month, day, convention = int(parts["first"]), int(parts["second"]), f"the {order}"
        if order == "day first":
            month, day = day, month
    else:
        month = _MONTHS.index(parts["name"]) + 1 if "name" in parts else int(parts["month"])
        day = int(parts["day"])
    try:
        value = datetime(year, month, day, *_clock(parts))
    except ValueError:
        return None
    if year not in _YEARS:
        return None
    if "utc" in parts or set(parts.get("offset", "none")) <= {"0", ":"}:
        return _from_utc(value)
    return Date(value, convention)


def _clock(parts: dict[str, str]) -> tuple[int, int, int]:
    if digits := parts.get("digits"):
        hour, minute, second = int(digits[:2]), int(digits[2:4]), int(digits[4:] or 0)
    else:
        hour, minute, second = (int(parts.get(name, 0)) for name in ("hour", "minute", "sec"))
    half = parts.get("before") or parts.get("after")
    if half and hour <= 12:
        hour = hour % 12 + (12 if half in ("오후", "pm") else 0)
    return hour, minute, second


def _from_count(cell: str) -> Date | None:
    if _SERIAL.fullmatch(cell):
        value = datetime(1899, 12, 30) + timedelta(seconds=round(float(cell) * 86400))
        return Date(value, "numbers are Excel's serial days")
    if match := _UNIX.fullmatch(cell):
        value = datetime(1970, 1, 1) + timedelta(seconds=int(match[1])) + _KOREAN_OFFSET
        return Date(value, "numbers are Unix times, shown in Korean time")
    return None


def _from_utc(value: datetime) -> Date:
    return Date(value + _KOREAN_OFFSET, "UTC is shown in Korean time")


def _read_format(cell: str, date_format: str) -> Date | None:
    try:
        value = datetime.strptime(cell, date_format)
    except (ValueError, re.error):
        return None
    naive = value.replace(tzinfo=None)
    return _from_utc(naive) if value.utcoffset() == timedelta(0) else Date(naive)
