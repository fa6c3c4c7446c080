"""The C kernels, for arrays. Sizes and indices are checked here, and the GIL is released.

`uncompiled.py` describes the functions that it has too.
"""

from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.string cimport memcpy

import numpy
from numpy._core._multiarray_umath import __cpu_features__

ctypedef Py_ssize_t Size

cdef extern from "c/kernels.h" nogil:
    ctypedef struct Matrix:
        Size outputs, inputs
        const float *scales
        const float *bias

    int pack(Matrix *, const int8_t *, Size, Size)
    void release(Matrix *)

    ctypedef struct Kernels:
        int linear(Matrix *, const float *, const uint8_t *, Size, float *) nogil
        int add_lstm(
            Matrix *, Matrix *, const float *, const int64_t *, const int64_t *, Size, int, float *
        ) nogil
        float quantize_rotated(float *, Size, Size, int, int, uint8_t *) nogil
        void gelu(float *, Size) nogil
        void normalize(float *, Size, const float *, const float *) nogil
        void add(float *, const float *, Size, float) nogil
        float dot(const float *, const float *, Size) nogil
        double log_total(const float *, Size) nogil

    const Kernels plain_kernels, avx2_kernels, vnni_kernels, dotprod_kernels

cdef const Kernels *kernels = &plain_kernels
cdef const Kernels *built[4]
built[:] = [&plain_kernels, &avx2_kernels, &vnni_kernels, &dotprod_kernels]
_NEEDS = {
    "plain": [],
    "avx2": ["AVX2", "FMA3"],
    "vnni": ["AVX512_SKX", "AVX512VNNI"],
    "dotprod": ["ASIMDDP"],
}

INSTRUCTION_SETS = [
    name
    for number, (name, features) in enumerate(_NEEDS.items())
    if built[number].linear != NULL and all(map(__cpu_features__.get, features))
]
"""Those that this processor has. The last is the fastest, and is in use."""


def use(name):
    """For tests and benchmarks: switch to another of the `INSTRUCTION_SETS`."""
    global kernels
    check(name in INSTRUCTION_SETS)
    kernels = built[<int>list(_NEEDS).index(name)]


use(INSTRUCTION_SETS[len(INSTRUCTION_SETS) - 1])


cdef int check(bint fits) except -1 nogil:
    if not fits:
        raise ValueError("a kernel's arguments don't fit together")
    return 0


cdef int check_memory(int status) except -1 nogil:
    if status:
        raise MemoryError
    return 0


cdef Size width_of(const float[:, :] rows) except -1:
    """The rows may be cut from wider ones, but each must be in one piece."""
    check(rows.shape[1] == 1 or rows.shape[0] == 0 or rows.strides[1] == sizeof(float))
    check(rows.shape[1] > 0)
    return rows.shape[1]


cdef class Int8Layer:
    """Weights from -63 to 63 of shape (outputs, inputs), and each output's scale and bias."""

    cdef Matrix matrix
    cdef tuple arrays

    def __cinit__(self, weights, scales, bias):
        cdef const int8_t[:, ::1] integers = weights
        cdef const float[::1] own_scales = scales, own_bias = bias
        check(len(weights) == len(scales) == len(bias))
        check(-63 <= weights.min() and weights.max() <= 63)
        check_memory(pack(&self.matrix, &integers[0, 0], integers.shape[0], integers.shape[1]))
        self.matrix.scales, self.matrix.bias = &own_scales[0], &own_bias[0]
        self.arrays = weights, scales, bias

    def __dealloc__(self):
        release(&self.matrix)

    def __reduce__(self):
        return Int8Layer, self.arrays


def linear(const float[:, ::1] rows, Int8Layer layer not None):
    check(rows.shape[1] == layer.matrix.inputs)
    result = numpy.empty((len(rows), layer.matrix.outputs), numpy.float32)
    cdef float[:, ::1] outputs = result
    if len(rows):
        with nogil:
            check_memory(kernels.linear(&layer.matrix, &rows[0, 0], NULL, len(rows), &outputs[0, 0]))
    return result


def linear_of_bytes(const uint8_t[:, ::1] rows, Int8Layer layer not None):
    """For rows that are quantized already. The byte 128 stands for 0."""
    check(rows.shape[1] == layer.matrix.inputs)
    result = numpy.empty((len(rows), layer.matrix.outputs), numpy.float32)
    cdef float[:, ::1] outputs = result
    if len(rows):
        with nogil:
            check_memory(kernels.linear(&layer.matrix, NULL, &rows[0, 0], len(rows), &outputs[0, 0]))
    return result


def add_lstm(
    const float[:, ::1] vectors, const int64_t[::1] places, const int64_t[::1] starts,
    Int8Layer of_inputs not None, Int8Layer of_states not None, bint is_leftward,
    float[:, ::1] outputs,
):
    """With `places`, a word's place is its row of `vectors`, which have passed `of_inputs`."""
    cdef Size at, width = of_states.matrix.inputs
    cdef const int64_t *own_places = NULL
    check(of_inputs.matrix.outputs == of_states.matrix.outputs == 4 * width)
    check(outputs.shape[1] == 2 * width)
    if places is None:
        check(vectors.shape[1] == of_inputs.matrix.inputs and len(vectors) == len(outputs))
    else:
        check(vectors.shape[1] == 4 * width and len(places) == len(outputs))
        for at in range(len(places)):
            check(0 <= places[at] < len(vectors))
            own_places = &places[0]
    for at in range(len(starts) - 1):
        check(0 <= starts[at] <= starts[at + 1] <= len(outputs))
    if len(outputs) and len(starts):
        with nogil:
            check_memory(kernels.add_lstm(
                &of_inputs.matrix, &of_states.matrix, &vectors[0, 0], own_places, &starts[0],
                len(starts) - 1, is_leftward, &outputs[0, 0],
            ))


def quantize_rotated(const float[:, :] rows, Size spread, int limit, int zero):
    """Each row as bytes within `limit` of `zero`, modulo 256, and each row's scale.

    First a Hadamard transform mixes each entry with others, in groups of `spread`.
    """
    cdef Size row, width = width_of(rows)
    check(spread > 0 and spread & (spread - 1) == 0 and width % spread == 0)
    result = numpy.empty((len(rows), width), numpy.uint8), numpy.empty(len(rows), numpy.float32)
    cdef uint8_t[:, ::1] integers = result[0]
    cdef float[::1] scales = result[1], rotated = numpy.empty(width, numpy.float32)
    with nogil:
        for row in range(len(rows)):
            memcpy(&rotated[0], &rows[row, 0], width * sizeof(float))
            scales[row] = kernels.quantize_rotated(
                &rotated[0], width, spread, limit, zero, &integers[row, 0]
            )
    return result


def gelu(float[:, :] rows):
    cdef Size row, width = width_of(rows)
    with nogil:
        for row in range(len(rows)):
            kernels.gelu(&rows[row, 0], width)


def normalize(float[:, :] rows, const float[::1] gain, const float[::1] bias):
    cdef Size row, width = width_of(rows)
    check(len(gain) == len(bias) == width)
    with nogil:
        for row in range(len(rows)):
            kernels.normalize(&rows[row, 0], width, &gain[0], &bias[0])


def add_rows(
    float[:, :] target, const int64_t[:] places, const float[:, :] source, const int64_t[:] rows,
    const float[:] factors=None,
):
    cdef Size at, width = width_of(target)
    cdef bint has_factors = factors is not None
    check(width_of(source) == width and len(places) == len(rows))
    check(not has_factors or len(factors) == len(rows))
    with nogil:
        for at in range(len(rows)):
            check(0 <= places[at] < len(target) and 0 <= rows[at] < len(source))
            kernels.add(
                &target[places[at], 0], &source[rows[at], 0], width,
                factors[at] if has_factors else 1,
            )


def dot_ranges(
    const float[:, :] queries, const float[:, :] keys, const int64_t[:] firsts,
    const int64_t[:] ends, const float[:] distance_bias,
):
    cdef Size query, key, count = 0, width = width_of(queries), reach = len(distance_bias) // 2
    check(width_of(keys) == width and len(distance_bias) % 2 == 1)
    check(len(firsts) == len(ends) == len(queries))
    for query in range(len(queries)):
        check(0 <= firsts[query] <= ends[query] <= len(keys))
        count += ends[query] - firsts[query]
    result = numpy.empty(count, numpy.float32)
    cdef float[::1] scores = result
    with nogil:
        count = 0
        for query in range(len(queries)):
            for key in range(firsts[query], ends[query]):
                scores[count] = distance_bias[min(max(key - query, -reach), reach) + reach]
                scores[count] += kernels.dot(&queries[query, 0], &keys[key, 0], width)
                count += 1
    return result


def log_totals(const float[:, :] rows):
    cdef Size row, width = width_of(rows)
    result = numpy.empty(len(rows))
    cdef double[::1] totals = result
    with nogil:
        for row in range(len(rows)):
            totals[row] = kernels.log_total(&rows[row, 0], width)
    return result
