"""Picture credits, and the captions that they end."""

import re
from collections.abc import Iterator

from galpi.text.boilerplate.patterns import (
    CLOSE,
    INSIDE,
    LINE_END,
    OPEN,
    OUTLET,
    ROLE,
    Span,
    matches_near,
)

_LONGEST_CAPTION = 250
_PICTURE = r"(?:자료 ?사진|사진|그래픽|일러스트|이미지|영상|자료|출처|표)(?: ?(?:제공|출처))?"
_SOURCE = r"(?:제공|캡처|캡쳐|갈무리|DB|자료 ?사진|공동취재단?)"
_AGENCY = "(?:연합뉴스|뉴시스|뉴스1)"
_CITED = "[ ,.·'’]|TV|[는가은이에와과의도를을]"  # what follows an agency that the story cites
_REST = r"[^\n/]{0,40}(?<![다요]\.)(?<! )"

_CREDIT = re.compile(
    "|".join(
        [
            # (사진=가온일보), [구청 제공]
            rf"[{OPEN}] ?{_PICTURE} ?[=:/|ⓒ©]{INSIDE}{{0,60}}[{CLOSE}]",
            rf"\[사진 {INSIDE}{{1,30}}\]",
            rf"[\[【<]{INSIDE}{{0,30}}{_SOURCE}(?:\.{INSIDE}{{1,25}})?[\]】>]",
            rf"\((?:(?<!\w.){INSIDE}{{0,20}}|\w{{1,15}} ){_SOURCE}\)(?![가-힣]{{1,2}} )",
            # 사진=가온일보
            rf"(?:\b{_PICTURE}|사진) ?[=ⓒ©]"
            rf"(?:{_REST}{LINE_END}| ?\w{{1,15}}? ?(?:{_SOURCE}|{ROLE})| ?{OUTLET})?",
            rf"\b(?:사진|그래픽)(?: ?(?:제공|출처))? ?[:|/]{_REST}{LINE_END}",
            # ... 시민들. /가온일보
            rf"/(?<![^ \n]/)(?! ){_REST}{LINE_END}",
            rf"/ ?(?:[^\n/]{{0,30}}(?:{_SOURCE}|{ROLE})|{OUTLET}(?<![A-Z])){LINE_END}",
            rf"(?<=\.) ?/ ?(?:{_REST}{LINE_END}|{OUTLET})",
            # ... 시민들. 구청 제공
            rf"(?<=\.) ?/?(?:[\w·]{{1,15}} ){{1,2}}{_SOURCE}(?:\.?{LINE_END}|  )",
            rf"(?<=\.) (?:사진 (?:{OUTLET}|\w{{2,4}} {ROLE})|게티 ?이미지\w{{0,3}}){LINE_END}",
            rf"(?<=[.)]) (?:\w{{2,8}}[ =])?{_AGENCY}(?:{LINE_END}|(?!{_CITED}))",
            rf"[ⓒ©] ?(?:[^\n]{{1,25}}(?<!다\.){LINE_END}|{OUTLET})",
            # A caption without a credit.
            rf"(?: 전경|자료 ?사진|기사와 (?:직접 )?(?:관련|무관)[\w ]{{0,8}})\.?{LINE_END}",
        ]
    )
)
_TRIGGER = re.compile(
    f"[/=ⓒ©]|{_AGENCY}|제공|캡[처쳐]|갈무리|DB|사진|그래픽|출처|자료 ?:|전경|게티|기사와|공동취재"
)
_ENDS_LINE = re.compile(LINE_END)
# A caption names a scene or says what is going on in it; a report says what happened.
_REPORT = re.compile(r"(?<!고 있)(?<!돼 있)(?<![어여아서려혀져] 있)다\.")
_FIRST_STOP = re.compile(r"(?<!\d)\.|\Z")


def find_captions(text: str) -> Iterator[Span]:
    last_sentence = text.rfind("다.")
    for match in matches_near(_TRIGGER, _CREDIT, text):
        start, end = match.span()
        line = text.rfind("\n", max(0, start - _LONGEST_CAPTION), start) + 1
        if end < last_sentence and start - line <= _LONGEST_CAPTION and _ENDS_LINE.match(text, end):
            stop = _FIRST_STOP.search(text, line, start)
            if stop and not _REPORT.search(text, line, stop.end()):
                start = line
        yield start, end
