"""Where the arcs of an action graph go.

Each end of an arc has a port of its own on its word. The ports are ordered so that arcs which
share a word don't cross.
"""

from collections.abc import Sequence
from itertools import pairwise

from ..reordering import Edge
from .figure import Branch, Drop, Figure, Kind, Label, Ruler, column_starts, find_crossings, stack
from .spelling import visible

END = "END"


def lay_out_actions(words: Sequence[str], edges: Sequence[Edge], ruler: Ruler) -> Figure:
    """A head of `len(words)` is the sentence's end."""
    texts = [visible(word) for word in words]
    if any(edge.head == len(words) for edge in edges):
        texts.append(END)
    ports = _ports(edges, len(texts))
    extents = [[0, 0] for _ in edges]
    for place, (number, is_right_end) in enumerate(port for word in ports for port in word):
        extents[number][is_right_end] = place
    lines = stack([(left, right) for left, right in extents])
    sizes = [ruler.measure(Label(Kind.WORD, text)) for text in texts]
    widths = [max(size, ruler.gap * len(word)) for size, word in zip(sizes, ports, strict=True)]

    def arrange(margins: Sequence[int]) -> Figure:
        starts = column_starts([sum(pair) for pair in zip(widths, margins, strict=True)], ruler.gap)
        centres = [start + width // 2 for start, width in zip(starts, widths, strict=False)]
        xs = [
            centre + (2 * number + 1 - len(word)) * ruler.gap // 2
            for centre, word in zip(centres, ports, strict=True)
            for number in range(len(word))
        ]
        arcs = [
            _arc(edge, xs[left], xs[right], line, ruler, texts)
            for edge, (left, right), line in zip(edges, extents, lines, strict=True)
        ]
        find_crossings(arcs)
        labels = [
            Label(Kind.WORD if i < len(words) else Kind.TAG, text, x, 0, sizes[i], blocks=[(i, i)])
            for i, (text, x) in enumerate(zip(texts, centres, strict=True))
        ]
        return Figure(labels, [], arcs)

    # Nothing crosses an arc before the next word, so a margin there always makes room for a label.
    margins = [0] * len(texts)
    for arc in arrange(margins).branches:
        stretches = _free_stretches(arc)
        needed = arc.label.width + ruler.gap
        if all(right - left < needed for left, right in stretches):
            word = arc.label.blocks[0][0]
            margins[word] = max(margins[word], needed - (stretches[0][1] - stretches[0][0]))
    figure = arrange(margins)
    for arc in figure.branches:
        left, right = max(_free_stretches(arc), key=lambda stretch: stretch[1] - stretch[0])
        arc.label = arc.label._replace(x=(left + right + 1) // 2)
    return figure


def _ports(edges: Sequence[Edge], length: int) -> list[list[tuple[int, bool]]]:
    """For each word from left to right: the arc, and whether this is the arc's right end."""
    keys: list[list[tuple[int, int, int, int]]] = [[] for _ in range(length)]
    for arc, edge in enumerate(edges):
        left, right = sorted(edge[:2])
        keys[right].append((0, -left, arc, arc))
        keys[left].append((1, -right, -arc, arc))
    return [[(arc, side == 0) for side, _, _, arc in sorted(word)] for word in keys]


def _arc(edge: Edge, left: int, right: int, line: int, ruler: Ruler, texts: list[str]) -> Branch:
    text = visible(edge.label)
    kind = Kind.FORWARD if edge.is_forward else Kind.BACKWARD
    points_right = edge.head < edge.dependent
    drops = [Drop(left, 0, not points_right), Drop(right, 0, points_right)]
    blocks = [(word, word) for word in sorted((edge.head, edge.dependent))]
    title = f"{text}: {texts[edge.head]} → {texts[edge.dependent]}"
    return Branch(ruler.sized(Label(kind, text, left, line + 1, blocks=blocks, title=title)), drops)


def _free_stretches(arc: Branch) -> list[tuple[int, int]]:
    return list(pairwise([arc.left, *arc.crossings, arc.right]))
