"""A thinc shim for a PyTorch module whose sizes are known only after initializing or loading.

Nothing here needs torch until a module is built, and a fast parser on a CPU builds none.
"""

import json
import multiprocessing
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy
import safetensors.numpy
from safetensors import SafetensorError
from thinc import compat
from thinc.api import Model, Optimizer, PyTorchShim, Shim, get_torch_default_device, xp2torch

from ..errors import ModelError
from ..files.versions import Record, Versions
from ..files.writing import replacing
from .batching import Batcher

if TYPE_CHECKING:
    import torch
    from torch import Tensor


def _to_version_2(header: Record) -> Record:
    """Version 1's encoders read every word with a space before it."""
    spec = header["spec"]
    return (
        {**header, "spec": {**spec, "spaces_first_word": True}} if "tokenizer" in spec else header
    )


VERSIONS = Versions("file of weights", [_to_version_2], ModelError)
TRAINING_ONLY = "side_tasks."
"""How the names of the weights start that parsing doesn't use, and that a bundle leaves out."""
_HEADER = "spacy_disco.header"

Spec = dict[str, Any]
"""Plain data from which a module is built again: sizes, labels, a tokenizer."""
Arrays = Mapping[str, Any]
"""Weights by their names: numpy's arrays, or what `numpy.asarray` takes."""


class ModuleShim(PyTorchShim):
    """Stores its module as safetensors together with the spec that rebuilds it.

    `build` makes the module from a spec. If it has `runs_in_numpy` set, then its method `in_numpy`
    makes what predicts on a CPU. The module's rate is `learn_rate_scale` times the optimizer's.
    """

    def __init__(self, build: Any, learn_rate_scale: float = 1.0) -> None:
        Shim.__init__(self, None)
        self.build = build
        self.learn_rate_scale = learn_rate_scale
        self.batcher = Batcher()
        # thinc's default device is that of a thread, so it is noted now.
        self.home = get_torch_default_device() if compat.has_torch else None
        self._describe: Callable[[], Spec] = dict

    @property
    def _model(self) -> Any:
        """thinc's name for the module."""
        return self.module if self.is_built else None

    @_model.setter
    def _model(self, module: Any) -> None:
        self._module = module
        self._arrays: Arrays | None = None
        self._numpy_module: Any = None

    @property
    def is_built(self) -> bool:
        return self._module is not None or self._arrays is not None

    @property
    def is_on_cpu(self) -> bool:
        return self.home is None or self.home.type == "cpu"

    @property
    def runs_in_numpy(self) -> bool:
        return self.is_on_cpu and getattr(self.build, "runs_in_numpy", False)

    @property
    def module(self) -> Any:
        if self._module is None:
            arrays = self.arrays
            require("torch")
            weights: Any = {name: numpy.array(each, numpy.float32) for name, each in arrays.items()}
            self._assign(self.spec, {name: xp2torch(array) for name, array in weights.items()})
        return self._module

    @property
    def numpy_module(self) -> Any:
        if self._numpy_module is None:
            self._numpy_module = self.build.in_numpy(self.spec, self.arrays)
        return self._numpy_module

    @property
    def arrays(self) -> Arrays:
        """The weights. On a CPU they share the module's memory."""
        if self._module is not None:
            weights = self._module.state_dict().items()
            return {name: weight.cpu().contiguous().numpy() for name, weight in weights}
        if self._arrays is None:
            raise ModelError(
                "the model has no weights yet; train it, or call nlp.initialize with examples"
            )
        return self._arrays

    @property
    def spec(self) -> Spec:
        return self._describe()

    @property
    def device(self) -> "torch.device":
        return next(self.module.parameters()).device

    def set_module(self, module: Any, describe: Callable[[], Spec]) -> None:
        """`describe` gives the spec. It is called only for saving, as a spec can be large."""
        self._model, self._describe = module.to(self.home).eval(), describe

    def set_arrays(self, spec: Spec, arrays: Arrays) -> None:
        """Take these weights. What predicts is built now, and a module only if it is needed."""
        self._model, self._arrays, self._describe = None, arrays, spec.copy
        try:
            _ = self.numpy_module if self.runs_in_numpy else self.module
        except KeyError as error:
            raise ModelError(f"the weights don't fit the config's model: no {error}") from error

    def create(self, spec: Spec) -> None:
        require("torch")
        self.set_module(self.build(spec), spec.copy)

    def annotate(self, name: str, value: object) -> None:
        """Keep plain data with the weights, in their spec."""
        self._describe = {**self.spec, name: value}.copy

    def set_precision(self, precision: str) -> None:
        if hasattr(self.build, "set_precision"):
            self.build.set_precision(precision, self._module)
            self._numpy_module = None

    @contextmanager
    def running(self, is_train: bool) -> Iterator[Any]:
        """The module, in the right mode."""
        module, torch = self.module, compat.torch
        if multiprocessing.parent_process() is not None and torch.get_num_threads() > 1:
            # Workers share the cores, and a forked one hangs in its parent's thread pool.
            torch.set_num_threads(1)
        if module.training != is_train:
            module.train(is_train)
        with torch.set_grad_enabled(is_train):
            yield module

    def trained_weights(self) -> "dict[str, Tensor]":
        weights = self.module.named_parameters()
        return {name: weight for name, weight in weights if weight.requires_grad}

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._module is None:
            return
        from .optimizing import update

        weights = {(self.id, name): weight for name, weight in self.trained_weights().items()}
        update(optimizer, weights, self.learn_rate_scale)
        self.weights_changed()

    @contextmanager
    def use_params(self, params: dict[tuple[int, str], Any]) -> Iterator[None]:
        weights = {} if self._module is None else self.trained_weights()
        own = {name: weights[name].data for name in weights if (self.id, name) in params}

        def put(values: "dict[str, Tensor]") -> None:
            for name, value in values.items():
                weights[name].data = value
            self.weights_changed()

        put({name: xp2torch(params[self.id, name], device=self.device) for name in own})
        try:
            yield
        finally:
            put(own)

    def weights_changed(self) -> None:
        """Drop the copies that were made from the module's weights, such as those in int8."""
        if self._module is not None:
            self._numpy_module = None
            for module in self._module.modules():
                if hasattr(module, "weights_changed"):
                    module.weights_changed()

    def to_device(self, device_type: str, device_id: int) -> None:
        self.home = compat.torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        if self._module is not None:
            self._module.to(self.home)

    @contextmanager
    def left_out(self) -> Iterator[None]:
        """Meanwhile the shim has no module, so the model's bytes hold none of its weights."""
        kept, self._module, self._arrays = (self._module, self._arrays), None, None
        try:
            yield
        finally:
            self._module, self._arrays = kept

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self._stored()) if self.is_built else b""

    def from_bytes(self, bytes_data: bytes) -> "ModuleShim":
        return self._load(self._library().load(bytes_data) if bytes_data else {})

    def to_disk(self, path: str | Path) -> None:
        """The file is replaced, not written over, as it may be mapped into some process."""
        with replacing(path) as draft:
            draft.touch()
            mode = draft.stat().st_mode  # safetensors would let no one else read it.
            safetensors.numpy.save_file(self._stored() if self.is_built else {}, draft)
            draft.chmod(mode)

    def from_disk(self, path: str | Path) -> "ModuleShim":
        weights = read_weights(path, self._library())
        try:
            return self._load(weights)
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from error

    def _library(self) -> Any:
        """With torch, a file is mapped into memory, which suits a large encoder."""
        if self.runs_in_numpy:
            return safetensors.numpy
        require("torch")
        return import_module("safetensors.torch")

    def _stored(self) -> dict[str, Any]:
        header = json.dumps({"version": VERSIONS.current, "spec": self.spec}).encode()
        arrays = {name: numpy.asarray(array) for name, array in self.arrays.items()}
        return {**arrays, _HEADER: numpy.frombuffer(header, numpy.uint8)}

    def _load(self, weights: dict[str, Any]) -> "ModuleShim":
        self._model = None
        if weights:
            if _HEADER not in weights:
                raise ModelError("these are not the weights of a spacy_disco model")
            header = json.loads(numpy.asarray(weights.pop(_HEADER)).tobytes())
            take = self.set_arrays if self.runs_in_numpy else self._assign
            take(VERSIONS.upgrade(header)["spec"], weights)
        return self

    def _assign(self, spec: Spec, weights: "Mapping[str, Tensor]") -> None:
        """A module may lack whole layers that the weights have, as a reorderer does."""
        module = self.build(spec)
        fresh = module.state_dict()
        layers = {name.partition(".")[0] for name in fresh}
        state = {name: fresh[name] for name in fresh if name.startswith(TRAINING_ONLY)}
        state |= {name: weights[name] for name in weights if name.partition(".")[0] in layers}
        try:
            module.load_state_dict(state, assign=True)
        except RuntimeError as error:
            raise ModelError(f"the weights don't fit the config's model: {error}") from error
        self.set_module(module, spec.copy)

    def __reduce__(self) -> tuple[Any, ...]:
        return ModuleShim, (self.build, self.learn_rate_scale), self.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self.from_bytes(state)


def require(*packages: str) -> None:
    """A small deployment leaves out torch and transformers."""
    if not all(map(find_spec, packages)):
        raise ModelError(
            f"this needs {' and '.join(packages)}; run `pip install torch transformers`. Without "
            f"them, only a fast parser can parse"
        )


def shim_of(model: Model[Any, Any]) -> ModuleShim:
    """Of one of our layers, or of a whole parser, whose own shim holds all but the encoder."""
    return cast(ModuleShim, model.shims[0])


def shims_in(model: Model[Any, Any]) -> list[ModuleShim]:
    return [shim for node in model.walk() for shim in node.shims if isinstance(shim, ModuleShim)]


def read_weights(path: str | Path, library: Any = safetensors.numpy) -> dict[str, Any]:
    try:
        return library.load_file(path)
    except (OSError, SafetensorError) as error:
        raise ModelError(
            f"{path}: the weights can't be read ({error}); the file may be missing, cut short, or "
            f"a pointer that git-LFS has not replaced"
        ) from error


def place_like(model: Model[Any, Any], other: Model[Any, Any]) -> None:
    """Give a model with no weights yet the device of another, whichever thread this is."""
    for node in model.walk():
        node.ops = other.ops
    for shim in shims_in(model):
        shim.home = shim_of(other).home
