"""Where a tree's labels and branches go.

Each word has a column, and each label stands wholly over columns of its own words. Two nodes that
share a column share a word, so one is above the other. That is why no label meets another label
or a line, and why only the bars of phrases with a gap are ever crossed.
"""

from collections.abc import Sequence

from .figure import (
    Blocks,
    Branch,
    Drop,
    Figure,
    Kind,
    Ruler,
    column_starts,
    find_crossings,
    stack,
)
from .outline import Outline, join_blocks


def lay_out_trees(outlines: Sequence[Outline], ruler: Ruler) -> list[Figure]:
    """The outlines have the same columns, which get the same places in all the figures."""
    widths = [1] * len(outlines[0].columns)
    plans = []
    for outline in outlines:
        blocks = join_blocks(len(widths), [phrase.children for phrase in outline.phrases])
        rooms = _rooms(outline, ruler)
        widths = [max(pair) for pair in zip(widths, rooms, strict=False)]
        for number in reversed(range(len(widths), len(rooms))):
            _widen(widths, blocks[number], rooms[number], ruler.gap)
        plans.append((outline, blocks, rooms))
    return [_figure(*plan, widths, ruler) for plan in plans]


def _figure(
    outline: Outline, blocks: list[Blocks], rooms: list[int], widths: list[int], ruler: Ruler
) -> Figure:
    figure = Figure([], [], [])
    starts = column_starts(widths, ruler.gap)
    drops = {}
    for number, (column, width) in enumerate(zip(outline.columns, widths, strict=True)):
        x = starts[number] + width // 2
        if column.word:
            figure.words.append(word := ruler.sized(column.word._replace(x=x)))
            drops[number] = Drop(x, 0, is_head=word.is_head)
            if column.is_folded:
                drops[number] = Drop(x, 1, base=(word.left, word.right))
        if column.tag:
            figure.tags.append(tag := ruler.sized(column.tag._replace(x=x, line=1)))
            drops[number] = Drop(x, 1, is_head=tag.is_head, is_secondary=tag.kind is Kind.SECONDARY)

    bottom_up = range(len(rooms) - 1, len(widths) - 1, -1)
    lines = stack([(blocks[number][0][0], blocks[number][-1][1]) for number in bottom_up])
    for number, line in zip(bottom_up, lines, strict=True):
        phrase = outline.phrases[number - len(widths)]
        below = sorted(drops[child] for child in phrase.children)
        areas = [(starts[first], starts[last] + widths[last]) for first, last in blocks[number]]
        places = [drop.x for drop in below if not drop.is_secondary]
        x = _centre(places, areas, rooms[number], ruler.gap)
        figure.branches.append(
            Branch(ruler.sized(phrase.label._replace(x=x, line=line + 1)), below)
        )
        drops[number] = Drop(x, line + 1, is_head=phrase.label.is_head)
    figure.branches.reverse()
    find_crossings(figure.branches)
    return figure


def _rooms(outline: Outline, ruler: Ruler) -> list[int]:
    """The width that each node needs. An only child makes room for its parent right above it."""
    groups = [[column.word, column.tag] for column in outline.columns]
    groups += [[phrase.label] for phrase in outline.phrases]
    rooms = [max(1, *(ruler.measure(label) for label in group if label)) for group in groups]
    for number, phrase in enumerate(outline.phrases, len(outline.columns)):
        child, *others = phrase.children
        if not others:
            rooms[child] = max(rooms[child], rooms[number])
    return rooms


def _widen(widths: list[int], blocks: Blocks, room: int, gap: int) -> None:
    """See to it that one of the blocks has that much room."""
    if any(gap * (last - first) >= room for first, last in blocks):
        return
    size, first, last = max(
        (sum(widths[first : last + 1]) + gap * (last - first), first, last)
        for first, last in blocks
    )
    if size < room:
        widths[first] += (room - size) // 2
        widths[last] += (room - size + 1) // 2


def _centre(children: Sequence[int], areas: Blocks, room: int, gap: int) -> int:
    """A place near the children's middle that keeps a label within one of the areas."""
    middle = (children[0] + children[-1]) // 2
    ranges = [
        (start + room // 2, end - (room + 1) // 2) for start, end in areas if end - start >= room
    ]

    def fits(x: int) -> bool:
        return any(low <= x <= high for low, high in ranges)

    # A straight line through a child is easier to follow than a small step.
    if fits(middle):
        places = [x for x in children[1:-1] if abs(x - middle) <= gap and fits(x)] or [middle]
    else:
        places = list(filter(fits, children)) or [end for ends in ranges for end in ends]
    return min(places, key=lambda x: abs(x - middle))
