"""What a parsing method has to offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

import torch
from torch import Tensor, nn

from ..decoding.analysis import Analysis, Labels, Sentence
from ..errors import ModelError
from ..trees import Tree
from ..trees.spans import Chain, tree_to_spans

PADDING = -100
"""The target that `cross_entropy` ignores."""
IMPOSSIBLE = -1e4
"""The score of a choice that is ruled out."""
MAX_CELLS = 48_000
"""The most pairs of words in a padded batch on a CPU."""


class Head(nn.Module, ABC):
    """Turns word vectors of shape (batch, longest sentence, width) into analyses."""

    builds_trees: ClassVar[bool]
    reads_reordered: ClassVar[bool] = False
    """Whether the encoder is to read the words in their pseudo-continuous order."""
    scores_trees: ClassVar[bool] = False
    """Whether its trees have scores, and it can find alternatives to them."""

    @classmethod
    def collect_labels(cls, trees: Iterable[Tree]) -> Labels:
        """The classes that the head needs in order to predict these trees."""
        if not cls.builds_trees:
            return {}
        tags: set[str] = set()
        chains: set[Chain] = set()
        for tree in trees:
            tags.update(tree.tags)
            chains.update(cls.label_chains(tree))
        return {"tags": [[tag] for tag in sorted(tags)], "phrases": sorted(map(list, chains))}

    @staticmethod
    def label_chains(tree: Tree) -> Iterable[Chain]:
        return tree_to_spans(tree).values()

    @abstractmethod
    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        """The loss, summed over the batch."""

    @abstractmethod
    def decode(self, vectors: Tensor, sentences: Sequence[Sentence]) -> list[Analysis]: ...


def check_choice(setting: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ModelError(f"{setting} is {value!r}; use one of {', '.join(choices)}")


def lengths_of(sentences: Sequence[Tree | Sentence], device: torch.device) -> Tensor:
    return torch.tensor([len(sentence.words) for sentence in sentences], device=device)


def chains_of(labels: Labels) -> list[Chain]:
    """The classes of a classifier over phrases. Class 0 is "no phrase"."""
    return [(), *map(tuple, labels["phrases"])]


def pad_integers(rows: Sequence[Sequence[int]], fill: int, device: torch.device) -> Tensor:
    """(batch, longest row)"""
    size = max(map(len, rows))
    return torch.tensor([[*row, *[fill] * (size - len(row))] for row in rows], device=device)


def summed_loss(scores: Tensor, rows: Sequence[Sequence[int]]) -> Tensor:
    """Cross-entropy, with a row of classes for each sentence. `scores`: (..., n, classes)"""
    targets = pad_integers(rows, PADDING, scores.device)
    return nn.functional.cross_entropy(scores.flatten(0, -2), targets.flatten(), reduction="sum")
