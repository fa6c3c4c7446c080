"""What a parsing method has to offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

import torch
from torch import Tensor, nn

from ..analysis import Analysis, Labels, Sentence
from ..trees import Tree

PADDING = -100
"""The target that `cross_entropy` ignores."""


class Head(nn.Module, ABC):
    """Turns word vectors of shape (batch, longest sentence, width) into analyses."""

    builds_trees: ClassVar[bool]

    @staticmethod
    @abstractmethod
    def collect_labels(trees: Iterable[Tree]) -> Labels:
        """The classes that the head needs in order to predict these trees."""

    @abstractmethod
    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        """The loss, summed over the batch."""

    @abstractmethod
    def decode(self, vectors: Tensor, sentences: Sequence[Sentence]) -> list[Analysis]: ...


def pad_integers(rows: Sequence[Sequence[int]], fill: int, device: torch.device) -> Tensor:
    """(batch, longest row)"""
    size = max(map(len, rows))
    return torch.tensor([[*row, *[fill] * (size - len(row))] for row in rows], device=device)
