"""The formats of pictures."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..errors import FormatError
from . import page, shapes, svg, text, tikz
from .figure import Figure, Ruler


class PictureFormat(NamedTuple):
    ruler: Ruler
    write: Callable[[Iterable[Figure]], Iterator[str]]
    suffixes: tuple[str, ...]


FORMATS = {
    "text": PictureFormat(text.RULER, text.write, ("", ".txt")),
    "svg": PictureFormat(shapes.RULER, svg.write, (".svg",)),
    "html": PictureFormat(shapes.RULER, page.write, (".html", ".htm")),
    "tikz": PictureFormat(shapes.RULER, tikz.write, (".tikz",)),
    "latex": PictureFormat(shapes.RULER, tikz.write_document, (".tex",)),
}


def picture_format(name: str, width: int | None = None) -> PictureFormat:
    """`width` is the most cells that a line of text takes."""
    if name not in FORMATS:
        raise FormatError(f"a tree can't be drawn as {name!r}; use one of {', '.join(FORMATS)}")
    if width is None:
        return FORMATS[name]
    if name != "text":
        raise FormatError(f"only text is cut to a width, and {name} is not")
    return FORMATS[name]._replace(write=lambda figures: text.write(figures, width))
