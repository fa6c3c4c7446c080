"""Figures as Unicode text, for terminals."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from . import limits
from .figure import Branch, Figure, Kind, Label, Ruler
from .spelling import cells

# By the lines that leave a cell: 8 for up, 4 for down, 2 for left and 1 for right.
_SINGLE = " ───│┌┐┬│└┘┴│├┤┼"
_DOUBLE = " ═══│╒╕╤│╘╛╧│╞╡╪"
_ROUND = " ───│╭╮┬│╰╯┴│├┤┼"


def _spelled(label: Label) -> str:
    text = "^" * label.is_head + label.text + label.note + label.link
    return f"«{text}»" if label.marked else text


RULER = Ruler(lambda label: cells(_spelled(label)), gap=2)


def write(figures: Iterable[Figure], width: int | None = None) -> Iterator[str]:
    """A figure of more than `width` cells goes on in further strips."""
    for number, figure in enumerate(figures):
        canvas = _canvas(figure)
        strips = [_strip(figure, canvas, start, end) for start, end in _cuts(figure, width)]
        caption = f"{figure.caption}\n" if figure.caption else ""
        yield ("\n\n" if number else "") + caption + "\n\n".join(strips)


def _canvas(figure: Figure) -> list[list[str]]:
    """The cells of each line. A label stands in the first of its cells, and the rest are empty."""
    width = figure.width
    limits.check(width * (figure.top + 1), limits.CELLS, "cells that text takes", "use svg")
    canvas = [[" "] * width for _ in range(figure.top + 1)]
    for branch in figure.branches:
        canvas[branch.line][branch.left : branch.right + 1] = _bar(branch)
    for branch in figure.branches:
        for drop in branch.drops:
            for line in range(drop.line + 1, branch.line):
                canvas[line][drop.x] = "┊" if drop.is_secondary else "│"
            if drop.base:
                left, right = drop.base
                if right - left > 2:
                    canvas[drop.line][left:right] = f"╱{'─' * (right - left - 2)}╲"
                canvas[drop.line][drop.x] = "△"
            if drop.has_arrow:
                canvas[drop.line + 1][drop.x] = "▼"
    for label in figure.labels():
        if label.width:
            text = _spelled(label)
            canvas[label.line][label.left : label.right] = [text] + [""] * (label.width - 1)
    return canvas


def _bar(branch: Branch) -> list[str]:
    left, right = branch.left, branch.right
    lines = [2 * (x > left) + (x < right) for x in range(left, right + 1)]
    for drop in branch.drops:
        lines[drop.x - left] += 4
    if branch.is_arc:
        return [_ROUND[cell] for cell in lines]
    lines[branch.label.x - left] += 8
    shapes = _DOUBLE if branch.label.kind is Kind.GAPPED else _SINGLE
    return [shapes[cell] for cell in lines]


def _cuts(figure: Figure, width: int | None) -> Iterator[tuple[int, int]]:
    """Where each strip starts and ends. Cuts fall between words, and never through a label."""
    total = figure.width
    start = 0
    if width is not None:
        inside = {x for label in figure.labels() for x in range(label.left + 1, label.right)}
        between = (range(word.right + 1, after.left + 1) for word, after in pairwise(figure.words))
        places = [x for stretch in between for x in stretch if x not in inside]
        for place, following in zip(places, [*places[1:], total], strict=False):
            if following - start > width:
                yield start, place
                start = place
    yield start, total


def _strip(figure: Figure, canvas: list[list[str]], start: int, end: int) -> str:
    """Without the lines on which this part of the figure has nothing but drops."""
    lines = {label.line for label in figure.labels() if start <= label.x < end}
    for branch in figure.branches:
        if branch.left < end and branch.right >= start:
            lines |= {1, branch.line}
    return "\n".join("".join(canvas[line][start:end]).rstrip(" ") for line in sorted(lines)[::-1])
