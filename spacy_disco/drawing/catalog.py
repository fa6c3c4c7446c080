"""The formats of pictures."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from ..errors import FormatError
from . import limits, page, shapes, svg, text, tikz, typeset
from .figure import Ruler


class PictureFormat(NamedTuple):
    name: str
    write: Callable[..., Iterator[Any]]
    """From figures to pieces of text or bytes."""
    suffixes: tuple[str, ...]
    ruler: Ruler = shapes.RULER
    most_words: int = limits.WORDS
    is_binary: bool = False

    def check(self, words: int, parts: int = 0) -> None:
        """Refuse a sentence of too many words, or phrases and edges, before any work is done."""
        limits.check(words, self.most_words, f"words that {self.name} takes")
        most_parts = limits.PARTS_FOR_A_WORD * self.most_words
        limits.check(parts, most_parts, f"phrases and edges that {self.name} takes")


FORMATS = {
    format.name: format
    for format in [
        PictureFormat("text", text.write, ("", ".txt"), text.RULER),
        PictureFormat("svg", svg.write, (".svg",), most_words=limits.WORDS_IN_SVG),
        PictureFormat("html", page.write, (".html", ".htm"), most_words=limits.WORDS_IN_SVG),
        PictureFormat("tikz", tikz.write, (".tikz",)),
        PictureFormat("latex", tikz.write_document, (".tex",)),
        PictureFormat("pdf", typeset.write_pdf, (".pdf",), is_binary=True),
        PictureFormat("png", typeset.write_png, (".png",), is_binary=True),
    ]
}


def picture_format(
    name: str, width: int | None = None, font: str | None = None, dpi: int | None = None
) -> PictureFormat:
    """`width` is the most cells that a line of text takes."""
    if name not in FORMATS:
        raise FormatError(f"a tree can't be drawn as {name!r}; use one of {', '.join(FORMATS)}")
    format = FORMATS[name]
    if width is not None and name != "text":
        raise FormatError(f"only text is cut to a width, and {name} is not")
    if font is not None and not format.is_binary:
        raise FormatError(f"only pdf and png are set in a font of your choice, and {name} is not")
    if dpi is not None and (name != "png" or dpi < 1):
        raise FormatError("only png has a dpi, and that is at least 1")
    options = {"width": width, "font": font, "dpi": dpi}
    given = {key: value for key, value in options.items() if value is not None}
    return format._replace(write=partial(format.write, **given))
