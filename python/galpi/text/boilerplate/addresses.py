"""Web and e-mail addresses."""

import re
from collections.abc import Iterator

from galpi.text.boilerplate.patterns import EMAIL, Span

_DOMAINS = "com|net|org|kr|io|gov|edu|co|ly|me|tv"
_TRIGGER = re.compile(rf"\.(?:(?:{_DOMAINS})(?![A-Za-z])|(?<=www\.))")
_PATH = r"[A-Za-z0-9._~:/?#@!$&*+;=%-]*(?<![.?!:;])"
_ADDRESS = re.compile(
    rf"(?=[A-Za-z0-9])(?<![A-Za-z0-9])(?:(?:https?://|www\.){_PATH}|{EMAIL}"
    rf"|(?:[A-Za-z0-9-]{{1,40}}+\.){{1,4}}(?:{_DOMAINS})(?![A-Za-z])(?:/{_PATH})?)"
)


def find_addresses(text: str) -> Iterator[Span]:
    if "@" in text or "://" in text or _TRIGGER.search(text):
        yield from (match.span() for match in _ADDRESS.finditer(text))
