"""Part-of-speech tags."""

from collections.abc import Sequence

from torch import Tensor, nn

from ...decoding.analysis import Labels, Sentence
from ...trees import Tree
from ..head import PADDING, summed_loss


class Tagger(nn.Module):
    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.tags = [tag for (tag,) in labels["tags"]]
        self.classes = {tag: number for number, tag in enumerate(self.tags)}
        self.output = nn.Linear(width, len(self.tags))

    def loss(self, states: Tensor, trees: Sequence[Tree]) -> Tensor:
        """`states`: (batch, n, width). Tags that the tagger lacks are ignored."""
        rows = [[self.classes.get(tag, PADDING) for tag in tree.tags] for tree in trees]
        return summed_loss(self.output(states), rows)

    def decode(self, states: Tensor, sentences: Sequence[Sentence]) -> list[list[str]]:
        rows = self.output(states).argmax(dim=2).tolist()
        return [
            [self.tags[number] for number in row[: len(sentence.words)]]
            for row, sentence in zip(rows, sentences, strict=True)
        ]
