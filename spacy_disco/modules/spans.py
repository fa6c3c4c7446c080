"""Phrases as spans over word vectors that were put in a new order."""

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor, nn

from ..chart.cky import best_spans
from ..chart.spans import Chain, tree_to_spans
from ..trees import Tree
from .head import PADDING, pad_integers
from .layers import BiLSTM, append_vector, length_mask, take_rows

_MAX_JUMP = 8
_NO_PHRASE = 0


class SpanScorer(nn.Module):
    """For each span of the reordered words, one softmax over "no phrase" and the label chains."""

    def __init__(
        self, width: int, hidden_width: int, dropout: float, chains: Sequence[Chain]
    ) -> None:
        super().__init__()
        self.chains = [(), *chains]
        self.classes = {chain: number for number, chain in enumerate(self.chains)}
        self.edges = nn.Parameter(torch.zeros(2, width))
        self.jumps = nn.Parameter(torch.randn(2, 2 * _MAX_JUMP + 1, width) * 0.3)
        self.lstm = BiLSTM(width, hidden_width)
        self.as_first = nn.Linear(width + 2 * hidden_width, 2 * width)
        self.as_last = nn.Linear(width + 2 * hidden_width, 2 * width)
        self.output = nn.Linear(width, len(self.chains))
        with torch.no_grad():
            self.output.bias[_NO_PHRASE] = 6.0  # Most spans are no phrase.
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

        spans = length_mask(lengths, size)[:, None, :].expand(-1, size, -1).triu().nonzero()
        rows = spans[:, :1] * size + spans[:, 1:]
        first, first_gate = firsts.index_select(0, rows[:, 0]).chunk(2, dim=1)
        last, last_gate = lasts.index_select(0, rows[:, 1]).chunk(2, dim=1)
        hidden = nn.functional.gelu(torch.addcmul(first + last, first_gate, last_gate))
        return self.output(hidden), spans

    def loss(self, states: Tensor, lengths: Tensor, trees: Sequence[Tree]) -> Tensor:
        """On the gold order. Chains that the scorer lacks are ignored."""
        size = states.shape[1]
        chart = numpy.full((len(trees), size, size), _NO_PHRASE, dtype=numpy.int64)
        for number, tree in enumerate(trees):
            for (start, end), chain in tree_to_spans(tree).items():
                chart[number, start, end - 1] = self.classes.get(chain, PADDING)
        orders = pad_integers([tree.canonical_order for tree in trees], 0, states.device)
        scores, spans = self(states, lengths, orders)
        targets = torch.as_tensor(chart, device=states.device)[spans.unbind(dim=1)]
        return nn.functional.cross_entropy(scores, targets, reduction="sum")

    def decode(
        self, states: Tensor, lengths: Tensor, orders: Sequence[Sequence[int]]
    ) -> list[list[tuple[int, int, Chain]]]:
        """Each sentence's phrases as start, end and chain, each before those inside it."""
        if len(self.chains) == 1:
            return [[] for _ in orders]
        scores, spans = self(states, lengths, pad_integers(orders, 0, states.device))
        best_scores, best_classes = scores[:, 1:].max(dim=1)
        shape = (len(orders), states.shape[1], states.shape[1])
        gains, classes = numpy.zeros(shape, numpy.float32), numpy.zeros(shape, numpy.int64)
        cells = tuple(spans.cpu().numpy().T)
        gains[cells] = (best_scores - scores[:, _NO_PHRASE]).cpu().numpy()
        classes[cells] = best_classes.cpu().numpy() + 1
        phrases = []
        for number, order in enumerate(orders):
            chosen = best_spans(gains[number, : len(order), : len(order)].copy()).tolist()
            phrases.append(
                [
                    (first, last + 1, self.chains[classes[number, first, last]])
                    for first, last in chosen
                ]
            )
        return phrases

    def _embed_jumps(self, lengths: Tensor, orders: Tensor) -> Tensor:
        """How far each word stood from its new neighbours. -> (batch, n, width)"""
        ended = append_vector(orders[..., None], lengths, lengths[:, None, None])[..., 0]
        steps = nn.functional.pad(ended, (1, 0), value=-1).diff(dim=1) - 1
        steps = steps.clamp(-_MAX_JUMP, _MAX_JUMP) + _MAX_JUMP
        embed = nn.functional.embedding
        return embed(steps[:, :-1], self.jumps[0]) + embed(steps[:, 1:], self.jumps[1])
