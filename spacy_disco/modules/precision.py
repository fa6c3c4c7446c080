"""The number type that an encoder computes in."""

import torch

from .head import check_choice

PRECISIONS = ("auto", "float32", "bfloat16", "int8")


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """With "auto": bfloat16 where the hardware has it. Emulated, it is far slower than float32."""
    check_choice("precision", precision, PRECISIONS)
    if precision == "int8":
        return torch.int8
    if precision == "bfloat16" or (precision == "auto" and _has_bfloat16(device)):
        return torch.bfloat16
    return torch.float32


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return any(features.get(name) for name in ("amx_bf16", "avx512_bf16"))
