"""Scoring grammatical functions and secondary edges."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

from ..trees import Tree
from .comparison import Bracket, Comparison, Side
from .counts import Counts, percent

_INDEX = re.compile(r"[-=][0-9]+(?=[-=]|$)")
_JOINED = re.compile(r"(?<=.)-(\w+(?:-\w+)*)$")


@dataclass
class SharedCounts(Counts):
    """Counts of what a parser or a treebank may not have at all. Then there are no rates."""

    @property
    def recall(self) -> float | None:
        return super().recall if self.predicted else None

    @property
    def precision(self) -> float | None:
        return super().precision if self.gold else None

    @property
    def f1(self) -> float | None:
        return super().f1 if self.predicted else None


@dataclass
class FunctionCounts(SharedCounts):
    """The functions of the `nodes` that both trees have."""

    nodes: int = 0
    agreeing: int = 0
    """The nodes with the same function on both sides, or with none on either."""

    def add_node(self, gold: str | None, predicted: str | None) -> None:
        self.nodes += 1
        self.agreeing += gold == predicted
        self.gold += gold is not None
        self.predicted += predicted is not None
        self.correct += gold is not None and gold == predicted

    @property
    def accuracy(self) -> float | None:
        return None if self.f1 is None else percent(self.agreeing, self.nodes)


def add_functions(phrases: FunctionCounts, leaves: FunctionCounts, comparison: Comparison) -> None:
    """Phrases with one label over the same words are paired from the top down."""
    gold, predicted = comparison.gold, comparison.predicted
    unpaired: defaultdict[Bracket, list[int]] = defaultdict(list)
    for node, bracket in reversed(predicted.nodes.items()):
        unpaired[bracket].append(node)
    for node, bracket in gold.nodes.items():
        if others := unpaired.get(bracket):
            phrases.add_node(_function(gold.tree, node), _function(predicted.tree, others.pop()))
    for word, other in comparison.same_words.items():
        if word in gold.leaves:
            leaves.add_node(_function(gold.tree, word), _function(predicted.tree, other))


def add_secondary_edges(counts: Counts, comparison: Comparison) -> None:
    counts.add_multisets(secondary_edges(comparison.gold), secondary_edges(comparison.predicted))


def secondary_edges(side: Side) -> Counter[tuple[object, Bracket | None, str | None]]:
    """An edge is right when its child, its parent and its function are."""
    return Counter(
        (child, side.nodes.get(edge.parent), edge.function)
        for edge in side.tree.secondary_edges
        if (child := side.leaves.get(edge.child) or side.nodes.get(edge.child))
    )


def _function(tree: Tree, node: int) -> str | None:
    return tree.functions[node] or _joined_function(tree.labels[node])


@lru_cache(maxsize=4096)
def _joined_function(label: str) -> str | None:
    """The function in a label such as `NP-SBJ-1`, as formats with no place for it write it."""
    joined = None if label.startswith("-") else _JOINED.search(_INDEX.sub("", label))
    return joined[1] if joined else None
