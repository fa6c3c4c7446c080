"""The layer of every task that gives each word a class."""

from torch import Tensor, nn

from ..decoding.analysis import Floats, Integers
from .common import Linear, length_mask
from .tensors import class_scores, summed_loss


class Classifier(nn.Module):
    def __init__(self, width: int, classes: int, hidden_width: int = 0) -> None:
        super().__init__()
        self.hidden = Linear(width, hidden_width) if hidden_width else None
        self.output = Linear(hidden_width or width, classes)

    def forward(self, states: Tensor) -> Tensor:
        """(..., width) -> (..., classes)"""
        if self.hidden is not None:
            states = nn.functional.gelu(self.hidden(states))
        return self.output(states)

    def loss(self, states: Tensor, targets: Integers) -> Tensor:
        return summed_loss(self(states), targets)

    def predict(self, states: Tensor, lengths: Tensor) -> Floats:
        """(batch, n, width), (batch) -> (words of all sentences, classes)"""
        return class_scores(self(states[length_mask(lengths, states.shape[1])]))
