"""Figures as PDF and PNG. Typst sets them, as it shapes every script and brings its own fonts."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import FormatError
from . import limits, shapes
from .figure import Figure, Kind, Label
from .lines import DASHES, lines
from .shapes import LABEL_HEIGHT, LINE_HEIGHT, POINTS

_FONT = "Libertinus Serif"
_MARGIN = 6
_LARGEST = 14_400 / POINTS - 2 * _MARGIN  # A page of PDF has no longer side.
_TEMPLATE = Path(__file__).with_name("figures.typ")
_SPECIMEN = b"""#let data = json(bytes(sys.inputs.data))
#set text(font: data.fonts)
#data.texts.join(parbreak())"""


def write_pdf(figures: Iterable[Figure], font: str | None = None) -> Iterator[bytes]:
    """A page for each figure, cut to its size."""
    press = _Press(font)
    words = 0
    for figure in figures:
        width, height = press.add(figure)
        if max(width, height) > _LARGEST:
            raise FormatError(
                f"a picture of {len(figure.words)} words is too large for pdf; use svg"
            )
        words += len(figure.words)
        limits.check(words, limits.WORDS_IN_DOCUMENT, "words of one pdf", "draw fewer sentences")
    # Older releases of pdfLaTeX warn of a later version.
    yield press.run(paged=True, format="pdf", pdf_standards="1.5", pdf_tags=False)


def write_png(
    figures: Iterable[Figure], font: str | None = None, dpi: int = 300
) -> Iterator[bytes]:
    """One picture, with the figures under each other."""
    press = _Press(font)
    widest = total = 0
    for figure in figures:
        width, height = press.add(figure)
        widest, total = max(widest, width + 2 * _MARGIN), total + height + 2 * _MARGIN
        pixels = round(widest * total * (POINTS * dpi / 72) ** 2)
        limits.check(pixels, limits.PIXELS, "pixels of a png", "lower the dpi, or use pdf")
    yield press.run(paged=False, format="png", ppi=dpi)


class _Press:
    def __init__(self, font: str | None) -> None:
        self._typst = _library()
        self._fonts, self._families = _fonts(font)
        self._figures: list[dict[str, Any]] = []
        self._texts: dict[str, None] = {}

    def add(self, figure: Figure) -> tuple[int, int]:
        """Gives its width and height."""
        self._figures.append(described := _described(figure))
        texts = [part for *_, parts in described["texts"] for part, _ in parts]
        self._texts.update(dict.fromkeys(text for text in texts if not text.isascii()))
        return described["width"], described["height"]

    def run(self, paged: bool, **options: Any) -> bytes:
        texts = list(self._texts)
        if texts and self._lacks_glyphs(texts):
            ends = range(1, len(texts))
            text = texts[bisect_left(ends, True, key=lambda end: self._lacks_glyphs(texts[:end]))]
            raise FormatError(
                f"no font on this machine has all the letters of {text!r}; install one, such as "
                f"Noto's for that script, or name its file as the font"
            )
        data = {"unit": POINTS, "margin": _MARGIN, "dashes": DASHES, "paged": paged}
        return self._compile(_TEMPLATE.read_bytes(), data | {"figures": self._figures}, **options)

    def _lacks_glyphs(self, texts: list[str]) -> bool:
        """PDF/A forbids the box that stands in for a letter, so there Typst reports it."""
        try:
            self._compile(_SPECIMEN, {"texts": texts}, pdf_standards="a-2b", timestamp=0)
        except self._typst.TypstError as error:
            return "could not be displayed" in error.message
        return False

    def _compile(self, source: bytes, data: dict[str, Any], **options: Any) -> bytes:
        inputs = {"data": json.dumps(data | {"fonts": self._families})}
        return self._typst.compile(source, font_paths=self._fonts, sys_inputs=inputs, **options)


def _described(figure: Figure) -> dict[str, Any]:
    """For the template, which has y down from the figure's top."""
    top = (figure.top + bool(figure.caption)) * LINE_HEIGHT + LABEL_HEIGHT // 2
    width = figure.width
    boxes, texts = [], []
    if figure.caption:
        room = shapes.RULER.measure(Label(Kind.TAG, figure.caption))
        caption = [(figure.caption, shapes.caption_colour(figure))]
        texts.append((0, LABEL_HEIGHT / 2 - shapes.BASELINE, room, False, caption))
        width = max(width, room)
    for label in figure.labels():
        look = shapes.look(label, figure.colour)
        left, y, room, height = shapes.box(label)
        if look.fill or look.frame:
            boxes.append((left, top - y, room, height, look.fill, look.frame))
        baseline = top - shapes.label_y(label) - shapes.BASELINE
        texts.append((label.x, baseline, room, True, look.parts))
    paths = [
        ([[[(x, top - y) for x, y in step] for step in stroke] for stroke in strokes], *pen)
        for branch in figure.branches
        for strokes, *pen in lines(branch, figure.colour)
    ]
    height = top + LABEL_HEIGHT // 2
    return {"width": width, "height": height, "lines": paths, "boxes": boxes, "texts": texts}


def _library() -> Any:
    try:
        import typst
    except ImportError as error:
        message = "pdf and png need Typst: pip install 'spacy_disco[pictures]'"
        raise FormatError(message) from error
    return typst


@cache
def _fonts(font: str | None) -> tuple[Any, list[str]]:
    """The machine's fonts, and the families to try first. Finding them is slow, so it is kept."""
    if font is not None and Path(font).is_file():
        path = Path(font).resolve()
        fonts = _library().Fonts(font_paths=[path.parent])
        found = [info.family for info in fonts.fonts() if info.path == str(path)]
    else:
        fonts = _library().Fonts()
        found = [name for name in fonts.families() if name.lower() == (font or _FONT).lower()]
    if not found:
        raise FormatError(f"{font!r} is neither a font's file nor the name of an installed font")
    # Typst would fall back on its own Devanagari, whose letters don't join, before a better one.
    better = [name for name in fonts.families() if "Devanagari" in name or name == "Nirmala UI"]
    return fonts, [found[0], _FONT, *better]
