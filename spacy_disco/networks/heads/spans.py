"""Phrases as spans over word vectors that were put in a new order."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...decoding.forest import Option
from ...trees import Tree
from ...trees.spans import Chain
from ..head import pad_integers
from ..layers import BiLSTM, append_vector, take_rows
from .charts import NO_PHRASE, all_spans, gold_classes, likely_options

_MAX_JUMP = 8
_SPANS_AT_ONCE = 256
"""So many stay in a CPU's cache."""


class SpanScorer(nn.Module):
    """For each span of the reordered words, one softmax over "no phrase" and the label chains."""

    def __init__(
        self, width: int, hidden_width: int, dropout: float, chains: Sequence[Chain]
    ) -> None:
        super().__init__()
        self.chains = list(chains)
        self.classes = {chain: number for number, chain in enumerate(self.chains)}
        self.edges = nn.Parameter(torch.zeros(2, width))
        self.jumps = nn.Parameter(torch.randn(2, 2 * _MAX_JUMP + 1, width) * 0.3)
        self.lstm = BiLSTM(width, hidden_width)
        self.as_first = nn.Linear(width + 2 * hidden_width, 2 * width)
        self.as_last = nn.Linear(width + 2 * hidden_width, 2 * width)
        self.output = nn.Linear(width, len(self.chains))
        with torch.no_grad():
            self.output.bias[NO_PHRASE] = 6.0  # Most spans are no phrase.
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, lengths: Tensor, orders: Tensor) -> tuple[Tensor, Tensor]:
        """Scores of shape (spans, classes), and each span's sentence, first and last position.

        (batch, n, width), (batch), (batch, n) -> (spans, classes), (spans, 3)
        """
        size = states.shape[1]
        words = take_rows(states, orders) + self._embed_jumps(lengths, orders)
        start = self.edges[0].expand(len(words), 1, -1)
        framed = torch.cat([start, append_vector(words, lengths, self.edges[1])], dim=1)
        rightward, leftward = self.lstm(framed, lengths + 2)
        fenceposts = self.dropout(torch.cat([rightward[:, :-1], leftward[:, 1:]], dim=2))
        firsts = self.as_first(torch.cat([words, fenceposts[:, :-1]], dim=2)).flatten(0, 1)
        lasts = self.as_last(torch.cat([words, fenceposts[:, 1:]], dim=2)).flatten(0, 1)

        spans = all_spans(lengths, size)
        rows = spans[:, :1] * size + spans[:, 1:]
        scores = []
        for part in rows.split(_SPANS_AT_ONCE) if states.is_cpu and not self.training else [rows]:
            first, first_gate = firsts.index_select(0, part[:, 0]).chunk(2, dim=1)
            last, last_gate = lasts.index_select(0, part[:, 1]).chunk(2, dim=1)
            hidden = nn.functional.gelu(torch.addcmul(first + last, first_gate, last_gate))
            scores.append(self.output(hidden))
        return torch.cat(scores), spans

    def loss(self, states: Tensor, lengths: Tensor, trees: Sequence[Tree]) -> Tensor:
        """On the gold order. Chains that the scorer lacks are ignored."""
        orders = pad_integers([tree.canonical_order for tree in trees], 0, states.device)
        scores, spans = self(states, lengths, orders)
        targets = gold_classes(trees, spans, self.classes)
        return nn.functional.cross_entropy(scores, targets, reduction="sum")

    def options(
        self, states: Tensor, lengths: Tensor, orders: Sequence[Sequence[int]], floor: float
    ) -> list[list[Option]]:
        """For each order, its likeliest phrases. None has log-odds under `floor`."""
        scores, spans = self(states, lengths, pad_integers(orders, 0, states.device))
        return likely_options(scores, spans, list(map(len, orders)), floor)

    def _embed_jumps(self, lengths: Tensor, orders: Tensor) -> Tensor:
        """How far each word stood from its new neighbours. -> (batch, n, width)"""
        ended = append_vector(orders[..., None], lengths, lengths[:, None, None])[..., 0]
        steps = nn.functional.pad(ended, (1, 0), value=-1).diff(dim=1) - 1
        steps = steps.clamp(-_MAX_JUMP, _MAX_JUMP) + _MAX_JUMP
        embed = nn.functional.embedding
        return embed(steps[:, :-1], self.jumps[0]) + embed(steps[:, 1:], self.jumps[1])
