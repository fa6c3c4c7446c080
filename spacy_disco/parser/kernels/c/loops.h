/* Linear layers and LSTMs in 8-bit integers, for the instruction set that includes this file.
 *
 * Each row of the input has a scale of its own, and its sums are exact. So a sentence's result
 * doesn't depend on its batch, to the last bit.
 */

#include <stdlib.h>

#include "rows.h"

enum { BLOCK = 16 };

/* Up to BLOCK rows on their way through a matrix. They share each tile while it is in the cache. */
typedef struct {
    const Matrix *matrix;
    Size depth, width;
    uint8_t *inputs; /* (BLOCK, depth) */
    int32_t *sums;   /* (BLOCK, width) */
    float scales[BLOCK];
} Block;

static Block new_block(const Matrix *matrix) {
    Size depth = matrix->runs * RUN, width = matrix->tiles * COLUMNS;
    int32_t *sums = malloc(BLOCK * width * sizeof(int32_t));
    return (Block){matrix, depth, width, calloc(BLOCK, depth), sums};
}

static void free_block(Block *block) {
    free(block->inputs);
    free(block->sums);
}

INLINE void set_row(Block *block, Size row, const float *values) {
    Size width = block->matrix->inputs;
    float largest = largest_size(values, width);
    quantize(values, width, 127 / largest, ZERO, block->inputs + row * block->depth);
    block->scales[row] = largest / 127;
}

/* `count` is a constant, so that the loops over it unroll and the sums stay in registers. */
INLINE void multiply_tile(Block *block, Size tile, Size first, int count) {
    const Matrix *matrix = block->matrix;
    Size depth = block->depth, runs = matrix->runs;
    for (int column = 0; column < COLUMNS; column += VECTORS * LANES) {
        const uint8_t *inputs = block->inputs + first * depth;
        const int8_t *weights = matrix->weights + tile * depth * COLUMNS + column * STEP;
        const int16_t *offsets = matrix->run_offsets + (tile * runs * COLUMNS + column) * 2;
        Size output = tile * COLUMNS + column;
        Sums sums[ROWS][VECTORS];
        for (int row = 0; row < count; row++)
            for (int at = 0; at < VECTORS; at++)
                sums[row][at] = first_sums(matrix->offsets + output + at * LANES);
        for (Size run = 0; run < runs; run++)
            for (int row = 0; row < count; row++)
                for (int at = 0; at < VECTORS; at++)
                    sums[row][at] = add_run(sums[row][at], inputs + row * depth + run * RUN,
                                            weights + run * RUN * COLUMNS + at * LANES * STEP,
                                            offsets + (run * COLUMNS + at * LANES) * 2);
        for (int row = 0; row < count; row++)
            for (int at = 0; at < VECTORS; at++) {
                Sums found = sums[row][at];
                int32_t *place = block->sums + (first + row) * block->width + output + at * LANES;
                memcpy(place, &found, sizeof found);
            }
    }
}

static TARGET void multiply(Block *block, Size count) {
    const Matrix *matrix = block->matrix;
    for (Size tile = 0; tile < matrix->tiles; tile++) {
        Size row = 0;
        for (; row + ROWS <= count; row += ROWS) multiply_tile(block, tile, row, ROWS);
        for (; row < count; row++) multiply_tile(block, tile, row, 1);
    }
    for (Size row = 0; row < count; row++) {
        const uint8_t *inputs = block->inputs + row * block->depth;
        int32_t *sums = block->sums + row * block->width;
        for (Size number = 0; number < matrix->outlier_count; number++) {
            Outlier outlier = matrix->outliers[number];
            sums[outlier.output] += (inputs[outlier.input] - ZERO) * outlier.weight;
        }
    }
}

/* A row's products as floats, plus `added`. */
INLINE void get_row(const Block *block, Size row, const float *added, float *__restrict outputs) {
    const int32_t *sums = block->sums + row * block->width;
    const float *scales = block->matrix->scales, scale = block->scales[row];
    for (Size column = 0, width = block->matrix->outputs; column < width; column++)
        outputs[column] = added[column] + (float)sums[column] * (scale * scales[column]);
}

/* If `rows` is null, the input is `bytes`, which are quantized already and have the scale 1. */
static TARGET int linear(const Matrix *matrix, const float *rows, const uint8_t *bytes, Size count,
                         float *outputs) {
    Block block = new_block(matrix);
    int has_room = block.inputs && block.sums;
    for (Size first = 0; has_room && first < count; first += BLOCK) {
        Size size = count - first < BLOCK ? count - first : BLOCK;
        for (Size row = 0; row < size; row++) {
            Size start = (first + row) * matrix->inputs;
            block.scales[row] = 1;
            if (rows) set_row(&block, row, rows + start);
            else memcpy(block.inputs + row * block.depth, bytes + start, matrix->inputs);
        }
        multiply(&block, size);
        for (Size row = 0; row < size; row++)
            get_row(&block, row, matrix->bias, outputs + (first + row) * matrix->outputs);
    }
    free_block(&block);
    return has_room ? 0 : -1;
}

/* The gates are in torch's order: input, forget, cell and output. */
INLINE void lstm_step(const float *gates, Size width, float *__restrict cell,
                      float *__restrict state) {
    for (Size at = 0; at < width; at++) {
        float kept = sigmoid(gates[width + at]) * cell[at];
        cell[at] = sigmoid(gates[at]) * fast_tanh(gates[2 * width + at]) + kept;
    }
    for (Size at = 0; at < width; at++)
        state[at] = sigmoid(gates[3 * width + at]) * fast_tanh(cell[at]);
}

/* BLOCK sentences are read side by side. When one ends, the next takes its row.
 * If `places` are given, `vectors` have been through `of_inputs`, and each word has one of them. */
static TARGET int add_lstm(const Matrix *of_inputs, const Matrix *of_states, const float *vectors,
                           const int64_t *places, const int64_t *starts, Size sentences,
                           int is_leftward, float *outputs) {
    Size width = of_states->inputs, next = 0, count = 0;
    Block words = new_block(of_inputs), states = new_block(of_states);
    struct { Size word, remaining; float *cell; } rows[BLOCK], ended;
    float *memory = malloc((BLOCK * 2 + 8) * width * sizeof(float));
    int has_room = words.inputs && words.sums && states.inputs && states.sums && memory;
    for (Size row = 0; has_room && row < BLOCK; row++)
        rows[row].cell = memory + (8 + 2 * row) * width; /* The state follows the cell. */

    while (has_room && (count || next < sentences)) {
        for (; count < BLOCK && next < sentences; next++) {
            rows[count].word = is_leftward ? starts[next + 1] - 1 : starts[next];
            rows[count].remaining = starts[next + 1] - starts[next];
            memset(rows[count].cell, 0, 2 * width * sizeof(float));
            count += rows[count].remaining > 0;
        }
        for (Size row = 0; row < count; row++) {
            if (!places) set_row(&words, row, vectors + rows[row].word * of_inputs->inputs);
            set_row(&states, row, rows[row].cell + width);
        }
        if (!places) multiply(&words, count);
        multiply(&states, count);
        for (Size row = count - 1; row >= 0; row--) {
            float *gates = memory + 4 * width, *state = rows[row].cell + width;
            const float *added = places ? vectors + places[rows[row].word] * 4 * width : memory;
            if (!places) get_row(&words, row, of_inputs->bias, memory);
            get_row(&states, row, added, gates);
            lstm_step(gates, width, rows[row].cell, state);
            add(outputs + (2 * rows[row].word + is_leftward) * width, state, width, 1);
            rows[row].word += is_leftward ? -1 : 1;
            if (!--rows[row].remaining) {
                ended = rows[row];
                rows[row] = rows[--count];
                rows[count] = ended;
            }
        }
    }
    free_block(&words);
    free_block(&states);
    free(memory);
    return has_room ? 0 : -1;
}

const Kernels KERNELS = {linear, add_lstm, quantize_rotated, gelu, normalize, add, dot, log_total};
