"""Moving a tree's words into another order, and back."""

from collections.abc import Sequence

from ..errors import TreeError
from ..trees import Tree


def invert(order: Sequence[int]) -> list[int]:
    """For each word, its position in the order."""
    if sorted(order) != list(range(len(order))):
        raise TreeError(f"an order must hold each number from 0 to {len(order) - 1} once")
    positions = [0] * len(order)
    for position, word in enumerate(order):
        positions[word] = position
    return positions


def reorder(tree: Tree, order: Sequence[int] | None = None) -> Tree:
    """The same phrases over the words in `order`. The default, the canonical one, leaves no gap."""
    order = tree.canonical_order if order is None else order
    if len(order) != len(tree):
        raise TreeError(f"the order has {len(order)} words and the tree has {len(tree)}")
    phrases = range(len(tree), len(tree.labels))
    nodes = [*order, *phrases]
    numbers = [*invert(order), *phrases]
    return tree.replace(
        words=[tree.words[word] for word in order],
        lemmas=[tree.lemmas[word] for word in order],
        morphology=[tree.morphology[word] for word in order],
        labels=[tree.labels[node] for node in nodes],
        parents=[tree.parents[node] for node in nodes],
        functions=[tree.functions[node] for node in nodes],
        scores=[tree.scores[node] for node in nodes],
        secondary_edges=[
            (numbers[child], parent, function) for child, parent, function in tree.secondary_edges
        ],
    )


def restore(tree: Tree, order: Sequence[int]) -> Tree:
    """Undo `reorder`: put the words back where they stood in the sentence."""
    return reorder(tree, invert(order))
