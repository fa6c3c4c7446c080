"""The parser above its encoder, in PyTorch: a context, and the layers of each task."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from .decoding.analysis import Integers, Labels, Sentence
from .encoders.precision import autocast, choose_dtype
from .layers.common import Context
from .layers.tensors import lengths_of, to_tensor
from .settings import Settings
from .tasks import learned_tasks

Targets = dict[str, tuple[Integers, Any]]
"""For each task, the sentences of a batch that have answers for it, and their targets."""


class Network(nn.ModuleDict):
    def __init__(self, input_width: int, labels: Labels, settings: Settings) -> None:
        super().__init__()
        self.settings, self.tasks = settings, learned_tasks(settings, labels)
        self["context"] = Context(input_width, settings.width, settings.depth, settings.dropout)
        layers = {task: task.layers() for task in self.tasks}
        for own in layers.values():
            self.update(own)
        self.learners = [task for task in self.tasks if layers[task]]

    def scores(self, vectors: Tensor, lengths: Tensor) -> Callable[..., Any]:
        """What `Batch.ask` takes. `vectors`: (batch, n, input_width)"""
        states = self["context"](vectors, lengths)
        layers: Any = self
        return lambda name, *arguments: layers[name].predict(states, lengths, *arguments)

    def targets(self, sentences: Sequence[Sentence]) -> Targets:
        targets = {}
        for task in self.learners:
            rows = [row for row, sentence in enumerate(sentences) if task.name in sentence.gold]
            if rows:
                own = [sentences[row] for row in rows]
                targets[task.name] = numpy.array(rows), task.targets(self, own)
        return targets

    def batch_loss(self, vectors: Tensor, sentences: Sequence[Sentence]) -> Tensor:
        lengths = numpy.array([len(sentence.words) for sentence in sentences])
        with self.mixed_precision(vectors.device):
            states = self["context"](vectors, lengths_of(sentences, vectors.device))
            return self.loss(states, lengths, self.targets(sentences))

    def loss(self, states: Tensor, lengths: Integers, targets: Targets) -> Tensor:
        """Summed over tasks and sentences. `states`, from the context: (batch, n, width)"""
        total = states[:0].sum()  # A zero that has a gradient, for a batch with no targets.
        for task in self.learners:
            if task.name in targets:
                rows, wanted = targets[task.name]
                own = states
                if len(rows) < len(states):
                    own = states[to_tensor(rows, states.device), : lengths[rows].max()]
                total = total + task.loss(self, own, to_tensor(lengths[rows], own.device), wanted)
        return total

    def mixed_precision(self, device: torch.device) -> AbstractContextManager[Any]:
        """For training a fast parser. On a GPU a network this small gains nothing from it."""
        if self.settings.precision is None or device.type != "cpu":
            return nullcontext()
        return autocast(choose_dtype(self.settings.precision, device, True), device, True)
