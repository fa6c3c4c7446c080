"""Matrix products in 8-bit integers on a CPU.

Each row of the input has a scale of its own, so a row's result doesn't depend on its batch.

A few of a transformer's channels are far larger than the rest, which would leave the rest few
levels. So weights and inputs are both rotated before rounding, by a Hadamard transform (as in
Ashkboos et al. 2024). That spreads each channel over many, and leaves the product as it was.
"""

from functools import cache

import torch
from torch import Tensor

from ..kernels import backend
from ..kernels.products import WEIGHT_LIMIT

_ZERO = 128
_INPUT_LIMIT = 127
_SPREAD = 32
_TOLERANCE = 0.1


class Int8Matrix:
    """A linear layer's weight of shape (outputs, inputs), quantized and packed.

    oneDNN multiplies on several threads, and is fastest with VNNI. On one thread with AVX2 alone,
    our own kernel is faster. Both give the same numbers.
    """

    def __init__(self, weight: Tensor, always_onednn: bool = False) -> None:
        integers, self.scales = _quantized(weight, WEIGHT_LIMIT, 0)
        integers = integers.view(torch.int8)
        has_vnni = any(map(torch.cpu.get_capabilities().get, ("avx_vnni", "avx512_vnni")))
        self.is_own = torch.get_num_threads() == 1 and not has_vnni and not always_onednn
        if self.is_own:
            arrays = (each.numpy() for each in (integers, self.scales, 0 * self.scales))
            self.packed = backend.Int8Layer(*arrays)
        else:
            self.zero_points = torch.zeros_like(self.scales, dtype=torch.long)
            self.packed = torch.ops.onednn.qlinear_prepack(integers, None)

    def __call__(self, rows: Tensor, bias: Tensor | None = None) -> Tensor:
        """No gradient passes. (n, inputs) -> (n, outputs), both in float32 or in bfloat16"""
        integers, scales = _quantized(rows, _INPUT_LIMIT, _ZERO)
        if self.is_own:
            product = torch.from_numpy(backend.linear_of_bytes(integers.numpy(), self.packed))
            product = product.to(rows.dtype)
        else:
            product = torch.ops.onednn.qlinear_pointwise(
                *(integers, 1.0, _ZERO),
                *(self.packed, self.scales, self.zero_points, None),
                *(1.0, 0, rows.dtype, "none", [], ""),
            )
        row_scales = scales[:, None].to(rows.dtype)
        if bias is None:
            return product.mul_(row_scales)
        return torch.addcmul(bias.detach().to(rows.dtype), product, row_scales, out=product)


@cache
def int8_fault() -> str | None:
    """What is wrong with torch's int8 operators here. They are private, and may change."""
    generator = torch.Generator().manual_seed(0)
    weight, rows, bias = (torch.randn(n, 64, generator=generator).float() for n in (64, 9, 1))
    # Once they are rotated, these have the largest value everywhere, which shows any overflow.
    weight[0] = rows[0] = 8.0 * (torch.arange(64) < 2)
    try:
        with torch.autocast("cpu", enabled=False):
            wanted = rows @ weight.T + bias
            found = Int8Matrix(weight, always_onednn=True)(rows, bias[0])
            is_close = bool((found - wanted).abs().max() < _TOLERANCE * wanted.std())
    except (AttributeError, RuntimeError, TypeError, ValueError) as error:
        return f"can't be used ({str(error).strip().partition(chr(10))[0]})"
    return None if is_close else "disagree with float32"


def _quantized(rows: Tensor, limit: int, zero: int) -> tuple[Tensor, Tensor]:
    """Each row, rotated, as bytes within `limit` of `zero`, and each row's scale."""
    width, floats = rows.shape[1], rows.detach().float().contiguous().numpy()
    integers, scales = backend.quantize_rotated(floats, min(_SPREAD, width & -width), limit, zero)
    return torch.from_numpy(integers), torch.from_numpy(scales)
