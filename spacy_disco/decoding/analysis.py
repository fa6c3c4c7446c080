"""What goes into a parsing method and what comes out. No method knows more of a Doc than this."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..reordering import Edge
from ..trees import Tree


@dataclass(frozen=True)
class Sentence:
    words: Sequence[str]
    order: Sequence[int] | None = None
    """An order that the parser must follow."""
    alternatives: int = 0
    """How many trees are wanted besides the best."""


@dataclass(frozen=True)
class Analysis:
    order: Sequence[int]
    edges: Sequence[Edge]
    tree: Tree | None = None
    alternatives: Sequence[Tree] = ()
    """The next best trees, the likeliest first."""


Labels = dict[str, list[list[str]]]
"""The classes of each classifier in a head. A class is a list, so that it can be a unary chain."""
