"""Page script and style that a crawler kept."""

import re
from collections.abc import Iterator

from galpi.text.boilerplate.patterns import LINE_START, Span

_ELEMENT = re.compile(r"(?i)<(script|style)\b|<!--|/\*")
_COMMENT = re.compile(
    rf"(?:{LINE_START}[ \t]{{0,20}}//[^\n]{{0,100}}?(?=\n|function\b)"
    r"|(?<![:\w])//[^\n/]{0,60}?(?=function\b))"
)
# From a sure sign of code, through ASCII, strings and comments.
_CODE = re.compile(
    r"""\(?(?:function\b ?\w{0,60} ?\(|(?:var|let|const) \w{1,60} ?=|\$\(|jQuery\(
    |(?:window|document|googletag)\.\w|if ?\(|[.\#][A-Za-z][\w -]{0,60}\{|adsbygoogle)
    (?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|//[^\n]{0,100}|[\n -~])*+""".replace("\n    ", "")
)


def find_scripts(text: str) -> Iterator[Span]:
    if "<" in text or "/*" in text:
        yield from _elements(text)
    if "//" in text:
        yield from (match.span() for match in _COMMENT.finditer(text))
    if ";" in text or "}" in text:
        for match in _CODE.finditer(text):
            if length := max(match[0].rfind(";"), match[0].rfind("}")) + 1:
                yield match.start(), match.start() + length


def _elements(text: str) -> Iterator[Span]:
    position, unclosed = 0, set()
    while match := _ELEMENT.search(text, position):
        closer = {"<!--": "-->", "/*": r"\*/"}.get(match[0]) or f"</{match[1].lower()}>"
        position = match.end()
        if closer not in unclosed:
            if closed := re.compile(closer, re.IGNORECASE).search(text, position):
                position = closed.end()
                yield match.start(), position
            else:
                unclosed.add(closer)
