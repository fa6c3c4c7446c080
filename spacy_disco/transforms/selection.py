"""Leaving out words and sentences."""

from collections.abc import Iterable, Iterator

from ..trees import Tree


def remove_words(tree: Tree, indices: Iterable[int]) -> Tree:
    """The tree without those words, and without the phrases that they leave empty."""
    removed = set(indices)
    if not removed:
        return tree
    words = [index for index in range(len(tree)) if index not in removed]
    nodes = [*words, *range(len(tree), len(tree.labels))]
    numbers = {node: number for number, node in enumerate(nodes)}
    return tree.replace(
        words=[tree.words[word] for word in words],
        lemmas=[tree.lemmas[word] for word in words],
        morphology=[tree.morphology[word] for word in words],
        labels=[tree.labels[node] for node in nodes],
        parents=[numbers.get(tree.parents[node], -1) for node in nodes],
        functions=[tree.functions[node] for node in nodes],
        scores=[tree.scores[node] for node in nodes],
        secondary_edges=[
            (numbers[child], numbers[parent], function)
            for child, parent, function in tree.secondary_edges
            if child in numbers
        ],
    )


def filter_length(
    trees: Iterable[Tree], min_length: int = 1, max_length: int | None = None
) -> Iterator[Tree]:
    """The trees with that many words, counting punctuation."""
    for tree in trees:
        if min_length <= len(tree) and (max_length is None or len(tree) <= max_length):
            yield tree
