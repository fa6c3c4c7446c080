"""A network's twin for parsing on a CPU, with its large products in 8-bit integers."""

import copy
from typing import Any

import torch
from torch import Tensor, nn

from ..encoders.int8 import Int8Matrix
from ..layers import BiLSTM
from .recurrence import run_lstms

_FEWEST_WEIGHTS = 16_000
"""For a smaller layer, rounding the input costs more than it saves."""


def rounded(module: Any) -> Any:
    """It shares the weights of the other layers. No gradient passes."""
    if isinstance(module, BiLSTM):
        return _BiLSTM(module)
    if isinstance(module, nn.Linear) and module.weight.numel() >= _FEWEST_WEIGHTS:
        return _Linear(module.weight, module.bias)
    twin = copy.copy(module)
    twin._modules = {name: rounded(child) for name, child in module.named_children()}
    return twin


class _Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.matrix, self.bias, self.width = Int8Matrix(weight), bias.detach(), len(weight)

    def forward(self, vectors: Tensor) -> Tensor:
        shape = (*vectors.shape[:-1], self.width)
        if not vectors.numel():
            return vectors.new_zeros(shape)
        return self.matrix(vectors.flatten(0, -2), self.bias).view(shape)


class _BiLSTM(nn.Module):
    """One product gives all that the gates take from the input. The steps run in compiled code."""

    def __init__(self, layer: BiLSTM) -> None:
        super().__init__()
        both: list[Any] = [layer.rightward, layer.leftward]
        self.inputs = _Linear(
            torch.cat([lstm.weight_ih_l0 for lstm in both]),
            torch.cat([lstm.bias_ih_l0 + lstm.bias_hh_l0 for lstm in both]),
        )
        self.weights = torch.stack([lstm.weight_hh_l0.detach().T for lstm in both]).numpy()

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, ...]:
        gates = self.inputs(vectors).unflatten(2, (2, -1)).numpy()
        return torch.from_numpy(run_lstms(gates, self.weights, lengths.numpy())).unbind(dim=2)
