"""A fast parser above its table of words, in numpy and the compiled kernels, with no padding.

At these sizes torch takes longer to start an operation than to run it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy

from .decoding.analysis import Floats, Labels
from .kernels import sums
from .kernels.products import Distinct, has_int8, linear
from .kernels.ragged import starts_of
from .numpy_layers import BiLSTM, States, Weights
from .settings import Settings
from .tasks import learned_tasks


class NumpyNetwork:
    """It has `Network`'s layers, and doesn't follow later changes to their weights."""

    def __init__(self, arrays: Mapping[str, Any], labels: Labels, settings: Settings) -> None:
        weights = Weights(arrays, int8=settings.precision in ("auto", "int8") and has_int8())
        context = weights.of("context")
        self.projection, self.norm = context.linear("projection"), context.norm("norm")
        self.lstms = [BiLSTM(context.of(f"layers.{number}")) for number in range(settings.depth)]
        self.tasks = learned_tasks(settings, labels)
        self.layers: dict[str, Callable[..., Any]] = {"context": lambda states: states.rows}
        for task in self.tasks:
            self.layers |= task.numpy_layers(weights)

    def scores(self, vectors: Sequence[Floats]) -> Callable[..., Any]:
        """What `Batch.ask` takes. `vectors`: (words, input_width) for each sentence"""
        lengths = numpy.array(list(map(len, vectors)))
        starts = starts_of(lengths)
        rows, places = Distinct.of(numpy.concatenate(vectors))
        words = Distinct(sums.normalized(linear(rows, self.projection), *self.norm), places)
        for lstm in self.lstms:
            words = Distinct(lstm.added_to(words, starts), None)
        states = States(words.all_rows(), lengths, starts)
        return lambda name, *arguments: self.layers[name](states, *arguments)
