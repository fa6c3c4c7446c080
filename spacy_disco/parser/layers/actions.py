"""The uni-directional action graphs of both directions."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...trees import Tree
from ..decoding.analysis import Floats, Integers, padded
from ..decoding.edge_scores import (
    BACKWARD,
    FORWARD,
    IMPOSSIBLE,
    MOVE_KIND,
    SPAN_KIND,
    edge_classes,
)
from .common import Linear, append_vector, at_distances, biaffine, distance_bias
from .tensors import to_array, to_tensor


class ActionScorer(nn.Module):
    """For each direction and word, one softmax over "no head" and each head with either label."""

    def __init__(self, width: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.end = nn.Parameter(torch.zeros(width))
        self.as_dependent = Linear(width, 2 * hidden_width)
        self.as_head = Linear(width, 2 * hidden_width)
        self.biaffine = nn.Parameter(torch.zeros(2, 2, hidden_width + 1, hidden_width))
        self.no_head = nn.Linear(2 * hidden_width, 2)
        nn.init.constant_(self.no_head.bias, 5.0)  # Most words have no head.
        self.distance = distance_bias(2, 2)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Log-probabilities as `decoding/edge_scores.py` describes them.

        (batch, n, width), (batch) -> (batch, 2, n, n + 1, 2)
        """
        size = states.shape[1]
        dependents = self.dropout(nn.functional.gelu(self.as_dependent(states)))
        heads = self.as_head(append_vector(states, lengths, self.end))
        heads = self.dropout(nn.functional.gelu(heads)).unflatten(2, (2, -1))
        scores = biaffine(dependents.unflatten(2, (2, -1)), self.biaffine, heads)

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
        return scores.flatten(3).float().log_softmax(dim=3).view_as(scores)

    def predict(self, states: Tensor, lengths: Tensor) -> Floats:
        return to_array(self(states, lengths))

    def targets(self, trees: Sequence[Tree]) -> Integers:
        orders = (tree.canonical_order for tree in trees)
        return padded([row for order in orders for row in edge_classes(order).tolist()])

    def loss(self, states: Tensor, lengths: Tensor, targets: Integers) -> Tensor:
        scores = self(states, lengths).flatten(3).flatten(0, 2)
        classes = to_tensor(targets, states.device).flatten()
        return nn.functional.nll_loss(scores, classes, reduction="sum")
