"""Part-of-speech tags."""

from collections.abc import Sequence

from torch import Tensor, nn

from ...decoding.analysis import Labels, numbered
from ...trees import Tree
from ..head import PADDING, summed_loss


class Tagger(nn.Module):
    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.classes = numbered(tag for (tag,) in labels["tags"])
        self.output = nn.Linear(width, len(self.classes))

    def loss(self, states: Tensor, trees: Sequence[Tree]) -> Tensor:
        """`states`: (batch, n, width). Tags that the tagger lacks are ignored."""
        rows = [[self.classes.get(tag, PADDING) for tag in tree.tags] for tree in trees]
        return summed_loss(self.output(states), rows)
