"""Linear layers and LSTMs: in int8 by the C kernels, or in float32 by numpy."""

from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from ..decoding.analysis import Floats, Integers
from . import backend

WEIGHT_LIMIT = 63
"""The largest quantized weight. Without VNNI, pairs of products have to fit in 16 bits."""
_FLAT, _FLAT_LIMIT = 0.42, 32
"""A row whose mean weight is so near its largest, as a rare class's is, needs fewer levels. With
all of them it would be full of outliers, which `c/matrix.c` adds one by one."""
_SAMPLE = 200


def has_int8() -> bool:
    """Whether the kernels are compiled, and this CPU has instructions for products in int8."""
    return any(name != "plain" for name in backend.INSTRUCTION_SETS)


def quantize_rows(rows: Floats, limit: int | Floats) -> tuple[NDArray[numpy.int8], Floats]:
    """Integers from `-limit` to `limit`, and the scale by which to multiply each row of them."""
    scales = (abs(rows).max(axis=1) / limit).clip(1e-30)
    return numpy.rint(rows / scales[:, None]).astype(numpy.int8, order="C"), scales


class Matrix(NamedTuple):
    weight: Any
    """The kernels' `Int8Layer`, or floats of shape (inputs, outputs)."""
    bias: Floats

    @staticmethod
    def of(weight: Floats, bias: Floats, int8: bool = True) -> "Matrix":
        """(outputs, inputs), (outputs). With no compiled kernels it is always in float32."""
        weight, bias = numpy.asarray(weight, numpy.float32), bias.astype(numpy.float32)
        if int8 and backend.INSTRUCTION_SETS:
            is_flat = abs(weight).mean(axis=1) > _FLAT * abs(weight).max(axis=1)
            limits = numpy.where(is_flat, _FLAT_LIMIT, WEIGHT_LIMIT).astype(numpy.float32)
            return Matrix(backend.Int8Layer(*quantize_rows(weight, limits), bias), bias)
        return Matrix(weight.T.copy(), bias)


def linear(rows: Floats, matrix: Matrix) -> Floats:
    """(n, inputs) -> (n, outputs)"""
    if isinstance(matrix.weight, numpy.ndarray):
        return rows @ matrix.weight + matrix.bias
    return backend.linear(numpy.ascontiguousarray(rows), matrix.weight)


class Distinct(NamedTuple):
    """Rows without their repeats, so that each goes through a matrix once. Words repeat often."""

    rows: Floats
    places: Integers | None
    """Where each of the original rows is. With `None`, `rows` are the original ones."""

    @staticmethod
    def of(rows: Floats) -> "Distinct":
        rows = numpy.ascontiguousarray(rows)
        if len(rows) < _SAMPLE or len(set(rows[:_SAMPLE, 0].tolist())) > 0.8 * _SAMPLE:
            return Distinct(rows, None)
        # Sorting whole rows is slow, so two entries stand for each, and the result is checked.
        keys = rows[:, 0] + rows[:, -1].astype(float) * numpy.pi
        _, firsts, places = numpy.unique(keys, return_index=True, return_inverse=True)
        found = Distinct(rows[firsts], places)
        return found if numpy.array_equal(found.all_rows(), rows) else Distinct(rows, None)

    def all_rows(self) -> Floats:
        return self.rows if self.places is None else self.rows[self.places]


def add_lstm(
    inputs: Distinct,
    starts: Integers,
    of_inputs: Matrix,
    of_states: Matrix,
    is_leftward: bool,
    outputs: Floats,
) -> None:
    """Add one direction's states to its half of each row of the outputs. Gates are as in torch.

    `starts` are the sentences' first rows, and the end of the last. Only `of_inputs` adds its bias.
    """
    vectors, places = inputs
    if not isinstance(of_inputs.weight, numpy.ndarray):
        vectors = vectors if places is None else linear(vectors, of_inputs)
        layers = of_inputs.weight, of_states.weight
        backend.add_lstm(vectors, places, starts, *layers, is_leftward, outputs)
        return
    width, lengths = len(of_states.weight), numpy.diff(starts)
    added = Distinct(linear(vectors, of_inputs), places).all_rows()
    half = outputs[:, width:] if is_leftward else outputs[:, :width]
    states, cells = numpy.zeros((2, len(lengths), width), numpy.float32)
    for step in range(lengths.max()):
        live = (lengths > step).nonzero()[0]
        words = starts[live + 1] - 1 - step if is_leftward else starts[live] + step
        gates = (added[words] + states[live] @ of_states.weight).reshape(-1, 4, width)
        enters, stays, _, leaves = (0.5 + 0.5 * numpy.tanh(0.5 * gates)).swapaxes(0, 1)
        cells[live] = stays * cells[live] + enters * numpy.tanh(gates[:, 2])
        states[live] = leaves * numpy.tanh(cells[live])
        half[words] += states[live]


def gelu(rows: Floats) -> Floats:
    """In place, and to within 1e-3."""
    backend.gelu(rows)
    return rows
