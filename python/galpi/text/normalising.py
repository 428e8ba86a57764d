"""One spelling of the same text, and the way back to the original's positions."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_SURROGATE = re.compile("[\ud800-\udfff]")

# Replacements of one character by one. NFKC would also make a letter of the dot in 한ㆍ미.
_SPACES = [*range(0x20), 0x7F, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000, 0x3164, 0xFFFD]
_SAME_LENGTH = {
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys([0x0A, 0x0B, 0x0C, 0x0D, 0x85, 0x2028, 0x2029], "\n"),
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    ord("ㅣ"): "|",
    **dict.fromkeys(map(ord, "ㆍ‧・･∙⋅"), "·"),
}
_SWAPPED = "".join(chr(code) for code, new in _SAME_LENGTH.items() if chr(code) != new)
_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff"
_TAGS = "a|b|i|u|p|br|em|hr|li|ul|td|tr|div|img|font|span|table|strong|figure|figcaption|h[1-6]"

_UNUSUAL = re.compile(f"[{_INVISIBLE}{re.escape(_SWAPPED)}&<]")
_MARKUP = re.compile(
    rf"\r\n|[{_INVISIBLE}]|&#?\w{{2,8}};|</?(?i:{_TAGS})(?: [\w-]{{1,20}}=[^<>]{{0,500}})? ?/?>"
)
_SWAP = re.compile(f"[{re.escape(_SWAPPED)}]")
# A letter and whatever can combine with it; bounded, since composing is quadratic in the marks.
_COMPOSABLE = re.compile("(?s).[\u0300-\u036f\u1160-\u11ff\u3099\u309a]{1,8}|[\u2126\uf900-\ufaff]")
# Kiwi does not end a sentence at a full stop that a digit or a Latin letter follows.
_RUN_ON = re.compile(r"\.(?<=[다요]\.)(?=[^\s.,'\"’”)\]])")

_Edits = tuple[list[int], list[int]]  # where each change ends, after it and before it


@dataclass(frozen=True)
class Normalised:
    text: str
    edits: list[_Edits]

    def original_positions(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        for new, old in reversed(self.edits):
            at = np.searchsorted(new, positions, side="right") - 1
            positions = positions + np.subtract(old, new)[at]
        return positions


def without_surrogates(text: str) -> str:
    """Half a character, as a cut-off emoji leaves, can be neither analysed nor saved."""
    return _SURROGATE.sub("\ufffd", text)


def normalise(text: str) -> Normalised:
    edits: list[_Edits] = []
    if _UNUSUAL.search(text):
        text = _substitute(_MARKUP, _plain, text, edits)
        text = _SWAP.sub(lambda match: _SAME_LENGTH[ord(match[0])], text)
    if not unicodedata.is_normalized("NFC", text):
        text = _substitute(_COMPOSABLE, lambda old: unicodedata.normalize("NFC", old), text, edits)
    return Normalised(_substitute(_RUN_ON, lambda _: ". ", text, edits), edits)


def _plain(markup: str) -> str:
    if markup.startswith("&"):
        return html.unescape(markup)
    return "\n" if re.match(r"(?i)\r|</?(?:br|p|div|li|tr|td|h\d|fig)", markup) else ""


def _substitute(
    pattern: re.Pattern[str], change: Callable[[str], str], text: str, edits: list[_Edits]
) -> str:
    new, old = [0], [0]

    def changed(match: re.Match[str]) -> str:
        replacement = change(match[0])
        if len(replacement) != len(match[0]):
            new.append(new[-1] + match.start() - old[-1] + len(replacement))
            old.append(match.end())
        return replacement

    text = pattern.sub(changed, text)
    if len(new) > 1:
        edits.append((new, old))
    return text
