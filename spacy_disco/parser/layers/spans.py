"""Phrases as spans over word vectors that were put in a new order."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn

from ...trees import Tree
from ...trees.spans import Chain
from ..decoding.analysis import Integers, numbered
from ..decoding.charts import NO_PHRASE
from .charts import SpanLogits, SpanTargets, all_spans
from .common import BiLSTM, Linear, append_vector, in_parts, take_rows
from .tensors import summed_loss, to_tensor

_MAX_JUMP = 8
_SPANS_AT_ONCE = 256


class SpanScorer(nn.Module):
    """For each span of the reordered words, one softmax over "no phrase" and the label chains."""

    def __init__(
        self, width: int, hidden_width: int, dropout: float, chains: Sequence[Chain]
    ) -> None:
        super().__init__()
        self.classes = numbered(chains)
        self.edges = nn.Parameter(torch.zeros(2, width))
        self.jumps = jump_table(width)
        self.lstm = BiLSTM(width, hidden_width)
        self.as_first = Linear(width + 2 * hidden_width, 2 * width)
        self.as_last = Linear(width + 2 * hidden_width, 2 * width)
        self.output = Linear(width, len(chains))
        with torch.no_grad():
            self.output.bias[NO_PHRASE] = 6.0  # Most spans are no phrase.
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, lengths: Tensor, orders: Tensor) -> tuple[Tensor, Tensor]:
        """Scores of shape (spans, classes), and each span's sentence, first and last position.

        (batch, n, width), (batch), (batch, n) -> (spans, classes), (spans, 3)
        """
        size = states.shape[1]
        words = take_rows(states, orders) + embed_jumps(self.jumps, lengths, orders)
        start = self.edges[0].expand(len(words), 1, -1)
        framed = torch.cat([start, append_vector(words, lengths, self.edges[1])], dim=1)
        rightward, leftward = self.lstm(framed, lengths + 2)
        fenceposts = self.dropout(torch.cat([rightward[:, :-1], leftward[:, 1:]], dim=2))
        firsts = self.as_first(torch.cat([words, fenceposts[:, :-1]], dim=2)).flatten(0, 1)
        lasts = self.as_last(torch.cat([words, fenceposts[:, 1:]], dim=2)).flatten(0, 1)

        spans = all_spans(lengths, size)
        rows = spans[:, :1] * size + spans[:, 1:]
        classify = partial(self._classify, firsts, lasts)
        return in_parts(classify, rows, _SPANS_AT_ONCE, self.training), spans

    def predict(self, states: Tensor, lengths: Tensor, *ordered: Integers) -> SpanLogits:
        return SpanLogits(self(*in_orders(states, lengths, *ordered))[0])

    def targets(self, trees: Sequence[Tree]) -> SpanTargets:
        return SpanTargets.of(trees, self.classes)

    def _classify(self, firsts: Tensor, lasts: Tensor, rows: Tensor) -> Tensor:
        """(words, 2 * width) twice, (spans, 2) -> (spans, classes)"""
        first, first_gate = (half.index_select(0, rows[:, 0]) for half in firsts.chunk(2, dim=1))
        last, last_gate = (half.index_select(0, rows[:, 1]) for half in lasts.chunk(2, dim=1))
        return self.output(nn.functional.gelu(torch.addcmul(first + last, first_gate, last_gate)))

    def loss(self, states: Tensor, lengths: Tensor, targets: SpanTargets) -> Tensor:
        """On the gold order. Chains that the scorer lacks are ignored."""
        scores, _ = self(states, lengths, to_tensor(targets.orders, states.device))
        return summed_loss(scores, targets.classes)


def in_orders(
    states: Tensor, lengths: Tensor, sentences: Integers, orders: Integers
) -> tuple[Tensor, Tensor, Tensor]:
    """The states, lengths and orders of some sentences of a batch. A sentence may come twice."""
    rows, places = (to_tensor(array, states.device) for array in (sentences, orders))
    return states[:, : places.shape[1]].index_select(0, rows), lengths[rows], places


def jump_table(width: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(2, 2 * _MAX_JUMP + 1, width) * 0.3)


def embed_jumps(table: Tensor, lengths: Tensor, orders: Tensor) -> Tensor:
    """How far each word stood from its new neighbours. -> (batch, n, width)"""
    ended = append_vector(orders[..., None], lengths, lengths[:, None, None])[..., 0]
    steps = nn.functional.pad(ended, (1, 0), value=-1).diff(dim=1) - 1
    steps = steps.clamp(-_MAX_JUMP, _MAX_JUMP) + _MAX_JUMP
    embed = nn.functional.embedding
    return embed(steps[:, :-1], table[0]) + embed(steps[:, 1:], table[1])
