"""The steps of a bidirectional LSTM on a CPU.

Four sentences share each pass over the weights. All take the same path through the code, so a
sentence's result doesn't depend on its batch, to the last bit.
"""

import numpy

from ...compiling import vectorized
from ...decoding.analysis import Floats, Integers

_F = numpy.float32


def run_lstms(gates: Floats, weights: Floats, lengths: Integers) -> Floats:
    """From what the input adds to the gates, in torch's order, and the weights of the state.

    (batch, n, 2, 4 * width), (2, width, 4 * width), (batch) -> (batch, n, 2, width)
    """
    if missing := -weights.shape[1] % 4:
        weights = numpy.pad(weights, ((0, 0), (0, missing), (0, 0)))
    states = numpy.zeros((*gates.shape[:3], gates.shape[3] // 4), numpy.float32)
    _run(gates, weights, lengths, states)
    return states


@vectorized
def _run(gates: Floats, weights: Floats, lengths: Integers, states: Floats) -> None:
    width = states.shape[3]
    for direction in range(2):
        for first in range(0, len(lengths), 4):
            count = min(4, len(lengths) - first)
            sums = numpy.zeros((4, 4 * width), numpy.float32)
            hidden = numpy.zeros((4, weights.shape[1]), numpy.float32)
            cells = numpy.zeros((4, width), numpy.float32)
            for step in range(lengths[first : first + count].max()):
                for row in range(count):
                    word = max(0, lengths[first + row] - 1 - step) if direction else step
                    _copy(gates[first + row, word, direction], sums[row])
                if step:
                    _add_products(hidden, weights[direction], sums[0], sums[1], sums[2], sums[3])
                for row in range(count):
                    if step < lengths[first + row]:
                        word = lengths[first + row] - 1 - step if direction else step
                        _step(sums[row], cells[row], hidden[row])
                        _copy(hidden[row], states[first + row, word, direction])


@vectorized
def _copy(source: Floats, target: Floats) -> None:
    for column in range(len(target)):
        target[column] = source[column]


@vectorized
def _add_products(
    hidden: Floats, weights: Floats, a: Floats, b: Floats, c: Floats, d: Floats
) -> None:
    for row in range(0, len(weights), 4):
        a0, a1, a2, a3 = hidden[0, row], hidden[0, row + 1], hidden[0, row + 2], hidden[0, row + 3]
        b0, b1, b2, b3 = hidden[1, row], hidden[1, row + 1], hidden[1, row + 2], hidden[1, row + 3]
        c0, c1, c2, c3 = hidden[2, row], hidden[2, row + 1], hidden[2, row + 2], hidden[2, row + 3]
        d0, d1, d2, d3 = hidden[3, row], hidden[3, row + 1], hidden[3, row + 2], hidden[3, row + 3]
        first, second, third, fourth = (
            weights[row],
            weights[row + 1],
            weights[row + 2],
            weights[row + 3],
        )
        for column in range(len(a)):
            w0, w1, w2, w3 = first[column], second[column], third[column], fourth[column]
            a[column] = a[column] + a0 * w0 + a1 * w1 + a2 * w2 + a3 * w3
            b[column] = b[column] + b0 * w0 + b1 * w1 + b2 * w2 + b3 * w3
            c[column] = c[column] + c0 * w0 + c1 * w1 + c2 * w2 + c3 * w3
            d[column] = d[column] + d0 * w0 + d1 * w1 + d2 * w2 + d3 * w3


@vectorized
def _step(sums: Floats, cell: Floats, hidden: Floats) -> None:
    width = len(cell)
    enters, stays, news, leaves = sums, sums[width:], sums[2 * width :], sums[3 * width :]
    for column in range(width):
        kept = _sigmoid(stays[column]) * cell[column]
        cell[column] = kept + _sigmoid(enters[column]) * _tanh(news[column])
    for column in range(width):
        hidden[column] = _sigmoid(leaves[column]) * _tanh(cell[column])


@vectorized
def _sigmoid(value: numpy.float32) -> numpy.float32:
    return _F(0.5) + _F(0.5) * _tanh(_F(0.5) * value)


@vectorized
def _tanh(value: numpy.float32) -> numpy.float32:
    """Lambert's continued fraction, to within 1e-4."""
    value = min(max(value, _F(-4.97)), _F(4.97))
    square = value * value
    above = ((square + _F(378)) * square + _F(17325)) * square + _F(135135)
    below = ((_F(28) * square + _F(3150)) * square + _F(62370)) * square + _F(135135)
    return value * above / below
