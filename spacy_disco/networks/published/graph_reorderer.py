"""What the two action-graph parsers of Sun et al. share."""

from abc import abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...decoding.analysis import Analysis, Sentence
from ...reordering import MODES, MOVE_L, MOVE_R, SPAN, Edge, action_graph, rearrange
from ...trees import Tree
from ..head import PADDING, Head, check_choice, lengths_of

LABELS = (MOVE_L, MOVE_R, SPAN)
DIRECTIONS = ("F", "B", "F&B")


def feedforward(input_width: int, width: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(input_width, width), nn.LeakyReLU(0.1), nn.Dropout(dropout))


class Biaffine(nn.Module):
    """A score for each head, dependent and class, from a feedforward layer for each role."""

    def __init__(self, input_width: int, width: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.as_head = feedforward(input_width, width, dropout)
        self.as_dependent = feedforward(input_width, width, dropout)
        self.weight = nn.Parameter(torch.zeros(classes, width + 1, width + 1))

    def forward(self, nodes: Tensor) -> Tensor:
        """(batch, n, input_width) -> (batch, head, dependent, classes)"""
        heads = nn.functional.pad(self.as_head(nodes), (0, 1), value=1.0)
        dependents = nn.functional.pad(self.as_dependent(nodes), (0, 1), value=1.0)
        queries = torch.einsum("bhi,cij->bhcj", heads, self.weight)
        return torch.einsum("bhcj,bdj->bhdc", queries, dependents) * heads.shape[2] ** -0.25


def gold_labels(trees: Sequence[Tree], directions: str, device: torch.device) -> Tensor:
    """Each edge's place in `LABELS`, and elsewhere `PADDING`. (batch, head, dependent), with END"""
    size = max(map(len, trees)) + 1
    labels = torch.full((len(trees), size, size), PADDING, device="cpu")
    for number, tree in enumerate(trees):
        for edge in action_graph(tree.canonical_order):
            if "BF"[edge.is_forward] in directions:
                labels[number, edge.head, edge.dependent] = LABELS.index(edge.label)
    return labels.to(device)


class GraphReorderer(Head):
    """Predicts edges, and carries them out with Algorithm 1.

    `directions` are those that it learns, and `rearrangement` is the mode that uses them. An
    edge, or a word's having a head, needs a probability above `threshold`.
    """

    builds_trees = False

    def __init__(
        self, directions: str, rearrangement: str | None, chains: bool, threshold: float
    ) -> None:
        super().__init__()
        check_choice("directions", directions, DIRECTIONS)
        self.directions = directions
        self.rearrangement = rearrangement or directions
        check_choice(
            "rearrangement", self.rearrangement, MODES if "&" in directions else [directions]
        )
        self.chains = chains
        self.threshold = threshold

    @abstractmethod
    def predict_edges(self, vectors: Tensor, lengths: Tensor) -> list[tuple[Tensor, Tensor]]:
        """For each graph: the probability of each chosen edge, else 0, and its label.

        Both have shape (batch, head, dependent).
        """

    def decode(self, vectors: Tensor, sentences: Sequence[Sentence]) -> list[Analysis]:
        graphs: list[list[Edge]] = [[] for _ in sentences]
        for scores, labels in self.predict_edges(vectors, lengths_of(sentences, vectors.device)):
            chosen = scores > 0
            for (number, head, dependent), label, score in zip(
                chosen.nonzero().tolist(),
                labels[chosen].tolist(),
                scores[chosen].tolist(),
                strict=True,
            ):
                graphs[number].append(Edge(head, dependent, LABELS[label], score))
        return [
            Analysis(rearrange(len(sentence.words), edges, self.rearrangement, self.chains), edges)
            for sentence, edges in zip(sentences, graphs, strict=True)
        ]


def possible_edges(lengths: Tensor, size: int) -> Tensor:
    """From a word or END to another word. -> (batch, head, dependent)"""
    nodes = torch.arange(size, device=lengths.device)
    limit = lengths[:, None, None]
    return (nodes[:, None] <= limit) & (nodes < limit) & (nodes[:, None] != nodes)
