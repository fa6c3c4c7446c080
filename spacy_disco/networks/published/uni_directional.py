"""The uni-directional action-graph parser: whether a word has a head, which, and how."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ...decoding.analysis import Labels
from ...trees import Tree
from ..head import IMPOSSIBLE, PADDING, lengths_of
from ..layers import append_vector, length_mask
from .graph_reorderer import (
    LABELS,
    Biaffine,
    GraphReorderer,
    feedforward,
    gold_labels,
    possible_edges,
)


class _OneDirection(nn.Module):
    def __init__(
        self,
        input_width: int,
        edge_width: int,
        label_width: int,
        edge_dropout: float,
        label_dropout: float,
        head_dropout: float,
    ) -> None:
        super().__init__()
        self.end = nn.Parameter(torch.randn(input_width) * 0.1)
        self.has_head = nn.Sequential(
            feedforward(input_width, edge_width, head_dropout), nn.Linear(edge_width, 2)
        )
        self.edges = Biaffine(input_width, edge_width, 1, edge_dropout)
        self.labels = Biaffine(input_width, label_width, len(LABELS), label_dropout)

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """-> (batch, dependent, 2), (batch, head, dependent), (batch, head, dependent, labels)"""
        nodes = append_vector(vectors, lengths, self.end)
        possible = possible_edges(lengths, nodes.shape[1])
        edges = self.edges(nodes)[..., 0].masked_fill(~possible, IMPOSSIBLE)
        return self.has_head(nodes), edges, self.labels(nodes)


class UniReorderer(GraphReorderer):
    """With two directions, each has its half of the vectors and shares nothing with the other."""

    def __init__(
        self,
        input_width: int,
        labels: Labels,
        *,
        directions: str,
        rearrangement: str | None,
        chains: bool,
        threshold: float,
        label_weight: float,
        **sizes: Any,
    ) -> None:
        super().__init__(directions, rearrangement, chains, threshold)
        names = directions.split("&")
        self.parsers = nn.ModuleDict(
            {name: _OneDirection(input_width // len(names), **sizes) for name in names}
        )
        self.label_weight = label_weight

    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        lengths = lengths_of(trees, vectors.device)
        total = vectors.new_zeros(())
        for name, (has_head, edges, labels) in self._scores(vectors, lengths, self.directions):
            gold = gold_labels(trees, name, vectors.device)
            is_edge = gold != PADDING
            is_word = length_mask(lengths, gold.shape[1])
            head_loss = nn.functional.cross_entropy(
                has_head[is_word], is_edge.any(dim=1)[is_word].long(), reduction="sum"
            )
            edge_loss = -edges.log_softmax(dim=1)[is_edge].sum()
            label_loss = nn.functional.cross_entropy(
                labels[is_edge], gold[is_edge], reduction="sum"
            )
            total = total + torch.lerp(edge_loss + head_loss, label_loss, self.label_weight)
        return total

    def predict_edges(self, vectors: Tensor, lengths: Tensor) -> list[tuple[Tensor, Tensor]]:
        graphs = []
        for _, (has_head, edges, labels) in self._scores(vectors, lengths, self.rearrangement):
            presence = has_head.softmax(dim=2)[..., 1] * length_mask(lengths, edges.shape[1])
            best, heads = edges.softmax(dim=1).max(dim=1, keepdim=True)
            chosen = best * (presence * (presence > self.threshold))[:, None]
            graphs.append((torch.zeros_like(edges).scatter(1, heads, chosen), labels.argmax(dim=3)))
        return graphs

    def _scores(self, vectors: Tensor, lengths: Tensor, wanted: str) -> list[tuple[str, Any]]:
        halves = vectors.chunk(len(self.parsers), dim=2)
        return [
            (name, parser(half, lengths))
            for (name, parser), half in zip(self.parsers.items(), halves, strict=True)
            if name in wanted
        ]
