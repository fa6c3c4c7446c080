"""The state of an unfinished training: the trained weights and the optimizer's, in one file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError, safe_open
from spacy.language import Language
from thinc.api import Config, Model, Optimizer, PyTorchShim, get_current_ops, xp2torch
from torch import Tensor

from ..errors import DiscoError
from ..formats.output import write_whole

VERSION = 1
_TABLES = ("mom1", "mom2", "averages")


class Checkpoint:
    """`step` is the last one that is done, or `None`. `scores` are those of the evaluations."""

    def __init__(self, path: Path, config: Config) -> None:
        self.path = path
        self.config = config.to_str()
        self.step: int | None = None
        self.scores: list[float] = []
        self._updates: dict[str, int] = {}
        if not path.exists():
            return
        try:
            with safe_open(path, "pt") as file:
                state = json.loads(file.metadata()["state"])
        except SafetensorError as error:
            raise DiscoError(f"{path} is damaged ({error}); remove it to start again") from error
        if (state["version"], state["config"]) != (VERSION, self.config):
            raise DiscoError(
                f"{path} is from an unfinished training with other settings; give those to go on "
                f"with it, or remove it to start again"
            )
        self.step, self.scores, self._updates = state["step"], state["scores"], state["updates"]

    def save(self, nlp: Language, optimizer: Optimizer, step: int, scores: list[float]) -> None:
        tensors, updates = {}, {}
        for name, key, weight in _weights(nlp):
            if key in optimizer.nr_update:
                updates[name] = optimizer.nr_update[key]
                tensors[name] = weight.cpu().contiguous()
                for table in _TABLES:
                    if key in (arrays := getattr(optimizer, table) or {}):
                        tensors[f"{table} {name}"] = xp2torch(arrays[key]).cpu()
        state = {"version": VERSION, "config": self.config, "step": step, "scores": scores}
        metadata = {"state": json.dumps({**state, "updates": updates})}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole([safetensors.torch.save(tensors, metadata)], self.path)

    def restore(self, nlp: Language, optimizer: Optimizer) -> None:
        tensors = safetensors.torch.load(self.path.read_bytes())
        for name, key, weight in _weights(nlp):
            if name not in self._updates:
                continue
            if weight.shape != tensors[name].shape:
                raise DiscoError(f"{self.path} is from other data; remove it to start again")
            weight.copy_(tensors[name])
            optimizer.nr_update[key] = self._updates[name]
            for table in _TABLES:
                if (stored := tensors.get(f"{table} {name}")) is not None:
                    array: Any = stored.numpy().copy()
                    getattr(optimizer, table)[key] = get_current_ops().asarray(array)


def _weights(nlp: Language) -> Iterator[tuple[str, tuple[int, str], Tensor]]:
    """Each weight's lasting name, its key in the optimizer, and a view of it."""
    for component, pipe in nlp.pipeline:
        model: Any = getattr(pipe, "model", None)
        for number, node in enumerate(model.walk() if isinstance(model, Model) else ()):
            place = f"{component}.{number}"
            for name in filter(node.has_param, node.param_names):
                yield f"{place}.{name}", (node.id, name), xp2torch(node.get_param(name))
            for index, shim in enumerate(node.shims):
                if isinstance(shim, PyTorchShim):
                    for name, weight in shim._model.named_parameters():
                        yield f"{place}.{index}.{name}", (shim.id, name), weight.data
