"""Biaffine scores for each word's head (Dozat and Manning 2017), and then for its relation."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..decoding.analysis import Floats, Integers
from ..decoding.edge_scores import IMPOSSIBLE
from .common import Linear, at_distances, distance_bias, length_mask, take_rows
from .tensors import class_scores, pad_integers, summed_loss, to_array, to_tensor


class ArcScorer(nn.Module):
    """A root is scored as its own head."""

    def __init__(self, width: int, hidden_width: int, relations: int, dropout: float) -> None:
        super().__init__()
        self.roles = Linear(width, 4 * hidden_width)
        self.query = Linear(hidden_width, hidden_width)
        self.root = nn.Linear(hidden_width, 1)
        self.distance = distance_bias(1)
        self.pair = Linear(3 * hidden_width, hidden_width)
        self.output = nn.Linear(hidden_width, relations)
        self.dropout = nn.Dropout(dropout)

    def predict(self, states: Tensor, lengths: Tensor) -> "ArcScores":
        """A word has four roles: as a dependent and as a head, for arcs and for relations."""
        roles = self.dropout(nn.functional.gelu(self.roles(states)))
        return ArcScores(self, lengths, *roles.chunk(4, dim=2))

    def loss(self, states: Tensor, lengths: Tensor, heads: Integers, relations: Integers) -> Tensor:
        """Relations are learned on the gold arcs."""
        scores, places = self.predict(states, lengths), to_tensor(heads.clip(0), states.device)
        of_heads = summed_loss(scores.of_heads().float(), heads)
        return of_heads + summed_loss(scores.of_relations(places).float(), relations)


@dataclass(frozen=True)
class ArcScores:
    layer: ArcScorer
    lengths: Tensor
    arc_dependents: Tensor
    arc_heads: Tensor
    relation_dependents: Tensor
    relation_heads: Tensor

    def of_heads(self) -> Tensor:
        """-> (batch, word, head)"""
        size, width = self.arc_heads.shape[1:]
        scores = self.layer.query(self.arc_dependents) @ self.arc_heads.mT * width**-0.25
        places = torch.arange(size, device=scores.device)
        offsets = places - places[:, None]
        scores = scores + at_distances(self.layer.distance, offsets)
        scores = torch.where(offsets == 0, self.layer.root(self.arc_dependents), scores)
        return scores.masked_fill(~length_mask(self.lengths, size)[:, None], IMPOSSIBLE)

    def of_relations(self, heads: Tensor) -> Tensor:
        """(batch, n) -> (batch, n, relations)"""
        dependents, chosen = self.relation_dependents, take_rows(self.relation_heads, heads)
        pairs = torch.cat([dependents, chosen, dependents * chosen], dim=2)
        return self.layer.output(nn.functional.gelu(self.layer.pair(pairs)))

    def heads(self) -> list[Floats]:
        """(word, head) for each sentence"""
        pairs = zip(to_array(self.of_heads()), self.lengths.tolist(), strict=True)
        return [matrix[:length, :length] for matrix, length in pairs]

    def relations(self, heads: Sequence[Integers]) -> Floats:
        """-> (words of all sentences, relations)"""
        places = pad_integers([each.tolist() for each in heads], 0, self.lengths.device)
        return class_scores(self.of_relations(places)[length_mask(self.lengths, places.shape[1])])
