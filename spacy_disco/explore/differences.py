"""The nodes in which two trees of one sentence differ, as the bracket scores see them."""

from collections import Counter

from ..evaluation.alignment import scoring_spelling
from ..evaluation.brackets import _IGNORED_LABELS, _plain
from ..trees import Node, Tree
from ..trees.words import PUNCTUATION_WORDS

Bracket = tuple[str, frozenset[int]]


def differences(gold: Tree, predicted: Tree) -> tuple[list[Node], list[Node]]:
    """The phrases and tags that only the gold tree has, and those that only the other has."""
    counted = frozenset(
        index
        for index, (word, tag) in enumerate(zip(gold.words, gold.tags, strict=True))
        if _plain(tag) not in _IGNORED_LABELS and scoring_spelling(word) not in PUNCTUATION_WORDS
    )
    tags = [i for i in sorted(counted) if _plain(gold.tags[i]) != _plain(predicted.tags[i])]
    wanted, found = _brackets(gold, counted), _brackets(predicted, counted)
    return (
        _unmatched(wanted, found) + [Node(gold, index) for index in tags],
        _unmatched(found, wanted) + [Node(predicted, index) for index in tags],
    )


def _brackets(tree: Tree, counted: frozenset[int]) -> list[tuple[Node, Bracket]]:
    return [
        (node, (_plain(node.label), words))
        for node in tree.constituents()
        if (words := counted.intersection(node.indices))
        and _plain(node.label) not in _IGNORED_LABELS
    ]


def _unmatched(own: list[tuple[Node, Bracket]], other: list[tuple[Node, Bracket]]) -> list[Node]:
    left = Counter(bracket for _, bracket in other)
    nodes = []
    for node, bracket in own:
        left[bracket] -= 1
        if left[bracket] < 0:
            nodes.append(node)
    return nodes
