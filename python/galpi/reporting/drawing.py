"""A chart as a picture: in a notebook, or in a file."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from galpi.atomic import replacing
from galpi.reporting.fonts import SANS, converter, font_face

FORMATS = ("png", "svg", "pdf")
_CSS_PPI, _PRINT_PPI, _PNG_BASE_PPI = 96, 300, 72


@dataclass(frozen=True, eq=False, repr=False)
class Figure:
    """A notebook shows it as an image, so it runs no script and loads nothing.

    Attributes:
        spec: Its Vega-Lite specification, data included.
    """

    spec: dict[str, Any]

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .png (300 dpi), .svg or .pdf file. Each carries its own Hangul."""
        format_ = Path(path).suffix.lower().removeprefix(".")
        if format_ not in FORMATS:
            raise ValueError(f"A figure's file must end in .png, .svg or .pdf, unlike {path}.")
        with replacing(path) as partial:
            partial.write_bytes(self._drawn(format_))

    def _drawn(self, format_: str, ppi: int = _PRINT_PPI) -> bytes:
        svg: str = converter().vegalite_to_svg(self.spec, allowed_base_urls=[])
        if format_ == "svg":
            opening, _, rest = svg.partition(">")
            return f"{opening}><style>{font_face(SANS, svg)}</style>{rest}".encode()
        if format_ == "pdf":
            return bytes(converter().svg_to_pdf(svg))
        return bytes(converter().svg_to_png(svg, scale=_PNG_BASE_PPI / _CSS_PPI, ppi=ppi))

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        png = self._drawn("png", 2 * _CSS_PPI)
        return png, {"width": int.from_bytes(png[16:20]) // 2}  # sharp on a dense screen

    def __repr__(self) -> str:
        return f"Figure({self.spec['title']['text']!r})"
