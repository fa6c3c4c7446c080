"""A tree as the search sees it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress, count

from ..trees import Node, Tree
from .clock import Clock
from .collins import searched_heads
from .texts import Label

Nodes = set[int]


class Index:
    """The tree's nodes by their numbers, followed by a node for each word, under its tag.

    Each column is made when a pattern first asks for it.
    """

    def __init__(self, tree: Tree, clock: Clock) -> None:
        self.tree, self.clock = tree, clock
        self.texts = tree.labels + tree.words
        self.parents = (*tree.parents, *range(len(tree)))
        self.root = len(tree)
        self.first_word = len(tree.labels)

    @cached_property
    def nodes(self) -> Nodes:
        return set(range(len(self.texts)))

    @cached_property
    def labels(self) -> list[Label]:
        labels: list[Label] = list(self.texts)
        for node in compress(count(), self.tree.functions):
            labels[node] = self.texts[node], self.tree.functions[node]
        return labels

    @cached_property
    def children(self) -> list[tuple[int, ...]]:
        words = [(word,) for word in range(self.first_word, len(self.texts))]
        return [*words, *self.tree.child_numbers[self.root :], *[()] * len(words)]

    @cached_property
    def heads(self) -> Sequence[int]:
        return searched_heads(self.tree)

    @cached_property
    def ranks(self) -> list[int]:
        """Each node's place among its parent's children, from 0."""
        ranks = [0] * len(self.texts)
        for children in self.tree.child_numbers[self.root :]:
            for rank, child in enumerate(children):
                ranks[child] = rank
        return ranks

    @cached_property
    def firsts(self) -> list[int]:
        """The position of each node's first word."""
        return self._edge_words(range(self.root))

    @cached_property
    def lasts(self) -> list[int]:
        return self._edge_words(range(self.root - 1, -1, -1))

    @cached_property
    def lengths(self) -> list[int]:
        lengths = [1] * self.root + [0] * (self.first_word - self.root)
        for node in (*range(self.root), *reversed(self.tree.phrase_numbers)):
            lengths[self.parents[node]] += lengths[node]
        return lengths + [1] * self.root

    def has_gap(self, node: int) -> bool:
        return self.lasts[node] - self.firsts[node] >= self.lengths[node]

    def node(self, number: int) -> Node:
        """A word comes back as its leaf."""
        return Node(self.tree, self.parents[number] if number >= self.first_word else number)

    def in_order(self, nodes: Nodes) -> list[int]:
        """By first word, and from the top down."""
        if len(nodes) < 2:
            return list(nodes)
        firsts, root, first_word = self.firsts, self.root, self.first_word
        return sorted(nodes, key=lambda node: (firsts[node], not root <= node < first_word, node))

    def _edge_words(self, words: range) -> list[int]:
        """For each node, the first of these words that it holds."""
        edges = [-1] * self.first_word
        for word in words:
            node = word
            while node >= 0 and edges[node] < 0:
                edges[node] = word
                node = self.parents[node]
        return edges + edges[: self.root]
