"""The brackets of one sentence on both sides."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..trees import Tree
from .alignment import align_words
from .parameters import PROPER, Parameters

_ANY_LABEL = "any"


class Words(NamedTuple):
    """A set of words that count, in a size that doesn't grow with it.

    Words are ranked in the gold tree's canonical order, where each gold phrase is an unbroken run.
    So a predicted phrase with the same lowest rank, highest rank and size has the same words.
    """

    lowest: int
    highest: int
    size: int
    gaps: int
    """In the sentence's own order."""


class Bracket(NamedTuple):
    label: str
    words: Words


class Side(NamedTuple):
    tree: Tree
    nodes: dict[int, Bracket]
    """The bracket of each phrase that counts, from the top down."""
    brackets: Counter[Bracket]
    leaves: dict[int, Words]
    """The words that count."""


class Comparison(NamedTuple):
    gold: Side
    predicted: Side
    correct: Counter[Bracket]
    same_words: dict[int, int]
    """For each gold word that the predicted tree has too, its index there."""


def compare(gold: Tree, predicted: Tree, parameters: Parameters = PROPER) -> Comparison:
    """The trees are over the same text, but may cut it into words differently."""
    gold_units, predicted_units = align_words(gold.words, predicted.words)
    counted = [
        unit
        for word in gold.canonical_order
        if parameters.counts_word(gold.words[word], gold.labels[word])
        for unit in gold_units[word]
    ]
    ranks = {unit: rank for rank, unit in enumerate(counted)}
    wanted = _side(gold, gold_units, ranks, parameters)
    found = _side(predicted, predicted_units, ranks, parameters)
    indices = {units: index for index, units in enumerate(predicted_units)}
    same = {word: indices[units] for word, units in enumerate(gold_units) if units in indices}
    return Comparison(wanted, found, wanted.brackets & found.brackets, same)


def _side(
    tree: Tree, units: Sequence[range], ranks: Mapping[int, int], parameters: Parameters
) -> Side:
    leaves = {}
    for word, word_units in enumerate(units):
        if own := [ranks[unit] for unit in word_units if unit in ranks]:
            leaves[word] = Words(min(own), max(own), len(own), 0)
    count = len(tree.labels)
    lowest, highest, sizes = [len(ranks)] * count, [-1] * count, [0] * count
    blocks = [-joins for joins in _joins(tree, list(leaves))]
    for word, words in leaves.items():
        lowest[word], highest[word], sizes[word], blocks[word] = *words[:3], 1
    for node in (*leaves, *reversed(tree.phrase_numbers)):
        parent = tree.parents[node]
        lowest[parent] = min(lowest[parent], lowest[node])
        highest[parent] = max(highest[parent], highest[node])
        sizes[parent] += sizes[node]
        blocks[parent] += blocks[node]
    least_blocks = 2 if parameters.discontinuous_only else 1
    nodes = {
        node: Bracket(
            parameters.label(tree.labels[node]) if parameters.labelled else _ANY_LABEL,
            Words(lowest[node], highest[node], sizes[node], blocks[node] - 1),
        )
        for node in tree.phrase_numbers
        if sizes[node]
        and blocks[node] >= least_blocks
        and parameters.counts_label(tree.labels[node])
    }
    return Side(tree, nodes, Counter(nodes.values()), leaves)


def _joins(tree: Tree, words: Sequence[int]) -> list[int]:
    """For each node, how many pairs of neighbours among the words have it as their lowest phrase.

    Each such pair makes one block of two. One walk finds them, however deep the tree is.
    """
    ranges = tree.canonical_ranges
    earlier: dict[int, list[int]] = {}
    for pair in pairwise(words):
        first, second = sorted(pair, key=ranges.__getitem__)
        earlier.setdefault(second, []).append(ranges[first][0])
    joins = [0] * len(tree.labels)
    path: list[int] = []
    starts: list[int] = []
    pending = [(len(tree), 0)]
    while pending:
        node, depth = pending.pop()
        del path[depth:], starts[depth:]
        for position in earlier.get(node, ()):
            joins[path[bisect_right(starts, position) - 1]] += 1
        path.append(node)
        starts.append(ranges[node][0])
        pending.extend([(child, depth + 1) for child in tree.child_numbers[node]])
    return joins
