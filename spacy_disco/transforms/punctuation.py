"""Where punctuation hangs."""

from ..trees import Tree
from ..trees.words import is_punctuation
from .selection import remove_words


def move_punctuation(tree: Tree) -> Tree:
    """Close the false gaps that punctuation under the root makes.

    Each such token goes to the lowest phrase that holds the nearest other word on both sides.
    At the sentence's edge it stays where it is.
    """
    root = len(tree)
    parents = list(tree.parents)
    previous = -1
    for index, word in enumerate(tree.words):
        if parents[index] == root and is_punctuation(word, tree.labels[index]):
            continue
        if 0 <= previous < index - 1:
            phrase = _lowest_common_phrase(tree, previous, index)
            parents[previous + 1 : index] = [phrase] * (index - previous - 1)
        previous = index
    return tree if tuple(parents) == tree.parents else tree.replace(parents=parents)


def punctuation_to_root(tree: Tree) -> Tree:
    """Hang all punctuation from the root. A phrase of nothing else vanishes."""
    parents = list(tree.parents)
    for index in _punctuation(tree):
        parents[index] = len(tree)
    return tree.replace(parents=parents)


def remove_punctuation(tree: Tree) -> Tree:
    """Leave out all punctuation. A sentence of nothing else gives a tree with no words."""
    return remove_words(tree, _punctuation(tree))


def _punctuation(tree: Tree) -> list[int]:
    return [
        index for index, word in enumerate(tree.words) if is_punctuation(word, tree.labels[index])
    ]


def _lowest_common_phrase(tree: Tree, first: int, second: int) -> int:
    first, second = tree.parents[first], tree.parents[second]
    while first != second:  # A phrase has a higher number than its ancestors.
        if first > second:
            first = tree.parents[first]
        else:
            second = tree.parents[second]
    return first
