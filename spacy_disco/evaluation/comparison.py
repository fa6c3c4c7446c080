"""The brackets of one sentence on both sides."""

from collections import Counter
from typing import NamedTuple

from ..trees import Tree

Bracket = tuple[str, int]
"""A label over a set of words. The set is the bits of an int, and has no punctuation."""


class Side(NamedTuple):
    tree: Tree
    nodes: dict[int, Bracket]
    """The bracket of each phrase that counts."""
    brackets: Counter[Bracket]


class Comparison(NamedTuple):
    gold: Side
    predicted: Side
    correct: Counter[Bracket]


def count_gaps(bracket: Bracket) -> int:
    words = bracket[1]
    return (words & ~(words << 1)).bit_count() - 1  # These are the first bits of its runs.
