"""A thinc shim for a PyTorch module whose sizes are known only after initializing or loading."""

import json
import multiprocessing
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import safetensors.torch
import torch
from safetensors import SafetensorError
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device, torch2xp, xp2torch
from torch import Tensor, nn

from ..errors import ModelError
from .batching import Batcher

VERSION = 1
_HEADER = "spacy_disco.header"

Spec = dict[str, Any]
"""Plain data from which a module is built again: sizes, labels, a tokenizer."""


class ModuleShim(PyTorchShim):
    """Stores its module as safetensors together with the spec that rebuilds it.

    The module learns at `learn_rate_scale` times the optimizer's rate.
    """

    def __init__(self, build: Callable[[Spec], nn.Module], learn_rate_scale: float = 1.0) -> None:
        super().__init__(None)
        self.build = build
        self.learn_rate_scale = learn_rate_scale
        self.batcher = Batcher()
        self.home = get_torch_default_device()  # thinc's default is that of a thread.
        self._describe: Callable[[], Spec] = dict

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def module(self) -> Any:
        if self._model is None:
            raise ModelError(
                "the model has no weights yet; train it, or call nlp.initialize with examples"
            )
        return self._model

    @property
    def spec(self) -> Spec:
        return self._describe()

    @property
    def device(self) -> torch.device:
        return next(self.module.parameters()).device

    def set_module(self, module: nn.Module, describe: Callable[[], Spec]) -> None:
        """`describe` gives the spec. It is called only for saving, as a spec can be large."""
        self._model = module.to(self.home).eval()
        self._describe = describe

    def annotate(self, name: str, value: object) -> None:
        """Keep plain data with the weights, in their spec."""
        self._describe = {**self.spec, name: value}.copy

    def create(self, spec: Spec) -> None:
        self.set_module(self.build(spec), spec.copy)

    @contextmanager
    def running(self, is_train: bool) -> Iterator[Any]:
        """The module, in the right mode."""
        if multiprocessing.parent_process() is not None and torch.get_num_threads() > 1:
            # Workers share the cores, and a forked one hangs in its parent's thread pool.
            torch.set_num_threads(1)
        if self.module.training != is_train:
            self.module.train(is_train)
        with torch.set_grad_enabled(is_train):
            yield self.module

    def trained_weights(self) -> dict[str, Tensor]:
        weights = self.module.named_parameters()
        return {name: weight for name, weight in weights if weight.requires_grad}

    def finish_update(self, optimizer: Optimizer) -> None:
        if not self.is_built:
            return
        for name, weight in self.trained_weights().items():
            if weight.grad is not None:
                updated, _ = optimizer(
                    (self.id, name),
                    torch2xp(weight.data),  # type: ignore[arg-type]
                    torch2xp(weight.grad.contiguous()),  # type: ignore[arg-type]
                    lr_scale=self.learn_rate_scale,
                )
                weight.data.copy_(xp2torch(updated, device=weight.device))
                weight.grad = None
        self._weights_changed()

    @contextmanager
    def use_params(self, params: dict[tuple[int, str], Any]) -> Iterator[None]:
        weights = self.trained_weights() if self.is_built else {}
        own = {name: weights[name].data for name in weights if (self.id, name) in params}

        def put(values: dict[str, Tensor]) -> None:
            for name, value in values.items():
                weights[name].data = value
            self._weights_changed()

        put({name: xp2torch(params[self.id, name], device=self.device) for name in own})
        try:
            yield
        finally:
            put(own)

    def _weights_changed(self) -> None:
        for module in self._model.modules() if self.is_built else ():
            if hasattr(module, "weights_changed"):
                module.weights_changed()

    def to_device(self, device_type: str, device_id: int) -> None:
        self.home = torch.device("cpu") if device_type == "cpu" else torch.device("cuda", device_id)
        if self.is_built:
            super().to_device(device_type, device_id)

    @contextmanager
    def left_out(self) -> Iterator[None]:
        """Meanwhile the shim has no module, so the model's bytes hold none of its weights."""
        module, self._model = self._model, None
        try:
            yield
        finally:
            self._model = module

    def to_bytes(self) -> bytes:
        return safetensors.torch.save(self._tensors()) if self.is_built else b""

    def from_bytes(self, bytes_data: bytes) -> "ModuleShim":
        return self._load(safetensors.torch.load(bytes_data) if bytes_data else {})

    def to_disk(self, path: str | Path) -> None:
        """The file is replaced, not written over, as it may be mapped into some process."""
        draft = Path(path).with_suffix(".draft")
        draft.touch()
        mode = draft.stat().st_mode  # safetensors would let no one else read it.
        try:
            safetensors.torch.save_file(self._tensors() if self.is_built else {}, draft)
            draft.chmod(mode)
            draft.replace(path)
        except (OSError, SafetensorError) as error:
            draft.unlink(missing_ok=True)
            raise ModelError(f"{path}: it can't be written: {error}") from error

    def from_disk(self, path: str | Path) -> "ModuleShim":
        return self._load(read_tensors(path), f"{path}: ")

    def _tensors(self) -> dict[str, Tensor]:
        header = bytearray(json.dumps({"version": VERSION, "spec": self.spec}).encode())
        weights = self.module.state_dict()
        tensors = {name: weight.cpu().contiguous() for name, weight in weights.items()}
        return {**tensors, _HEADER: torch.frombuffer(header, dtype=torch.uint8)}

    def _load(self, tensors: dict[str, Tensor], place: str = "") -> "ModuleShim":
        if not tensors:
            self._model = None
            return self
        if _HEADER not in tensors:
            raise ModelError(f"{place}these are not the weights of a spacy_disco model")
        header = json.loads(tensors.pop(_HEADER).numpy().tobytes())
        if header["version"] != VERSION:
            raise ModelError(
                f"{place}the weights have format {header['version']}, and this release of "
                f"spacy_disco reads format {VERSION}"
            )
        module = self.build(header["spec"])
        try:
            module.load_state_dict(tensors, assign=True)
        except RuntimeError as error:
            raise ModelError(f"{place}the weights don't fit the config's model: {error}") from error
        self.set_module(module, header["spec"].copy)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return ModuleShim, (self.build, self.learn_rate_scale), self.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self.from_bytes(state)


def read_tensors(path: str | Path) -> dict[str, Tensor]:
    try:
        return safetensors.torch.load_file(path)
    except (OSError, SafetensorError) as error:
        raise ModelError(
            f"{path}: the weights can't be read ({error}); the file may be missing, cut short, or "
            f"a pointer that git-LFS has not replaced"
        ) from error


def place_like(model: Model[Any, Any], other: Model[Any, Any]) -> None:
    """Give a model with no weights yet the device of another, whichever thread this is."""
    for node in model.walk():
        node.ops = other.ops
        for shim in node.shims:
            cast(ModuleShim, shim).home = cast(ModuleShim, other.shims[0]).home
