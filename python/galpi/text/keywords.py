"""Cleaning lists of terms that someone else extracted, such as BigKinds' keyword column."""

import re

from galpi.text.korean_words import UNITS

# A list has no positions to tell a byline from the story, so these always go, as do the
# bound nouns that 것들 and 분들 leave.
_NEWSROOM = frozenset(
    """
    앵커 기자 특파원 리포트 리포터 앵커멘트 영상취재 영상편집 촬영기자 무단전재 재배포 것 분
    """.split()  # noqa: SIM905
)
_COUNTERS = "|".join(sorted(UNITS))
_QUANTITY = re.compile(
    rf"제?\d[\d.,~:십백천만억조여]*+%?(?:{_COUNTERS}|[가-힣])?(?:간|째|대|여|분)?"
)
_ADDRESS = re.compile(r"@|^https?:|^www\.|\.(?:com|net|kr)$")
_NOT_PLURAL = re.compile(
    r"^(?:맏|외|큰|작은|의붓|양|친|막내)?아들$|[핸캔샌푸누]들$|^[번버허구미]?들$"
)


def clean_keyword(keyword: str) -> str:
    """Return the keyword as the tokenizer would write it, or "" if it is not a term."""
    word = keyword.strip().replace("_", "")
    if word.endswith("들") and not _NOT_PLURAL.search(word):
        word = word[:-1]
    if word in _NEWSROOM or _QUANTITY.fullmatch(word) or _ADDRESS.search(word):
        return ""
    return word if any(map(str.isalnum, word)) else ""
