"""The action graph that an order implies (Sun et al., section 3.1).

Words are numbered from 0. In a sentence of `n` words, head `n` is END.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

MOVE_L = "MOVE-L"
MOVE_R = "MOVE-R"
SPAN = "SPAN"


class Edge(NamedTuple):
    """MOVE-L puts the dependent right after the head, and MOVE-R right before it.

    SPAN takes all words from a moved head to the dependent along.
    """

    head: int
    dependent: int
    label: str
    score: float = 0.0

    @property
    def is_forward(self) -> bool:
        return self.label == MOVE_L or (self.label == SPAN and self.head < self.dependent)


def action_graph(order: Sequence[int]) -> list[Edge]:
    """The edges of both directions.

    >>> [edge[:3] for edge in action_graph([0, 2, 3, 1])]
    [(0, 2, 'MOVE-L'), (2, 3, 'SPAN'), (4, 1, 'MOVE-R')]
    """
    return [] if order == sorted(order) else forward_edges(order) + backward_edges(order)


def forward_edges(order: Sequence[int]) -> list[Edge]:
    """MOVE-L and SPAN edges for each run of words that overtakes an earlier word."""
    edges = []
    lowest_later = len(order)
    for start, end in reversed(list(_runs(order))):
        first, last = order[start], order[end - 1]
        if lowest_later < first and start > 0:
            if last > first:
                edges.append(Edge(first, last, SPAN))
            edges.append(Edge(order[start - 1], first, MOVE_L))
        lowest_later = min(lowest_later, first)
    return edges[::-1]


def backward_edges(order: Sequence[int]) -> list[Edge]:
    """MOVE-R and SPAN edges for each run of words that a later word overtakes."""
    edges = []
    highest_earlier = -1
    for start, end in _runs(order):
        first, last = order[start], order[end - 1]
        if highest_earlier > last:
            edges.append(Edge(order[end] if end < len(order) else end, last, MOVE_R))
            if first < last:
                edges.append(Edge(last, first, SPAN))
        highest_earlier = max(highest_earlier, last)
    return edges


def _runs(order: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The longest stretches of the order that are contiguous in the sentence too."""
    start = 0
    for end in range(1, len(order) + 1):
        if end == len(order) or order[end] != order[end - 1] + 1:
            yield start, end
            start = end
