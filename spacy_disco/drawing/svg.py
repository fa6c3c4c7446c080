"""Figures as SVG. It has no style sheet and no ids, so any number can stand in one page."""

from collections.abc import Iterable, Iterator
from html import escape

from . import shapes
from .figure import Figure, Kind, Label
from .lines import DASHES, Line, Stroke, lines
from .shapes import FONT_SIZE, LABEL_HEIGHT, LINE_HEIGHT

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
                f'fill="{shapes.caption_colour(figure)}">{escape(figure.caption)}</text>'
            )
            width = max(width, shapes.RULER.measure(Label(Kind.TAG, figure.caption)))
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
        paths = "".join(map(_line, lines(branch, figure.colour)))
        yield _group(branch.label, figure, paths)
    for tag in figure.tags:
        yield _group(tag, figure)
    for word in figure.words:
        start = f'<g class="{_classes(word)}" data-word="{word.blocks[0][0]}">'
        yield f"{start}{_label(word, figure.colour)}</g>"


def _group(label: Label, figure: Figure, paths: str = "") -> str:
    """Whatever stands for other words than the one under it names them."""
    start = f'<g class="{_classes(label)}">'
    if label.kind is not Kind.TAG:
        blocks = " ".join(f"{first}-{last}" for first, last in label.blocks)
        start = f'{start[:-1]} data-blocks="{blocks}"><title>{escape(label.title)}</title>'
    return f"{start}{paths}{_label(label, figure.colour)}</g>"


def _line(line: Line) -> str:
    if not line.thickness:
        return f'<path d="{_path(line.strokes)}Z" fill="{line.colour}"/>'
    dashes = ' stroke-dasharray="{} {}"'.format(*DASHES) if line.is_dashed else ""
    return (
        f'<path d="{_path(line.strokes)}" fill="none" stroke="{line.colour}" '
        f'stroke-width="{line.thickness}" stroke-linejoin="round"{dashes}/>'
    )


def _classes(label: Label) -> str:
    return label.kind + " head" * label.is_head + " marked" * label.marked


def _label(label: Label, colour: bool) -> str:
    look = shapes.look(label, colour)
    left, top, width, height = shapes.box(label)
    (text, ink), *notes = look.parts
    note = "".join(f'<tspan fill="{colour}">{escape(part)}</tspan>' for part, colour in notes)
    frame = f' stroke="{look.frame}"' if look.frame else ""
    return (
        f'<rect x="{left}" y="{-top:.10g}" width="{width}" height="{height}" rx="4" '
        f'fill="{look.fill or "none"}"{frame}/>'
        f'<text x="{label.x}" y="{-shapes.label_y(label) - shapes.BASELINE:.10g}" '
        f'fill="{ink}">{escape(text)}{note}</text>'
    )


def _path(strokes: Iterable[Stroke]) -> str:
    return "".join(
        ("M" if number == 0 else "L" if len(step) == 1 else "C")
        + " ".join(f"{x:.10g} {-y:.10g}" for x, y in step)
        for stroke in strokes
        for number, step in enumerate(stroke)
    )
