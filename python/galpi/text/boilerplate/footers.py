"""Copyright notices, and the links and appeals that follow a story."""

import re
from collections.abc import Iterator

from galpi.text.boilerplate.patterns import (
    BULLETS,
    CLOSE,
    INSIDE,
    LONE_EMAIL,
    NAME,
    OPEN,
    ROLE,
    Span,
    matches_near,
)

_LONGEST_FOOTER = 1000
_LONGEST_LEAD_IN = 45  # characters of a footer before its first sign

_ALONE = r"(?![가-힣]| [가-힣])"  # not followed by more of a sentence
_BAN = r"무단 ?(?:전재|전제|복제|배포|복사|도용)[^\n.]{0,40}?(?:금지|금합니다|금지합니다)"
_NOTICE = (
    rf"{_BAN}{_ALONE}|저작권자 ?[ⓒ©(]|Copyrights? ?(?:[ⓒ©(]|by|\d)|(?i:all rights reserved)"
    rf"|재배포 ?금지{_ALONE}"
)
_ABOUT_ITSELF = r"[이본] (?:기사|콘텐츠)는[^\n]{0,80}?(?:작성|제공|지원|게재|실린|실렸|생성|저작권)"
_APPEAL = (
    rf"(?:(?:구독|제보|후원|응원) ?하기|바로 ?가기|받아 ?보기|구독 ?신청|친구 ?추가){_ALONE}"
    r"|(?:구독|제보|후원|클릭|추가|팔로우)(?:해|하|을 눌러)? ?(?:주)?세요|받아 ?보세요"
    r"|제보를 기다립니다|보내 ?주시면|기사 ?(?:문의|제보)|제보는 카카오톡|저작권법의 보호"
    rf"|본 기사는|{_ABOUT_ITSELF}"
)
_SURE = re.compile(f"{_NOTICE}|{_APPEAL}")
_SIGN = re.compile(
    rf"{_NOTICE}|{_APPEAL}|[ⓒ©]|{LONE_EMAIL}"
    rf"|(?<=[\[<]){NAME} ?{ROLE}|\b{NAME} ?{ROLE}(?= {{0,3}}[{BULLETS}{CLOSE}])"
    rf"|[{BULLETS}][^\n{BULLETS}]{{0,30}}(?:구독|클릭|채널|홈페이지|페이스북|보기|세요|다운로드)"
)
_LINKS = re.compile(
    rf"[{BULLETS}{OPEN}] ?(?:\w{{2,10}} )?(?:관련|주요|인기|추천|많이 본) ?(?:기사|뉴스){_ALONE}"
)
_MARKED_NOTE = re.compile(rf"\s{{0,20}}[*{BULLETS}{OPEN}] ?{_ABOUT_ITSELF}")
_SENTENCE_END = re.compile(r"[다요죠까]['\"’”)]?\.|다(?= {0,8}(?:\n|[A-Za-z0-9._]{1,40}@))")
_POLITE = re.compile(r"니다|.[요죠까]")
_BULLET = re.compile(f"[{BULLETS}]")
_LEAD_IN = re.compile(rf"[^\n{OPEN}]{{0,{_LONGEST_LEAD_IN}}}\Z")

_INNER_NOTICE = re.compile(
    rf"(?:(?:저작권자|Copyrights?) ?(?:[ⓒ©]|\([cC]\))|[ⓒ©])(?:(?!다\.)[^\n]){{0,70}}?{_BAN}\b"
    rf"(?:{INSIDE}{{0,30}}[{CLOSE}])?|(?<![^\n{OPEN}]){_BAN}{_ALONE}"
    r"|(?:Copyrights?|[ⓒ©])[^\n]{0,60}?(?i:all rights reserved)"
)
_INNER_TRIGGER = re.compile("무단|ights? [Rr]eserved")


def find_footers(text: str) -> Iterator[Span]:
    yield from (match.span() for match in matches_near(_INNER_TRIGGER, _INNER_NOTICE, text))
    # Headlines of other stories may end in 다, but have no full stop.
    if links := _LINKS.search(text, max(text.rfind("다."), len(text) - _LONGEST_FOOTER, 1)):
        yield links.start(), len(text)
    story_end = _story_end(text)
    after = max(story_end, len(text) - _LONGEST_FOOTER)
    if sign := _SIGN.search(text, after):
        start = sign.start()
        if story_end:
            lead_in = _LEAD_IN.search(text, after, start)
            if lead_in and (lead_in.start() == story_end or len(lead_in[0]) < _LONGEST_LEAD_IN):
                start = lead_in.start()
            if bullet := _BULLET.search(text, after, start):
                start = bullet.start()
        yield start, len(text)


def _story_end(text: str) -> int:
    """The end of the last sentence that is not itself a notice or appeal, or 0."""
    tail = max(0, len(text) - _LONGEST_FOOTER)
    ends = list(_SENTENCE_END.finditer(text, tail))
    for index in reversed(range(len(ends))):
        end, start = ends[index], ends[index - 1].end() if index else tail
        is_polite = _POLITE.match(text, max(0, end.start() - 1))
        is_note = _SURE.search if is_polite else _MARKED_NOTE.match
        if not (start and is_note(text, start, end.end())):
            return end.end()
    return tail
