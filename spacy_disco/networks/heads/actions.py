"""The uni-directional action graphs of both directions."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...decoding.analysis import Sentence
from ...decoding.edge_scores import (
    BACKWARD,
    FORWARD,
    MOVE_KIND,
    SPAN_KIND,
    best_edges,
    edge_classes,
)
from ...decoding.order_search import best_orders
from ...reordering import MODES, Edge, rearrange
from ..head import IMPOSSIBLE, PADDING, check_choice, pad_integers
from ..layers import append_vector, at_distances, distance_bias

SEARCH = "search"
_MARGIN = 7.0
"""How far an order's score may fall short of the best, if it is to be a candidate."""


class ScoredOrder(NamedTuple):
    order: Sequence[int]
    score: float = 0.0
    edges: Sequence[Edge] | None = None
    """The edges that were carried out, where Algorithm 1 made the order."""


class ActionScorer(nn.Module):
    """For each direction and word, one softmax over "no head" and each head with either label.

    `rearrangement` is "search" for the best whole order, or a mode of Algorithm 1.
    """

    def __init__(
        self, width: int, hidden_width: int, dropout: float, rearrangement: str, chains: bool
    ) -> None:
        super().__init__()
        check_choice("rearrangement", rearrangement, (SEARCH, *MODES))
        self.rearrangement = rearrangement
        self.chains = chains
        self.end = nn.Parameter(torch.zeros(width))
        self.as_dependent = nn.Linear(width, 2 * hidden_width)
        self.as_head = nn.Linear(width, 2 * hidden_width)
        self.biaffine = nn.Parameter(torch.zeros(2, 2, hidden_width + 1, hidden_width))
        self.no_head = nn.Linear(2 * hidden_width, 2)
        nn.init.constant_(self.no_head.bias, 5.0)  # Most words have no head.
        self.distance = distance_bias(2, 2)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Log-probabilities as `reordering/scores.py` describes them.

        (batch, n, width), (batch) -> (batch, 2, n, n + 1, 2)
        """
        size = states.shape[1]
        dependents = self.dropout(nn.functional.gelu(self.as_dependent(states)))
        heads = self.as_head(append_vector(states, lengths, self.end))
        heads = self.dropout(nn.functional.gelu(heads)).unflatten(2, (2, -1))
        with_bias = nn.functional.pad(dependents.unflatten(2, (2, -1)), (0, 1), value=1.0)
        queries = torch.einsum("bwdi,dkij->bdwkj", with_bias, self.biaffine)
        scores = torch.einsum("bdwkj,bhdj->bdwhk", queries, heads) * heads.shape[3] ** -0.25

        head = torch.arange(size + 1, device=states.device)
        offsets = head - head[:size, None]
        scores = scores + at_distances(self.distance, offsets)

        possible = torch.zeros_like(scores, dtype=torch.bool)
        is_word, is_end = head < lengths[:, None, None], head == lengths[:, None, None]
        possible[:, FORWARD, :, :, MOVE_KIND] = is_word
        possible[:, FORWARD, :, :, SPAN_KIND] = is_word & (offsets < 0)
        possible[:, BACKWARD, :, :, MOVE_KIND] = is_word | is_end
        possible[:, BACKWARD, :, :, SPAN_KIND] = is_word & (offsets > 0)
        scores = scores.masked_fill(~possible, IMPOSSIBLE)
        is_no_head = torch.stack([offsets == 0, torch.zeros_like(offsets, dtype=torch.bool)], dim=2)
        no_head = self.no_head(dependents).transpose(1, 2)[..., None, None]
        scores = torch.where(is_no_head, no_head, scores)
        return scores.flatten(3).log_softmax(dim=3).view_as(scores)

    def loss(self, states: Tensor, lengths: Tensor, orders: Sequence[Sequence[int]]) -> Tensor:
        rows = [row for order in orders for row in edge_classes(order).tolist()]
        targets = pad_integers(rows, PADDING, states.device)
        scores = self(states, lengths).flatten(3).flatten(0, 2)
        return nn.functional.nll_loss(scores, targets.flatten(), reduction="sum")

    def candidates(
        self, states: Tensor, lengths: Tensor, sentences: Sequence[Sentence], count: int
    ) -> list[list[ScoredOrder]]:
        """Up to `count` orders for each sentence. A sentence that comes with an order keeps it."""
        if all(sentence.order is not None for sentence in sentences):
            return [[ScoredOrder(sentence.order or ())] for sentence in sentences]
        candidates = []
        for padded, sentence in zip(self(states, lengths).cpu().numpy(), sentences, strict=True):
            length = len(sentence.words)
            scores = padded[:, :length, : length + 1]
            if sentence.order is not None:
                found = [ScoredOrder(sentence.order)]
            elif self.rearrangement == SEARCH:
                orders = best_orders(scores, count, _MARGIN if count > 1 else 0.0)
                found = [ScoredOrder(order, -shortfall) for order, shortfall in orders]
            else:
                edges = best_edges(scores)
                order = rearrange(length, edges, self.rearrangement, self.chains)
                found = [ScoredOrder(order, edges=edges)]
            candidates.append(found)
        return candidates
