"""The sizes and colours of every format but text. The unit is a CSS pixel, and y is up."""

import unicodedata
from functools import cache
from typing import NamedTuple

from .figure import Figure, Kind, Label, Ruler
from .spelling import cells

FONT_SIZE = 13
LINE_HEIGHT = 18
BASELINE = -4.5
LABEL_HEIGHT = 16
POINTS = 0.7
"""The size of a pixel on paper, where the text has 10 points."""
BLACK = "#000000"
WHITE = "#ffffff"
COLOURS = {
    Kind.WORD: "#111418",
    Kind.TAG: "#59636d",
    Kind.PHRASE: "#39424c",
    Kind.GAPPED: "#0b63ce",
    Kind.SECONDARY: "#9c2f8f",
    Kind.FORWARD: "#0b63ce",
    Kind.BACKWARD: "#b34a00",
}
NOTE_COLOUR = COLOURS[Kind.TAG]

_GAPPED_FILL = "#e1edfd"
_MARKED_FILL = "#ffe27a"
_PADDING = 2


class Look(NamedTuple):
    """A label's pieces of text with their colours, and the colours of its box."""

    parts: list[tuple[str, str]]
    fill: str | None = None
    frame: str | None = None


@cache
def _ems(character: str) -> float:
    """The font is the viewer's, so this is about as wide as the widest of the common ones."""
    size = cells(character)
    if size != 1:
        return 0.63 * size
    letter = unicodedata.normalize("NFD", character)[0]
    if not letter.isascii():
        return 1.05 if not letter.islower() else 0.85
    if letter in "MWmw@%":
        return 1.0
    if letter in "Iijl.,:;'|/\\ ":
        return 0.32
    if letter in 'frt!"()[]-':
        return 0.42
    return 0.62 if letter.islower() else 0.64 if letter.isdigit() else 0.76


def _width(label: Label) -> int:
    return round(FONT_SIZE * sum(map(_ems, label.text + label.note + label.link))) + _PADDING


RULER = Ruler(_width, gap=10)


def look(label: Label, colour: bool) -> Look:
    """In black alone, a phrase with a gap has a frame, and what is marked is white on black."""
    is_gapped = label.kind is Kind.GAPPED
    if not colour:
        parts = [(label.text + label.note + label.link, WHITE if label.marked else BLACK)]
        return Look(parts, BLACK if label.marked else None, BLACK if is_gapped else None)
    secondary = COLOURS[Kind.SECONDARY]
    note = label.note, secondary if label.kind is Kind.SECONDARY else NOTE_COLOUR
    parts = [part for part in (note, (label.link, secondary)) if part[0]]
    fill = _MARKED_FILL if label.marked else _GAPPED_FILL if is_gapped else None
    return Look([(label.text, COLOURS[label.kind]), *parts], fill)


def caption_colour(figure: Figure) -> str:
    return NOTE_COLOUR if figure.colour else BLACK


def box(label: Label) -> tuple[int, float, int, int]:
    """The left, the top, the width and the height of the box behind a label."""
    return label.left - 2, label_y(label) + LABEL_HEIGHT / 2, label.width + 4, LABEL_HEIGHT


def label_y(label: Label) -> float:
    """The height of a label's middle. An arc's label has no stem, and comes closer to its bar."""
    return label.line * LINE_HEIGHT - (8 if label.kind in (Kind.FORWARD, Kind.BACKWARD) else 0)
