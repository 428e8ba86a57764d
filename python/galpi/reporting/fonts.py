"""The Korean fonts that travel with figures and pages, so that no machine needs its own."""

from base64 import b64encode
from functools import cache
from types import ModuleType

import pylopdf_fonts_ko
import uharfbuzz  # type: ignore[import-untyped]

SANS, SERIF = "Noto Sans KR", "Noto Serif KR"
_FILES = {SANS: pylopdf_fonts_ko.sans_path(), SERIF: pylopdf_fonts_ko.serif_path()}
_DRAWN_BY_VEGA = "".join(map(chr, range(32, 127))) + "…−"


@cache
def converter() -> ModuleType:
    """vl-convert, knowing the fonts. Without them it draws boxes and does not warn."""
    import vl_convert

    vl_convert.register_font_directory(str(_FILES[SANS].parent))
    return vl_convert


def font_face(family: str, text: str) -> str:
    """A CSS rule that holds the font's glyphs for this text, and no others."""
    wanted = uharfbuzz.SubsetInput()
    wanted.unicode_set.update(map(ord, {*text, *_DRAWN_BY_VEGA}))
    wanted.flags = uharfbuzz.SubsetFlags.NO_HINTING
    whole = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(_FILES[family]))
    data = b64encode(uharfbuzz.subset(whole, wanted).blob.data).decode()
    return f'@font-face{{font-family:"{family}";src:url(data:font/otf;base64,{data})}}'
