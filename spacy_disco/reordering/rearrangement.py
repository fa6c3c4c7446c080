"""Algorithm 1 of Sun et al.: from any action graph to an order.

The backward direction is the forward one in a mirror, so both phases are written once. They work
on a sequence that starts with a fixed item: the first word, or in the mirror, END.
"""

from collections import defaultdict
from collections.abc import Iterable

from ..errors import DiscoError
from .actions import SPAN, Edge

MODES = ("F", "B", "F&B", "B&F")


def rearrange(
    length: int, edges: Iterable[Edge], mode: str = "F&B", chains: bool = False
) -> list[int]:
    """Carry out the edges on a sentence of `length` words. The first word never moves.

    The mode's first letter is the direction that places the words, and its second the one that
    adjusts them. Of several feasible edges, the one with the highest score is taken. As printed,
    an adjusted word can't be the head of another move; with `chains` it can.
    """
    if mode not in MODES:
        raise DiscoError(f"unknown mode of rearrangement {mode!r}; use one of {', '.join(MODES)}")
    if length == 0:
        return []
    forward, backward = _Graph(), _Graph()
    for edge in sorted(edges, key=lambda edge: -edge.score):
        if not (0 < edge.dependent < length and 0 <= edge.head <= length):
            continue
        if edge.is_forward:
            forward.add(edge.head, edge.dependent, edge.label)
        else:
            backward.add(length - edge.head, length - edge.dependent, edge.label)
    placing, adjusting = (forward, backward) if mode[0] == "F" else (backward, forward)
    order, moved = _place(length, placing)
    order = _mirror([*order, length], length)
    if "&" in mode:
        _adjust(order, {length - item for item in moved}, adjusting, chains)
    return (_mirror(order, length) if mode[0] == "F" else order)[:-1]


class _Graph:
    """The dependents of each head in one direction, best first."""

    def __init__(self) -> None:
        self.moves: dict[int, list[int]] = defaultdict(list)
        self.spans: dict[int, list[int]] = defaultdict(list)

    def add(self, head: int, dependent: int, label: str) -> None:
        (self.spans if label == SPAN else self.moves)[head].append(dependent)


def _mirror(order: list[int], length: int) -> list[int]:
    return [length - item for item in reversed(order)]


def _place(length: int, graph: _Graph) -> tuple[list[int], set[int]]:
    """The order of the items below `length`, and those that an edge placed."""
    order = [0]
    free = set(range(1, length))
    moved: set[int] = set()
    lowest_free = 1
    by_move = False
    while free:
        current = order[-1]
        items = [item for item in graph.moves[current] if item in free][:1]
        after_move, by_move = by_move, bool(items)
        if not items and after_move:
            spans = (range(current + 1, end + 1) for end in graph.spans[current])
            items = list(next((span for span in spans if free.issuperset(span)), ()))
        moved.update(items)
        if not items:
            while lowest_free not in free:
                lowest_free += 1
            items = [lowest_free]
        order.extend(items)
        free.difference_update(items)
    return order, moved


def _adjust(order: list[int], moved: set[int], graph: _Graph, chains: bool) -> None:
    """Scan the order, and pull items that no edge has placed to right after their heads."""
    adjusted: set[int] = set()
    position = 0
    by_move = False
    while position < len(order) - 1:
        current = order[position]
        items: list[int] = []
        if current not in moved and (chains or current not in adjusted):
            items = _first_movable(order, position, moved, ([i] for i in graph.moves[current]))
        after_move, by_move = by_move, bool(items)
        if not items and after_move:
            spans = (list(range(current + 1, end + 1)) for end in graph.spans[current])
            items = _first_movable(order, position, moved, spans)
        if items:
            start = order.index(items[0])
            del order[start : start + len(items)]
            order[position + 1 : position + 1] = items
            adjusted.update(items)
        position += len(items) or 1


def _first_movable(
    order: list[int], position: int, moved: set[int], candidates: Iterable[list[int]]
) -> list[int]:
    """The first candidate that was placed by nature and stands, unbroken, past `position`."""
    for items in candidates:
        start = order.index(items[0])
        is_unbroken = order[start : start + len(items)] == items
        if start > position and is_unbroken and moved.isdisjoint(items):
            return items
    return []
