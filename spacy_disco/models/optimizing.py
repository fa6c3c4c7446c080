"""A step of thinc's optimizer for the weights of a torch module."""

from collections.abc import Mapping
from typing import Any

import torch
from thinc.api import Optimizer, torch2xp, xp2torch
from torch import Tensor

Key = tuple[int, str]
"""A weight's, in the optimizer's tables."""
_SLOWEST_DECAY = 0.9999
"""Of thinc's running averages."""


def update(optimizer: Optimizer, weights: Mapping[Key, Tensor], rate_scale: float) -> None:
    """Change the weights that have a gradient, and drop the gradients."""
    weights = {key: weight for key, weight in weights.items() if weight.grad is not None}
    averages: Any = optimizer.averages
    for key in () if averages is None else weights.keys() - averages.keys():
        # thinc would start the running average at zero, which undoes a trained start.
        averages[key] = torch2xp(weights[key].data.clone())
    is_adam = min(optimizer.b1, optimizer.b2) > 0 and not optimizer.use_radam
    is_on_gpu = any(weight.is_cuda for weight in weights.values())
    step = adam_at_once if is_on_gpu and is_adam and optimizer.L2_is_weight_decay else one_by_one
    step(optimizer, weights, rate_scale)
    for weight in weights.values():
        weight.grad = None


def one_by_one(optimizer: Any, weights: Mapping[Key, Any], rate_scale: float) -> None:
    for key, weight in weights.items():
        arrays = torch2xp(weight.data), torch2xp(weight.grad.contiguous())
        updated, _ = optimizer(key, *arrays, lr_scale=rate_scale)
        weight.data.copy_(xp2torch(updated, device=weight.device))


def adam_at_once(optimizer: Any, weights: Mapping[Key, Any], rate_scale: float) -> None:
    """The same step in a few kernels. One by one, adapters would take thousands."""
    values = [weight.data.view(-1) for weight in weights.values()]
    gradients = [weight.grad.reshape(-1) for weight in weights.values()]
    for key, value in zip(weights, values, strict=True):
        optimizer.nr_update[key] += 1
        for table in (optimizer.mom1, optimizer.mom2):
            if key not in table:
                table[key] = torch2xp(torch.zeros_like(value))
    counts = [optimizer.nr_update[key] for key in weights]
    rate, b1, b2 = optimizer.learn_rate * rate_scale, optimizer.b1, optimizer.b2

    def views(table: Mapping[Key, Any]) -> list[Tensor]:
        return [torch.from_dlpack(table[key]).view(-1) for key in weights]

    if optimizer.grad_clip:
        excess = torch.stack(torch._foreach_norm(gradients)) / optimizer.grad_clip
        torch._foreach_div_(gradients, excess.clamp(min=1).tolist())
    means, squares = views(optimizer.mom1), views(optimizer.mom2)
    torch._foreach_lerp_(means, gradients, 1 - b1)
    torch._foreach_mul_(squares, b2)
    torch._foreach_addcmul_(squares, gradients, gradients, 1 - b2)
    roots = torch._foreach_sqrt(squares)
    torch._foreach_add_(roots, optimizer.eps)
    sizes = [-rate * (1 - b2**count) ** 0.5 / (1 - b1**count) for count in counts]
    torch._foreach_addcdiv_(values, means, roots, sizes)
    torch._foreach_mul_(values, 1 - rate * optimizer.L2)
    if optimizer.averages is not None:
        shares = [1 - min((1 + count) / (10 + count), _SLOWEST_DECAY) for count in counts]
        torch._foreach_lerp_(views(optimizer.averages), values, shares)
