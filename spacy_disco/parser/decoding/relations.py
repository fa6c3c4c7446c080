"""The functions and secondary edges of trees whose phrases are chosen already."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, cast

import numpy
from numpy.typing import NDArray

from ...trees import SecondaryEdge
from .analysis import MAX_CELLS, Floats, Integers, Labels, numbered
from .columns import TOP, Columns
from .nodes import Nodes
from .trees import TreeDecoder, TreeScores

NO_EDGE = 0
GATE = -2.0
"""The log-odds of having a secondary parent, above which a fast parser scores a node's parents."""
_SUBJECTS = ("SBJ", "su")
"""In Penn and Alpino trees a clause has one, while it may share several modifiers."""


class NodeScores(Protocol):
    def functions(self) -> Floats:
        """(nodes, functions)"""

    def children(self) -> Floats:
        """Above 0 for each node that may have a secondary parent."""

    def edges(self, pairs: Integers) -> Floats:
        """For `NO_EDGE`, and then each function of a secondary edge. (pairs, classes)"""


class RelationScores(TreeScores, Protocol):
    def nodes(self, nodes: Nodes) -> NodeScores: ...


@dataclass(frozen=True)
class RelationDecoder(TreeDecoder):
    def _completed(self, scores: TreeScores, trees: Columns) -> Columns:
        longest = int(trees.lengths.max())
        size = max(int(trees.sentences[-1]) + 1, MAX_CELLS // longest**2)
        functions, edges = [], []
        for first in range(0, len(trees.lengths), size):
            offsets = trees.offsets[first : first + size + 1]
            part = slice(offsets[0], offsets[-1])
            nodes = Nodes.from_columns(
                trees.lengths[first : first + size],
                offsets - offsets[0],
                self._node_classes[trees.symbols[part]],
                trees.parents[part],
                trees.sentences[first : first + size] * longest,
            )
            found = cast(RelationScores, scores).nodes(nodes)
            functions.append(found.functions().argmax(axis=1))
            edges += _edges(found, nodes, self.labels)
        names = self._functions[numpy.concatenate(functions)]
        names[trees.kinds == TOP] = None
        return replace(trees, functions=names, secondary_edges=edges)

    @cached_property
    def _node_classes(self) -> Integers:
        classes = node_classes(self.labels)
        return numpy.array([classes.get(name, -1) + 1 for name in self._symbols.names])

    @cached_property
    def _functions(self) -> NDArray[Any]:
        return numpy.array([name or None for (name,) in self.labels["functions"]], dtype=object)


def node_classes(labels: Labels) -> dict[str, int]:
    return numbered(label for (label,) in labels["nodes"])


def _edges(scores: NodeScores, nodes: Nodes, labels: Labels) -> list[list[SecondaryEdge]]:
    """For each tree, by child and then by parent."""
    edges: list[list[SecondaryEdge]] = [[] for _ in nodes.lengths]
    if labels["secondary"] and len(pairs := nodes.pairs(scores.children() > 0)):
        logits = scores.edges(pairs)
        best = logits.argmax(axis=1)
        rows = (best != NO_EDGE).nonzero()[0]
        rows = rows[_with_single_subjects(pairs[rows, 1], numpy.asarray(logits[rows]), labels)]
        pairs, best = pairs[rows, :2], best[rows]
        trees = nodes.offsets.searchsorted(pairs[:, 0], "right") - 1
        own = (pairs - nodes.offsets[trees, None]).tolist()
        for tree, (child, parent), name in zip(trees, own, best, strict=True):
            edges[tree].append(
                SecondaryEdge(child, parent, labels["secondary"][name - 1][0] or None)
            )
    return edges


def _with_single_subjects(parents: Integers, logits: Floats, labels: Labels) -> list[int]:
    """The edges to keep: of a clause's subjects, only the likeliest."""
    best, odds = logits.argmax(axis=1), logits.max(axis=1) - logits[:, NO_EDGE]
    subjects, others = {}, []
    for row in odds.argsort(kind="stable").tolist():
        if labels["secondary"][best[row] - 1][0] in _SUBJECTS:
            subjects[parents[row]] = row
        else:
            others.append(row)
    return sorted([*subjects.values(), *others])
