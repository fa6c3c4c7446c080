"""Part-of-speech tags."""

from collections.abc import Sequence

from torch import Tensor, nn

from ..trees import Tree
from .head import PADDING, pad_integers


class Tagger(nn.Module):
    def __init__(self, width: int, tags: Sequence[str]) -> None:
        super().__init__()
        self.tags = list(tags)
        self.classes = {tag: number for number, tag in enumerate(tags)}
        self.output = nn.Linear(width, len(tags))

    def loss(self, states: Tensor, trees: Sequence[Tree]) -> Tensor:
        """`states`: (batch, n, width). Tags that the tagger lacks are ignored."""
        rows = [[self.classes.get(tag, PADDING) for tag in tree.tags] for tree in trees]
        targets = pad_integers(rows, PADDING, states.device)
        scores = self.output(states)
        return nn.functional.cross_entropy(scores.flatten(0, 1), targets.flatten(), reduction="sum")

    def decode(self, states: Tensor, lengths: Sequence[int]) -> list[list[str]]:
        rows = self.output(states).argmax(dim=2).tolist()
        return [
            [self.tags[number] for number in row[:length]]
            for row, length in zip(rows, lengths, strict=True)
        ]
