"""The functions and secondary edges of trees whose phrases are chosen already."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Protocol, cast

import numpy

from ..trees import SecondaryEdge, Tree
from .analysis import MAX_CELLS, Analysis, Floats, Integers, Labels, Sentence, numbered
from .trees import TreeDecoder, TreeScores

MAX_STEPS = 8
"""A secondary edge's parent is fewer steps than this below the phrase that holds its child too."""
NO_EDGE = 0


@dataclass(frozen=True)
class Nodes:
    """The nodes of some trees, end to end. Words are known by their rows in the padded batch."""

    trees: Sequence[Tree]
    offsets: Integers
    """Where each tree's nodes start, and where the last one's end."""
    labels: Integers
    """0 is a label that was never seen."""
    parents: Integers
    """A root is its own."""
    words: Integers
    """Each node's, end to end and in the canonical order."""
    bounds: Integers
    """Where each node's words start among `words`, and where the last one's end."""

    @staticmethod
    def of(trees: Sequence[Tree], first_rows: Sequence[int], classes: Mapping[str, int]) -> "Nodes":
        sizes = [len(tree.labels) for tree in trees]
        offsets = numpy.cumsum([0, *sizes])
        parents = numpy.concatenate([tree.parents for tree in trees])
        parents = numpy.where(
            parents < 0, range(len(parents)), parents + offsets[:-1].repeat(sizes)
        )
        lengths = list(map(len, trees))
        rows = numpy.concatenate([tree.canonical_order for tree in trees])
        rows += numpy.repeat(first_rows, lengths)
        starts, ends = numpy.array([pair for tree in trees for pair in tree.canonical_ranges]).T
        counts = ends - starts
        bounds = numpy.append(0, counts.cumsum())
        starts = starts + numpy.cumsum([0, *lengths[:-1]]).repeat(sizes)
        words = rows[numpy.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(counts)]
        labels = [classes.get(label, -1) + 1 for tree in trees for label in tree.labels]
        return Nodes(trees, offsets, numpy.array(labels), parents, words, bounds)

    def pairs(self) -> Integers:
        """Each possible secondary edge: its child, its parent, and the way from one to the other.

        The way is `MAX_STEPS * up + down`, in steps through the tree. (pairs, 3)
        """
        found = []
        for tree, offset in zip(self.trees, self.offsets.tolist(), strict=False):
            root = len(tree)
            above = numpy.eye(len(tree.labels), dtype=numpy.float32)
            for node in tree.phrase_numbers:
                above[node] += above[tree.parents[node]]
            above[:root] += above[list(tree.parents[:root])]
            depths = above.sum(axis=1)
            shared = above @ above[root + 1 :].T
            up, down = depths[:, None] - shared, depths[root + 1 :] - shared
            cells = ((up > 0) & (down < MAX_STEPS)).nonzero()
            ways = MAX_STEPS * up[cells].clip(max=MAX_STEPS - 1) + down[cells]
            found.append([cells[0] + offset, cells[1] + offset + root + 1, ways.astype(int)])
        return numpy.concatenate(found, axis=1).T


class NodeScores(Protocol):
    def functions(self) -> Floats:
        """(nodes, functions)"""

    def edges(self, pairs: Integers) -> Floats:
        """For `NO_EDGE`, and then each function of a secondary edge. (pairs, classes)"""


class RelationScores(TreeScores, Protocol):
    def nodes(self, nodes: Nodes) -> NodeScores: ...


@dataclass(frozen=True)
class RelationDecoder(TreeDecoder):
    def __call__(self, scores: TreeScores, sentences: Sequence[Sentence]) -> list[Analysis]:
        analyses = super().__call__(scores, sentences)
        longest = max(len(sentence.words) for sentence in sentences)
        pending = [
            (cast(Tree, tree), number * longest)
            for number, analysis in enumerate(analyses)
            for tree in (analysis.tree, *analysis.alternatives)
        ]
        trees = self._related(cast(RelationScores, scores), pending, MAX_CELLS // longest**2)
        return [
            replace(old, tree=next(trees), alternatives=list(islice(trees, len(old.alternatives))))
            for old in analyses
        ]

    def _related(
        self, scores: RelationScores, pending: list[tuple[Tree, int]], size: int
    ) -> Iterator[Tree]:
        classes = node_classes(self.labels)
        names = [name or None for (name,) in self.labels["functions"]]
        for start in range(0, len(pending), max(size, 1)):
            trees, rows = zip(*pending[start : start + max(size, 1)], strict=True)
            nodes = Nodes.of(trees, rows, classes)
            found = scores.nodes(nodes)
            best = iter(found.functions().argmax(axis=1).tolist())
            for tree, edges in zip(trees, _edges(found, nodes, self.labels), strict=True):
                functions = [names[number] for number in islice(best, len(tree.labels))]
                functions[len(tree)] = None
                yield tree._with(functions=tuple(functions), secondary_edges=tuple(edges))


def node_classes(labels: Labels) -> dict[str, int]:
    return numbered(label for (label,) in labels["nodes"])


def _edges(scores: NodeScores, nodes: Nodes, labels: Labels) -> list[list[SecondaryEdge]]:
    """For each tree, by child and then by parent."""
    edges: list[list[SecondaryEdge]] = [[] for _ in nodes.trees]
    if labels["secondary"]:
        pairs = nodes.pairs()
        best = scores.edges(pairs).argmax(axis=1)
        for row in (best != NO_EDGE).nonzero()[0]:
            tree = nodes.offsets.searchsorted(pairs[row, 0], "right") - 1
            child, parent = (pairs[row, :2] - nodes.offsets[tree]).tolist()
            edges[tree].append(
                SecondaryEdge(child, parent, labels["secondary"][best[row] - 1][0] or None)
            )
    return edges
