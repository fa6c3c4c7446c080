"""The nodes in which two trees of one sentence differ, as the bracket scores see them."""

from collections import Counter

from ..evaluation.alignment import scoring_spelling
from ..evaluation.brackets import IGNORED_LABELS, plain_label
from ..trees import Node, Tree
from ..trees.words import PUNCTUATION_WORDS

Bracket = tuple[str, frozenset[int]]


def differences(gold: Tree, predicted: Tree) -> tuple[list[Node], list[Node]]:
    """The phrases and tags that only the gold tree has, and those that only the other has."""
    counted = frozenset(
        index
        for index, (word, tag) in enumerate(zip(gold.words, gold.tags, strict=True))
        if plain_label(tag) not in IGNORED_LABELS
        and scoring_spelling(word) not in PUNCTUATION_WORDS
    )
    tags = [
        i for i in sorted(counted) if plain_label(gold.tags[i]) != plain_label(predicted.tags[i])
    ]
    wanted, found = _brackets(gold, counted), _brackets(predicted, counted)
    return (
        _unmatched(wanted, found) + [Node(gold, index) for index in tags],
        _unmatched(found, wanted) + [Node(predicted, index) for index in tags],
    )


def _brackets(tree: Tree, counted: frozenset[int]) -> list[tuple[Node, Bracket]]:
    return [
        (node, (plain_label(node.label), words))
        for node in tree.constituents()
        if (words := counted.intersection(node.indices))
        and plain_label(node.label) not in IGNORED_LABELS
    ]


def _unmatched(own: list[tuple[Node, Bracket]], other: list[tuple[Node, Bracket]]) -> list[Node]:
    left = Counter(bracket for _, bracket in other)
    nodes = []
    for node, bracket in own:
        left[bracket] -= 1
        if left[bracket] < 0:
            nodes.append(node)
    return nodes
