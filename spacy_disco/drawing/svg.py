"""Figures as SVG. It has no style sheet and no ids, so any number can stand in one page."""

from collections.abc import Iterable, Iterator
from html import escape

from . import shapes
from .figure import Branch, Figure, Kind, Label
from .shapes import COLOURS, FONT_SIZE, LABEL_HEIGHT, LINE_HEIGHT, Stroke

_MARGIN = 10
_FONTS = "Helvetica Neue, Helvetica, Arial, sans-serif"


def write(figures: Iterable[Figure]) -> Iterator[str]:
    """One picture, with the figures under each other."""
    parts = []
    width = height = 0
    for figure in figures:
        height += _MARGIN
        if figure.caption:
            height += LINE_HEIGHT
            parts.append(
                f'<text x="{_MARGIN}" y="{height - 5}" text-anchor="start" '
                f'fill="{shapes.NOTE_COLOUR}">{escape(figure.caption)}</text>'
            )
            width = max(width, shapes.RULER.measure(figure.caption, "", False))
        height += figure.top * LINE_HEIGHT + LABEL_HEIGHT // 2
        parts.append(f'<g transform="translate({_MARGIN} {height})">')
        parts.extend(_elements(figure))
        parts.append("</g>")
        height += LABEL_HEIGHT // 2 + _MARGIN
        width = max(width, figure.width)
    width += 2 * _MARGIN
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONTS}" font-size="{FONT_SIZE}" '
        f'text-anchor="middle">\n<rect width="{width}" height="{height}" fill="#fff"/>\n'
    )
    yield from (f"{part}\n" for part in parts)
    yield "</svg>"


def _elements(figure: Figure) -> Iterator[str]:
    for branch in figure.branches:
        yield _branch(branch)
    for tag in figure.tags:
        yield f'<g class="{_classes(tag)}">{_label(tag)}</g>'
    for index, word in enumerate(figure.words):
        yield f'<g class="{_classes(word)}" data-word="{index}">{_label(word)}</g>'


def _branch(branch: Branch) -> str:
    colour = COLOURS[branch.label.kind]
    thickness = 1 if branch.label.kind is Kind.PHRASE else 1.5 if branch.is_arc else 2
    blocks = " ".join(f"{first}-{last}" for first, last in branch.blocks)
    arrows = "".join(
        f'<path d="{_path([head])}Z" fill="{colour}"/>' for head in shapes.arrowheads(branch)
    )
    return (
        f'<g class="{_classes(branch.label)}" data-blocks="{blocks}">'
        f"<title>{escape(branch.title)}</title>"
        f'<path d="{_path(shapes.strokes(branch))}" fill="none" stroke="{colour}" '
        f'stroke-width="{thickness}"/>{arrows}{_label(branch.label)}</g>'
    )


def _classes(label: Label) -> str:
    return f"{label.kind} marked" if label.marked else label.kind


def _label(label: Label) -> str:
    y = -shapes.label_y(label)
    note = f'<tspan fill="{shapes.NOTE_COLOUR}">{escape(label.note)}</tspan>' if label.note else ""
    return (
        f'<rect x="{label.left - 2}" y="{y - LABEL_HEIGHT / 2:g}" width="{label.width + 4}" '
        f'height="{LABEL_HEIGHT}" rx="4" fill="{shapes.fill(label) or "none"}"/>'
        f'<text x="{label.x}" y="{y - shapes.BASELINE:g}" fill="{COLOURS[label.kind]}">'
        f"{escape(label.text)}{note}</text>"
    )


def _path(strokes: Iterable[Stroke]) -> str:
    return "".join(
        ("M" if number == 0 else "L" if len(step) == 1 else "C")
        + " ".join(f"{x:.10g} {-y:.10g}" for x, y in step)
        for stroke in strokes
        for number, step in enumerate(stroke)
    )
