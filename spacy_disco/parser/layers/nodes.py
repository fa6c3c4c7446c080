"""Classifying the nodes of a tree: their functions, and the secondary edges between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy
import torch
from torch import Tensor, nn

from ...trees import Tree
from ..decoding.analysis import PADDING, Floats, Integers, Labels, numbered
from ..decoding.nodes import MAX_STEPS, Nodes
from ..decoding.relations import GATE, NO_EDGE, node_classes
from .common import Linear, in_parts
from .tensors import class_scores, summed_loss, to_array, to_tensor

_ROUNDS = 2
_EDGE_WIDTH = 48
_PAIRS_AT_ONCE = 1024


class NodeTargets(NamedTuple):
    nodes: Nodes
    functions: Integers
    edges: dict[tuple[int, int], int]
    """The class of each secondary edge, by its child and its parent."""


class NodeScorer(nn.Module):
    """A node's vector starts from its label and its first, last and mean word.

    Two rounds of message passing add its parent and children. With `gates_edges`, it first finds
    the few nodes that may have a secondary parent.
    """

    def __init__(
        self, input_width: int, width: int, dropout: float, labels: Labels, gates_edges: bool
    ) -> None:
        super().__init__()
        self.classes = node_classes(labels)
        self.function_classes = numbered(name for (name,) in labels["functions"])
        self.edge_classes = numbered([None, *(name for (name,) in labels["secondary"])])
        self.words = Linear(input_width, 3 * width)
        self.labels = nn.Embedding(len(self.classes) + 1, width, padding_idx=0)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(_ROUNDS))
        self.rounds = nn.ModuleList(Linear(3 * width, width) for _ in range(_ROUNDS))
        self.functions = nn.Linear(width, len(self.function_classes))
        self.edges = _EdgeScorer(width, len(self.edge_classes)) if labels["secondary"] else None
        self.gate = nn.Linear(width, 1) if self.edges and gates_edges else None
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, nodes: Nodes) -> Tensor:
        """(batch, n, input_width) -> (nodes, width)"""
        labels, parents, words, bounds = (
            to_tensor(array, states.device)
            for array in (nodes.labels, nodes.parents, nodes.words, nodes.bounds)
        )
        firsts, lasts, inner = self.words(states.flatten(0, 1)).chunk(3, dim=1)
        vectors = (
            self.labels(labels)
            + firsts.index_select(0, words[bounds[:-1]])
            + lasts.index_select(0, words[bounds[1:] - 1])
            + nn.functional.embedding_bag(words, inner.contiguous(), bounds[:-1], mode="mean")
        )
        counts = numpy.bincount(nodes.parents, minlength=len(parents))
        shares = to_tensor(counts, states.device).clamp(min=1).rsqrt()[:, None]
        for norm, layer in zip(self.norms, self.rounds, strict=True):
            own = norm(vectors)
            children = torch.zeros_like(own).index_add(0, parents, own) * shares
            messages = layer(torch.cat([own, own.index_select(0, parents), children], dim=1))
            vectors = own + self.dropout(nn.functional.gelu(messages))
        return vectors

    def predict(self, states: Tensor, lengths: Tensor, nodes: Nodes) -> "NodeLogits":
        return NodeLogits(self, self(states, nodes))

    def targets(self, trees: Sequence[Tree]) -> NodeTargets:
        """Functions that the scorer lacks are ignored."""
        size = max(map(len, trees))
        nodes = Nodes.of(trees, range(0, size * len(trees), size), self.classes)
        names = (name or "" for tree in trees for name in tree.functions)
        functions = numpy.array([self.function_classes.get(name, PADDING) for name in names])
        edges = {
            (child + offset, parent + offset): self.edge_classes.get(name or "", PADDING)
            for tree, offset in zip(trees, nodes.offsets.tolist(), strict=False)
            for child, parent, name in tree.secondary_edges
        }
        return NodeTargets(nodes, functions, edges)

    def loss(self, states: Tensor, lengths: Tensor, targets: NodeTargets) -> Tensor:
        """On the gold trees."""
        nodes, functions, gold = targets
        vectors = self(states, nodes)
        loss = summed_loss(self.functions(vectors), functions)
        if self.edges is None:
            return loss
        is_child = numpy.zeros(len(nodes.labels), bool)
        is_child[[child for child, _ in gold]] = True
        if self.gate is not None:
            odds = self.gate(vectors)[:, 0].float()
            loss = loss + nn.functional.binary_cross_entropy_with_logits(
                odds, to_tensor(is_child, odds.device).float(), reduction="sum"
            )
        pairs = nodes.pairs(is_child | (NodeLogits(self, vectors).children() > 0))
        classes = numpy.full(len(pairs), NO_EDGE)
        rows = is_child[pairs[:, 0]].nonzero()[0]
        classes[rows] = [gold.get((child, at), NO_EDGE) for child, at, _ in pairs[rows].tolist()]
        return loss + summed_loss(self.edges(vectors, pairs), classes)


class _EdgeScorer(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.roles = nn.Linear(width, 4 * _EDGE_WIDTH)
        self.ways = nn.Embedding(MAX_STEPS**2, _EDGE_WIDTH)
        self.output = nn.Linear(_EDGE_WIDTH, classes)
        with torch.no_grad():
            self.output.bias[NO_EDGE] = 7.0  # Most pairs have no edge.

    def forward(self, vectors: Tensor, pairs: Integers) -> Tensor:
        """(nodes, width), (pairs, 3) -> (pairs, classes)"""
        roles, rows = self.roles(vectors).chunk(4, dim=1), to_tensor(pairs, vectors.device)
        return in_parts(partial(self._classify, roles), rows, _PAIRS_AT_ONCE, self.training)

    def _classify(self, roles: Sequence[Tensor], pairs: Tensor) -> Tensor:
        children, parents, ways = pairs.unbind(dim=1)
        child, child_gate, parent, parent_gate = (
            role.index_select(0, rows)
            for role, rows in zip(roles, (children, children, parents, parents), strict=True)
        )
        hidden = torch.addcmul(child + parent + self.ways(ways), child_gate, parent_gate)
        return self.output(nn.functional.gelu(hidden))


@dataclass(frozen=True)
class NodeLogits:
    scorer: NodeScorer
    vectors: Tensor

    def functions(self) -> Floats:
        return class_scores(self.scorer.functions(self.vectors))

    def children(self) -> Floats:
        if self.scorer.gate is None:
            return numpy.ones(len(self.vectors), numpy.float32)
        return to_array(self.scorer.gate(self.vectors)[:, 0].float()) - GATE

    def edges(self, pairs: Integers) -> Floats:
        assert self.scorer.edges is not None
        return class_scores(self.scorer.edges(self.vectors, pairs))
