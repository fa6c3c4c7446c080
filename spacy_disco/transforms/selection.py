"""Leaving out words and sentences."""

from collections.abc import Iterable, Iterator

from ..trees import Tree


def remove_words(tree: Tree, indices: Iterable[int]) -> Tree:
    """The tree without those words, and without the phrases that they leave empty."""
    removed = set(indices)
    if not removed:
        return tree
    return tree._select([index for index in range(len(tree)) if index not in removed])


def filter_length(
    trees: Iterable[Tree], min_length: int = 1, max_length: int | None = None
) -> Iterator[Tree]:
    """The trees with that many words, counting punctuation."""
    for tree in trees:
        if min_length <= len(tree) and (max_length is None or len(tree) <= max_length):
            yield tree
