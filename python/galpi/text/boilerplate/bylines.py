"""Datelines, reporters' names, and the cues and sign-offs of broadcasts."""

import re
from collections.abc import Iterator

from galpi.text.boilerplate.patterns import (
    BULLETS,
    CLOSE,
    EMAIL,
    INSIDE,
    LINE_END,
    LINE_START,
    LONE_EMAIL,
    NAME,
    OPEN,
    OUTLET,
    ROLE,
    Span,
    matches_near,
)

# Where a byline can begin: a line, the end of a sentence, a closing bracket, or a slash.
_EDGE = rf"(?:(?<![^\n.!?/|=ㅣ{CLOSE}])|(?<=\.\d\d)) {{0,8}}"
_RANK = "(?:[가-힣]{0,4}전문|선임|수습|인턴|객원|사진|시민)"
_TITLE = rf"(?: {{1,2}}[가-힣]{{2,8}})?? {{0,2}}{_RANK}?{ROLE}"  # perhaps after a desk
_REPORTERS = rf"{NAME}(?:(?: ?{ROLE})?[ ,·]{{1,2}}{NAME}){{0,4}}{_TITLE}"
_WHERE = rf"(?:[\w·()]{{1,16}} ?[=|/] ?)?(?:{OUTLET} {{1,2}})?"
_MAIL = rf" {{0,3}}[(\[<]?{LONE_EMAIL}"
_OWN_WORD = r"(?<![ \[<][투연대특])"  # 투기자, 연기자, 대기자, 특기자
_NO_PARTICLE = "(?![가는를은을의와과로에] )"  # which would make it a word of the sentence
_CUE = "앵커|기자|리포트|리포터|앵커 ?멘트|인터뷰|녹취|싱크|현장음|기상캐스터"
_LABEL = rf"{_CUE}|단독|속보|종합\d?보?|\d보|상보|포토|영상|사진|전문"

_REPORTER = re.compile(
    "|".join(
        [
            # [가온일보 한도윤 기자]
            rf"[\[【<〔](?:{INSIDE}|[()]){{0,60}}{_OWN_WORD}{ROLE}"
            rf"(?:{_MAIL}\)?|\(=\w{{1,8}}\))? {{0,3}}[\]】>〕]{_NO_PARTICLE}",
            rf"(?:{_EDGE}\({INSIDE}{{0,40}}|\({INSIDE}{{1,20}}={INSIDE}{{1,30}}){ROLE} ?\)",
            # 한도윤 기자 = ...
            rf"{_EDGE}(?:[\w·,]{{1,10}} {{1,2}}){{0,5}}\w{{0,10}}{ROLE} {{0,2}}=",
            rf"\b{NAME} ?{ROLE} {{0,2}}=",
            # A name with an address, or alone at the end of a line.
            rf"(?:{_EDGE}{_WHERE}{_REPORTERS}|\b{NAME} ?{ROLE})(?={_MAIL})",
            rf"{_EDGE}{_WHERE}{_REPORTERS}(?:{LINE_END}|(?= {{0,3}}(?:[\[<|ⓒ©{BULLETS}]|입력)|  ))",
            rf"/ ?{NAME} ?{ROLE}(?![가는를의와들도만에로])(?! )",
            rf"{EMAIL} {{1,3}}{_REPORTERS}\b",
            # 보도에 한도윤 기자입니다.
            rf"(?:(?:보도에|취재에|자세한 \w\w,?|이 소식,?) )?\b{_WHERE}{NAME} ?{ROLE}"
            r"(?:(?:가|의) (?:\w{2,5} ){0,2}?"
            r"(?:보도|취재|전|리포트|알아|짚어|살펴|다녀|설명|소개|정리)"
            r"\w{0,3} ?\w{0,3}니다|입니다|였습니다|(?:를 )? ?연결\w{1,5}니다)",
            rf"[◀{OPEN}] ?(?:{_CUE}) ?[▶{CLOSE}]{_NO_PARTICLE}|{LINE_START}(?:{_CUE}) ?[:>)]",
        ]
    )
)
_REPORTER_TRIGGER = re.compile(f"{ROLE}|{_CUE}")

_STATION = r"(?:\w{0,8}(?:뉴스|방송|TV)\d?|[A-Z]{0,5}(?:B[CNS]|[NT]N)|TV조선|채널[A-Z])"
_SIGN_OFF = re.compile(
    rf"{_EDGE}(?:지금까지 )?(?:(?:\w{{1,8}} )?\w{{1,10}}에서,? )?(?:[A-Z]{{2,7}} ?|연합뉴스 ?)?"
    rf"{_STATION},? {NAME} ?(?:입니다|였습니다|이었습니다)"
    r"|(?:영상 ?(?:취재|편집)|촬영 ?기자|화면 ?제공) ?[:：][^\n.\[\]()]{1,50}+(?=[\n\])]|\Z)"
    r"|\b(?:기사|최종)? ?(?:입력|수정|승인|등록) ?:? ?\d{4}[.-] ?\d\d?[.-] ?\d\d?\.? \D{0,3}\d\d?:"
)
_SIGN_OFF_TRIGGER = re.compile(
    "입니다|였습니다|이었습니다|영상 ?[취편]|촬영 ?기자|화면 ?제공|:\\d\\d"
)

_BRACKETED = re.compile(
    # (부산=가온통신), but not (1달러=1300원) or 국제결제은행(BIS=...)
    rf"[{OPEN}](?:(?:(?<!\w.)[^\W\d]{INSIDE}{{0,20}}?={INSIDE}{{2,20}}|{INSIDE}{{1,20}}= ?{OUTLET})"
    rf"|(?<!\()(?:{OUTLET}(?<=[가-힣\d])(?: ?(?:TV|DB))?|{_LABEL})|종합\d?보?|\d보|사진) ?[{CLOSE}]"
    rf"(?:(?<=사진[)>])|{_NO_PARTICLE})"
)
_AFTER_DATELINE = re.compile(rf" {{0,2}}{_REPORTERS}\b")


def find_bylines(text: str) -> Iterator[Span]:
    yield from (match.span() for match in matches_near(_REPORTER_TRIGGER, _REPORTER, text))
    yield from (match.span() for match in matches_near(_SIGN_OFF_TRIGGER, _SIGN_OFF, text))
    for match in _BRACKETED.finditer(text):
        if "=" in match[0]:
            yield match.start(), (_AFTER_DATELINE.match(text, match.end()) or match).end()
        elif match[0][0] not in "<〈" or match[0] == "<사진>":  # <가온일보> cites an outlet
            yield match.span()
