"""The column names that Korean exports and crawlers use."""

import re
import unicodedata

# For each role, the usual names and then the ones that count only when no usual one is there.
_NAMES = {
    "text": (
        "text content contents body fulltext bodytext maintext 본문 내용 본문내용 원문 전문 텍스트",
        "article news document doc story main description summary abstract 기사 뉴스 문서 글 요약",
    ),
    "title": ("title headline 제목 표제 헤드라인 타이틀", "titles subject head heading 기사명"),
    "date": (
        "date datetime pubdate publishdate publisheddate published publishedat datepublished "
        "publicationdate 일자 날짜 일시 작성일 작성일자 작성일시 발행일 발행일자 발행일시 게재일 "
        "게재일자 보도일 보도일자 게시일 게시일자 입력일 입력일시 등록일 등록일자 등록일시",
        "dates time timestamp created createdat regdate 작성시간 입력시간 년월일 연월일",
    ),
    "id": ("id 식별자 고유번호 아이디", "no num number idx index uid 번호 순번 연번 일련번호"),
    "press": (
        "press outlet newspaper publisher 언론사 언론사명 매체 매체명 신문사 신문사명 방송사",
        "media medianame pressname provider 신문 언론 발행처",
    ),
    "keywords": ("키워드", ""),
    "flags": ("분석제외여부", ""),
}
_RANKS = {
    name: (role, rank)
    for role, ranks in _NAMES.items()
    for rank, names in enumerate(ranks)
    for name in names.split()
}
_OWNER = re.compile(r"^(?:article|news|document|doc|post|기사|뉴스|문서|게시글|게시물|글)")
_ASIDE = re.compile(r"\([^()]*\)$")
_LONGEST = 60


def comparable(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def role_of(name: str) -> tuple[str, int] | None:
    """Return the role that a column name suggests, and its rank: the lower, the surer."""
    if len(name) > _LONGEST:
        return None
    path, _, last = _ASIDE.sub("", comparable(name)).strip(".").rpartition(".")
    # Separators stay, so that a line which has yet to be split does not pass for a name.
    key = re.sub(r"[^\w,;|]|_", "", last)
    found = _RANKS.get(key) or _RANKS.get(_OWNER.sub("", key))
    return found and (found[0], found[1] + 2 * path.count(".") + 2 * bool(path))
