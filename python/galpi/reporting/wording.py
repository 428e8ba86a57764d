"""The words of the report and the figures, in each language."""

import re
import tomllib
from importlib import resources

LANGUAGES = ("ko", "en")
# What XML cannot hold, and the marks that would reorder the text around a name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Wording:
    """`say("trends.title")` gives a phrase, and keywords fill its blanks."""

    def __init__(self, language: str | None, vocabulary: list[str]) -> None:
        """Without a language, Korean if the most frequent words have any Hangul."""
        if language is None:
            language = "ko" if re.search("[가-힣]", "".join(vocabulary[:200])) else "en"
        if language not in LANGUAGES:
            raise ValueError(f"language must be 'ko' or 'en', not {language!r}.")
        self.language = language
        file = resources.files("galpi.reporting") / "languages" / f"{language}.toml"
        self._phrases: dict[str, dict[str, str]] = tomllib.loads(file.read_text("utf-8"))

    def __call__(self, key: str, **blanks: object) -> str:
        """Where the blank `n` is 1, a phrase may have a singular form, named with `_one`."""
        section, name = key.split(".")
        phrases = self._phrases[section]
        singular = phrases.get(f"{name}_one") if blanks.get("n") == 1 else None
        return (singular or phrases[name]).format(**blanks)


def printable(value: object, longest: int = 300) -> str:
    """A user's text as one line of bounded length."""
    text = _UNPRINTABLE.sub(" ", str(value)).strip()
    return text if len(text) <= longest else text[: longest - 1] + "…"
