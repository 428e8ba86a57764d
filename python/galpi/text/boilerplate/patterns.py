"""Pieces that several kinds of boilerplate are made of."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민나진지엄채원천방"
    "공현함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉사부복태목형피두감계빈"
)
_NOT_NAMES = (
    "사진|방송|신문|전문|선임|전직|현직|남성|여성|정치부?|경제부?|사회부|모든|우리|한국|국내|인턴"
)
NAME = rf"(?!(?:{_NOT_NAMES}) ?기자)(?:남궁|황보|제갈|선우|독고|[{_SURNAMES}])[가-힣]{{1,2}}"
ROLE = r"(?:기자|특파원|통신원|리포터|논설위원)"
OUTLET = (
    r"(?:[\w&]{0,10}?(?:뉴스|일보|신문|경제|방송|통신|데일리|투데이|타임스|타임즈|저널|미디어|닷컴|비즈"
    r"|헤럴드|뉴시스|한겨레|TV|DB|이미지)(?:코리아|뱅크|TV|\d{1,2})?|[A-Z]{2,7}(?:조선)?|채널[A-Z])"
)
EMAIL = r"[A-Za-z0-9][A-Za-z0-9._%+-]{0,40}+@[A-Za-z0-9-]{1,40}+(?:\.[A-Za-z0-9-]{1,20}+){0,4}+"
_PARTICLE = r"(?:으?로|에서?|[을를은는이가와과]|이?나|입니다|이다)\b"
# An address that is no part of a sentence. Some outlets print only its first half.
LONE_EMAIL = rf"(?:{EMAIL}(?!{_PARTICLE})|[a-z0-9._]{{2,30}}+@(?!\w))"
BULLETS = "▶▷►☞★☆◎※♨"
OPEN, CLOSE = r"\[(【<〔〈", r"\])】>〕〉"
INSIDE = rf"[^{OPEN}{CLOSE}\n]"
LINE_START = r"(?<![^\n])"
LINE_END = r"(?= {0,20}(?![^\n]))"

_REACH = 120


def matches_near(
    trigger: re.Pattern[str], pattern: re.Pattern[str], text: str
) -> Iterator[re.Match[str]]:
    """Search only around a cheap trigger that every match holds, since most text has none."""
    start = end = 0
    for found in trigger.finditer(text):
        if found.start() - _REACH > end:
            yield from pattern.finditer(text, start, end)
            start = found.start() - _REACH
        end = found.end() + _REACH
    yield from pattern.finditer(text, start, end)
