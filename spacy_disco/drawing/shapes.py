"""The sizes, colours and curves that SVG and TikZ share. The unit is a CSS pixel, and y is up."""

import unicodedata
from functools import cache

from .figure import Branch, Drop, Kind, Label, Ruler
from .spelling import cells

Point = tuple[float, float]
Stroke = list[tuple[Point, ...]]
"""A start, and then steps: one point for a straight line, three for a Bézier curve."""

FONT_SIZE = 13
LINE_HEIGHT = 18
BASELINE = -4.5
LABEL_HEIGHT = 16
COLOURS = {
    Kind.WORD: "#111418",
    Kind.TAG: "#66707a",
    Kind.PHRASE: "#39424c",
    Kind.GAPPED: "#0b63ce",
    Kind.FORWARD: "#0b63ce",
    Kind.BACKWARD: "#b34a00",
}
NOTE_COLOUR = COLOURS[Kind.TAG]

_GAPPED_FILL = "#e1edfd"
_MARKED_FILL = "#ffe27a"
_PADDING = 2
_CORNER = 5
_HOP = 4
_ARROW = 7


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


RULER = Ruler(lambda text, note, _: round(FONT_SIZE * sum(map(_ems, text + note))) + _PADDING, 10)


def fill(label: Label) -> str | None:
    """The colour of the box behind a label that stands out."""
    return _MARKED_FILL if label.marked else _GAPPED_FILL if label.kind is Kind.GAPPED else None


def strokes(branch: Branch) -> list[Stroke]:
    """A branch's lines. Its bar hops over each drop that crosses it."""
    y = branch.line * LINE_HEIGHT
    stem = None if branch.is_arc else branch.label.x
    drops = {drop.x: drop for drop in branch.drops}
    found: list[Stroke] = []
    if branch.left < branch.right:
        left, right = branch.left, branch.right
        bar: Stroke = [((left, y),)]
        if left in drops and (stem is None or stem - left >= _CORNER):
            corner = (left, y)
            bar = [(_foot(drops.pop(left)),), ((left, y - _CORNER),)]
            bar.append((corner, corner, (left + _CORNER, y)))
        for x in branch.crossings:
            bar.append(((x - _HOP, y),))
            bar.append(((x - _HOP, y + 1.5 * _HOP), (x + _HOP, y + 1.5 * _HOP), (x + _HOP, y)))
        if right in drops and (stem is None or right - stem >= _CORNER):
            corner = (right, y)
            bar += [((right - _CORNER, y),), (corner, corner, (right, y - _CORNER))]
            bar.append((_foot(drops.pop(right)),))
        else:
            bar.append(((right, y),))
        found.append(bar)
    found.extend([((x, y),), (_foot(drop),)] for x, drop in drops.items())
    if stem is not None:
        found.append([((stem, y),), ((stem, y + LINE_HEIGHT - LABEL_HEIGHT / 2),)])
    return found


def arrowheads(branch: Branch) -> list[Stroke]:
    feet = [_foot(drop) for drop in branch.drops if drop.has_arrow]
    return [[((x - 3.5, y),), ((x + 3.5, y),), ((x, y - _ARROW),)] for x, y in feet]


def label_y(label: Label) -> float:
    """The height of a label's middle. An arc's label has no stem, and comes closer to its bar."""
    return label.line * LINE_HEIGHT - (8 if label.kind in (Kind.FORWARD, Kind.BACKWARD) else 0)


def _foot(drop: Drop) -> Point:
    return drop.x, drop.line * LINE_HEIGHT + LABEL_HEIGHT / 2 + _ARROW * drop.has_arrow
