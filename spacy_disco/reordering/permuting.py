"""Moving a tree's words into another order, and back."""

from collections.abc import Sequence

from ..errors import TreeError
from ..trees import Tree


def invert(order: Sequence[int]) -> list[int]:
    """For each word, its position in the order."""
    _check(order)
    positions = [0] * len(order)
    for position, word in enumerate(order):
        positions[word] = position
    return positions


def reorder(tree: Tree, order: Sequence[int] | None = None) -> Tree:
    """The same phrases over the words in `order`. The default, the canonical one, leaves no gap."""
    order = tree.canonical_order if order is None else order
    if len(order) != len(tree):
        raise TreeError(f"the order has {len(order)} words and the tree has {len(tree)}")
    _check(order)
    return tree._select(order)


def restore(tree: Tree, order: Sequence[int]) -> Tree:
    """Undo `reorder`: put the words back where they stood in the sentence."""
    return reorder(tree, invert(order))


def _check(order: Sequence[int]) -> None:
    if sorted(order) != list(range(len(order))):
        raise TreeError(f"an order must hold each number from 0 to {len(order) - 1} once")
