"""Matrix products in 8-bit integers on a CPU.

Each row of the input has a scale of its own, so a row's result doesn't depend on its batch.
"""

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..compiling import compiled

_ZERO = 128
_INPUT_LIMIT = 127
_WEIGHT_LIMIT = 63  # Without VNNI, pairs of products are summed in 16 bits.


class Int8Matrix:
    """A linear layer's weight of shape (outputs, inputs), rounded and packed for oneDNN."""

    def __init__(self, weight: Tensor) -> None:
        integers, scales = _round_rows(weight.detach().contiguous().numpy(), _WEIGHT_LIMIT, 0)
        self.scales = torch.from_numpy(scales)
        self.zero_points = torch.zeros_like(self.scales, dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(
            torch.from_numpy(integers).view(torch.int8), None
        )

    def __call__(self, rows: Tensor, bias: Tensor | None = None) -> Tensor:
        """No gradient passes. (n, inputs) -> (n, outputs)"""
        integers, scales = _round_rows(rows.detach().contiguous().numpy(), _INPUT_LIMIT, _ZERO)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(torch.from_numpy(integers), 1.0, _ZERO),
            *(self.packed, self.scales, self.zero_points, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        row_scales = torch.from_numpy(scales)[:, None]
        if bias is None:
            return product.mul_(row_scales)
        return torch.addcmul(bias.detach(), product, row_scales, out=product)


@compiled
def _round_rows(
    rows: NDArray[numpy.float32], limit: int, zero: int
) -> tuple[NDArray[numpy.uint8], NDArray[numpy.float32]]:
    """Each row as bytes within `limit` of `zero`, and what a step is worth in each."""
    integers = numpy.empty(rows.shape, numpy.uint8)
    # Without their signs, floats sort as their bits do, and that loop is vectorized.
    bits = rows.view(numpy.int32)
    largest = numpy.empty(len(rows), numpy.int32)
    scales = largest.view(numpy.float32)
    for row in range(len(rows)):
        top = numpy.int32(1 << 23)
        for column in range(rows.shape[1]):
            top = max(top, numpy.int32(bits[row, column] & 0x7FFFFFFF))
        largest[row] = top
        scales[row] = max(scales[row] / limit, 1e-30)
        factor, shift = numpy.float32(1 / scales[row]), numpy.float32(256.5 + zero)
        for column in range(rows.shape[1]):
            integers[row, column] = numpy.int32(rows[row, column] * factor + shift)
    return integers, scales
