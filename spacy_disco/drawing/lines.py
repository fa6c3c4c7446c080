"""The lines and curves of a branch, for every format but text."""

from itertools import pairwise
from typing import NamedTuple

from .figure import Branch, Drop, Kind
from .shapes import BLACK, COLOURS, LABEL_HEIGHT, LINE_HEIGHT

Point = tuple[float, float]
Stroke = list[tuple[Point, ...]]
"""A start, and then steps: one point for a straight line, three for a Bézier curve."""

DASHES = (3, 2.5)

_CORNER = 5
_HOP = 4
_ARROW = 7
_HEAD_THICKNESS = 2.5
_BASE = LABEL_HEIGHT / 2 + 2
_APEX = 2 * LINE_HEIGHT - _CORNER  # Under the lowest bar, which may be another phrase's.


class Line(NamedTuple):
    strokes: list[Stroke]
    colour: str
    thickness: float
    """With 0, the strokes go around an area to fill."""
    is_dashed: bool = False


def lines(branch: Branch, colour: bool) -> list[Line]:
    """The way from a phrase to its head is thick, and that of a secondary edge is dashed."""
    ink = COLOURS[branch.label.kind] if colour else BLACK
    if branch.is_arc:
        first, last = branch.drops
        tips = [_foot(drop) for drop in branch.drops if drop.has_arrow]
        return [Line([_bar(branch, first.x, last.x, first, last)], ink, 1.5)] + [
            Line([[((x - 3.5, y),), ((x + 3.5, y),), ((x, y - _ARROW),)]], ink, 0) for x, y in tips
        ]
    drops = [drop for drop in branch.drops if not drop.is_secondary]
    if len(branch.drops) == 1 and drops[0].base:
        return [Line([_triangle(drops[0], _stem(branch)[-1][0][1])], ink, 1)]
    solid = _fork(branch, drops) + [_triangle(drop, _APEX) for drop in drops if drop.base]
    found = [Line(solid, ink, 1)]
    if heads := [drop for drop in drops if drop.is_head]:
        found.append(Line(_fork(branch, heads, is_part=True), ink, _HEAD_THICKNESS))
    if ends := [drop for drop in branch.drops if drop.is_secondary]:
        # They stand to the left of all the other children.
        places = [*(end.x for end in ends), min(drops[0].x, branch.label.x)]
        dashed = [_straight(branch, end) for end in ends]
        dashed += [_bar(branch, left, right) for left, right in pairwise(places) if left < right]
        found.append(Line(dashed, COLOURS[Kind.SECONDARY] if colour else BLACK, 1, True))
    return found


def _fork(branch: Branch, drops: list[Drop], is_part: bool = False) -> list[Stroke]:
    """From the label to these drops. Only the ends of the whole bar are round."""
    stem = branch.label.x
    left, right = min(drops[0].x, stem), max(drops[-1].x, stem)
    first = drops[0] if drops[0] is branch.drops[0] and stem - left >= _CORNER else None
    last = drops[-1] if drops[-1] is branch.drops[-1] and right - stem >= _CORNER else None
    if is_part:
        # One stroke, so that its corners are whole.
        way = _bar(branch, left, right, first, last)
        foot, top = [(_foot(drops[0]),)] * (not first and not last), _stem(branch)[-1:]
        return [foot + way + top if drops[0].x <= stem else top + way + foot]
    straight = [drop for drop in drops if drop is not first and drop is not last]
    return [
        _bar(branch, left, right, first, last),
        *(_straight(branch, drop) for drop in straight),
        _stem(branch),
    ]


def _bar(
    branch: Branch, left: int, right: int, first: Drop | None = None, last: Drop | None = None
) -> Stroke:
    """It hops over each drop that crosses it, and bends down into the first and the last drop."""
    y = _height(branch)
    bar: Stroke = [((left, y),)]
    if first:
        bar = [(_foot(first),), ((left, y - _CORNER),), ((left, y), (left, y), (left + _CORNER, y))]
    for x in branch.crossings:
        if left < x < right:
            bar.append(((x - _HOP, y),))
            bar.append(((x - _HOP, y + 1.5 * _HOP), (x + _HOP, y + 1.5 * _HOP), (x + _HOP, y)))
    if last:
        bend = (right, y), (right, y), (right, y - _CORNER)
        return [*bar, ((right - _CORNER, y),), bend, (_foot(last),)]
    return [*bar, ((right, y),)]


def _straight(branch: Branch, drop: Drop) -> Stroke:
    return [((drop.x, _height(branch)),), (_foot(drop),)]


def _stem(branch: Branch) -> Stroke:
    x, y = branch.label.x, _height(branch)
    return [((x, y),), ((x, y + LINE_HEIGHT - LABEL_HEIGHT / 2),)]


def _triangle(drop: Drop, apex: float) -> Stroke:
    left, right = drop.base or (drop.x, drop.x)
    return [((drop.x, apex),), ((left, _BASE),), ((right, _BASE),), ((drop.x, apex),)]


def _height(branch: Branch) -> int:
    return branch.line * LINE_HEIGHT


def _foot(drop: Drop) -> Point:
    if drop.base:
        return drop.x, _APEX
    return drop.x, drop.line * LINE_HEIGHT + LABEL_HEIGHT / 2 + _ARROW * drop.has_arrow
