import pytest
import torch
from thinc.api import Adam, torch2xp
from thinc.compat import has_cupy_gpu

from spacy_disco.models.optimizing import adam_at_once, one_by_one

SHAPES = [(3, 4), (5,), (2, 3, 2)]


def after_steps(step, device, **settings):
    """The last weight misses a step, and the second's gradient is too small to be clipped."""
    torch.manual_seed(0)
    optimizer = Adam([0.1, 0.2, 0.05, 0.1], L2=0.1, **settings)
    weights = {(0, str(shape)): torch.randn(shape).to(device) for shape in SHAPES}
    if optimizer.averages is not None:
        optimizer.averages |= {key: torch2xp(weight.clone()) for key, weight in weights.items()}
    for count in (3, 2, 3, 3):
        own = dict(list(weights.items())[:count])
        for weight, scale in zip(own.values(), (5, 0.01, 1), strict=False):
            weight.grad = torch.randn(weight.shape).to(device) * scale
        step(optimizer, own, 0.5)
        optimizer.step_schedules()
    tables = weights, optimizer.mom1, optimizer.mom2, optimizer.averages or {}
    return [{key: torch.from_dlpack(it) for key, it in table.items()} for table in tables]


@pytest.mark.parametrize("device", ["cpu", *["cuda"] * has_cupy_gpu])
@pytest.mark.parametrize("settings", [{}, {"grad_clip": 0.0, "use_averages": False}])
def test_a_step_for_all_weights_at_once_is_thincs(device, settings):
    torch.testing.assert_close(
        after_steps(adam_at_once, device, **settings), after_steps(one_by_one, device, **settings)
    )
