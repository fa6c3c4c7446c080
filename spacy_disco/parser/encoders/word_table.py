"""A fast parser's encoder in PyTorch: each word's vector is the sum of some rows of one table."""

from collections.abc import Sequence

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..layers.tensors import to_tensor
from .word_rows import FIRST_WORD, UNKNOWN, WordRows


class WordTable(nn.Module):
    """In training, a share `dropout` of the words is taken to be unknown."""

    def __init__(
        self, words: Sequence[str], pieces: Sequence[str], width: int, dropout: float
    ) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(FIRST_WORD + len(words) + len(pieces), width))
        self.dropout = dropout
        self.has_sparse_gradient = False
        self.rows_of = WordRows(words, pieces)

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """-> (words, width)"""
        return self.embed(self.rows_of(sentences))

    def embed(self, found: NDArray[numpy.int32]) -> Tensor:
        rows = to_tensor(found, self.table.device)
        if not self.training:
            return nn.functional.embedding_bag(rows, self.table, mode="sum")
        rows = rows.clone()
        rows[:, 0].masked_fill_(torch.rand(len(rows), device=rows.device) < self.dropout, UNKNOWN)
        distinct, places = rows.unique(return_inverse=True)
        table = nn.functional.embedding(distinct, self.table, sparse=self.has_sparse_gradient)
        return nn.functional.embedding_bag(places, table, mode="sum")
