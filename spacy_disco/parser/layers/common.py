"""Layers that several tasks use."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ..decoding.analysis import Floats
from .tensors import to_array

_MAX_DISTANCE = 24
_HAS_WIDE_ONEDNN = torch.backends.cpu.get_cpu_capability() == "AVX512" and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)
_BLOCK = 256
"""oneDNN gets so many rows at once. It keeps a kernel for each shape, which would fill memory."""


class Linear(nn.Linear):
    """For the larger layers. With AVX-512 it parses through oneDNN, in float32 all the same.

    On AMD's processors that is twice as fast as torch's default, which is Intel's MKL.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not (_HAS_WIDE_ONEDNN and input.is_cpu) or torch.is_grad_enabled():
            return super().forward(input)
        blocks = input.reshape(-1, self.in_features).split(_BLOCK)
        products = torch.cat(list(map(self._multiply, blocks)))
        return products.view(*input.shape[:-1], self.out_features)

    def _multiply(self, rows: Tensor) -> Tensor:
        missing = _BLOCK - len(rows)
        if missing > _BLOCK // 2:
            return super().forward(rows)
        block = nn.functional.pad(rows, (0, 0, 0, missing)) if missing else rows
        product = torch.ops.mkldnn._linear_pointwise(block, self.weight, self.bias, "none", [], "")
        return product[: len(rows)]


def in_parts(score: Callable[[Tensor], Tensor], rows: Tensor, size: int, is_train: bool) -> Tensor:
    """`score(rows)`. Parsing on a CPU takes `size` rows at a time, so that they stay in cache."""
    parts = rows.split(size) if rows.is_cpu and not is_train else [rows]
    return torch.cat(list(map(score, parts)))


def length_mask(lengths: Tensor, size: int) -> Tensor:
    """True where a position is no padding. (batch) -> (batch, size)"""
    return torch.arange(size, device=lengths.device) < lengths[:, None]


def take_rows(vectors: Tensor, rows: Tensor) -> Tensor:
    """The vectors in another order. (batch, n, width), (batch, m) -> (batch, m, width)"""
    starts = torch.arange(len(rows), device=rows.device)[:, None] * vectors.shape[1]
    return vectors.flatten(0, 1).index_select(0, (starts + rows).flatten()).unflatten(0, rows.shape)


def append_vector(vectors: Tensor, lengths: Tensor, end: Tensor) -> Tensor:
    """Put `end` after each sentence. (batch, n, width) -> (batch, n + 1, width)"""
    padded = nn.functional.pad(vectors, (0, 0, 0, 1))
    return torch.where(length_mask(lengths, padded.shape[1])[..., None], padded, end)


def distance_bias(directions: int, *shape: int) -> nn.Parameter:
    """A learned score for each distance between two words, up to a limit."""
    return nn.Parameter(torch.zeros(directions, 2 * _MAX_DISTANCE + 1, *shape))


def at_distances(bias: Tensor, offsets: Tensor) -> Tensor:
    """(directions, distances, ...), (n, m) -> (directions, n, m, ...)"""
    return bias[:, offsets.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE]


def biaffine(left: Tensor, weight: Tensor, right: Tensor) -> Tensor:
    """A score for each pair and class, in each of some groups that share nothing.

    (batch, n, groups, i), (groups, classes, i + 1, j), (batch, m, groups, j)
    -> (batch, groups, n, m, classes)
    """
    queries = torch.einsum("bngi,gcij->bgncj", nn.functional.pad(left, (0, 1), value=1.0), weight)
    return torch.einsum("bgncj,bmgj->bgnmc", queries, right) * right.shape[3] ** -0.25


class BiLSTM(nn.Module):
    """One bidirectional layer over padded sentences.

    Each direction runs on its own, with the padding last. On a CPU that is much faster than
    packed sequences.
    """

    def __init__(self, input_width: int, hidden_width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_width, hidden_width, batch_first=True)
        self.leftward = nn.LSTM(input_width, hidden_width, batch_first=True)

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, n, input_width), (batch) -> (batch, n, hidden_width) for each direction"""
        positions = torch.arange(vectors.shape[1], device=vectors.device)
        mirrored = (lengths[:, None] - 1 - positions) % vectors.shape[1]
        leftward = take_rows(self.leftward(take_rows(vectors, mirrored))[0], mirrored)
        return self.rightward(vectors)[0], leftward


class Context(nn.Module):
    """Projects the encoder's vectors, and lets them see each other through residual BiLSTMs."""

    def __init__(self, input_width: int, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.projection = Linear(input_width, width)
        self.norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(BiLSTM(width, width // 2) for _ in range(depth))
        self.dropout = nn.Dropout(dropout)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """(batch, n, input_width), (batch) -> (batch, n, width)"""
        states: Tensor = self.dropout(self.norm(self.projection(vectors)))
        for layer in self.layers:
            states = states + self.dropout(torch.cat(layer(states, lengths), dim=2))
        return states

    def predict(self, states: Tensor, lengths: Tensor) -> Floats:
        """Its own output, for a student to imitate. -> (words of all sentences, width)"""
        return to_array(states[length_mask(lengths, states.shape[1])])
