"""Taking back what a backward pass that failed half-way has added."""

from collections.abc import Callable
from typing import Any

from thinc.api import Model, PyTorchShim


def remember_gradients(model: Model[Any, Any]) -> Callable[[], None]:
    """A function that sets all the model's gradients back to what they are now."""
    nodes = list(model.walk())
    shims = [shim for node in nodes for shim in node.shims if isinstance(shim, PyTorchShim)]
    modules = [shim._model for shim in shims if shim._model is not None]
    weights = [weight for module in modules for weight in module.parameters()]
    of_torch = [None if weight.grad is None else weight.grad.clone() for weight in weights]
    of_thinc = {
        (node.id, name): node.get_grad(name).copy() for node in nodes for name in node.grad_names
    }

    def restore() -> None:
        for weight, kept in zip(weights, of_torch, strict=True):
            weight.grad = None if kept is None else kept.clone()
        for node in nodes:
            for name in node.grad_names:
                gradient: Any = node.get_grad(name)
                gradient[...] = of_thinc.get((node.id, name), 0)

    return restore
