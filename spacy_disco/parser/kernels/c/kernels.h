/* What native.pyx calls. loops.h has the code, which is compiled once for each instruction set. */

#ifndef KERNELS_H
#define KERNELS_H

#include <stddef.h>
#include <stdint.h>

typedef ptrdiff_t Size;

enum {
    COLUMNS = 32, /* The outputs of one tile. */
    STEP = 4,     /* The inputs that one instruction multiplies, for each output. */
    RUN = 16,     /* The inputs of four such steps. */
    ZERO = 128,   /* Inputs are unsigned bytes, and this one stands for 0. */
};

typedef struct {
    int32_t output, input, weight;
} Outlier;

/* A linear layer with weights from -63 to 63. Padding is filled with zeros. */
typedef struct {
    Size outputs, inputs, tiles, runs, outlier_count;
    int8_t *weights;      /* (tiles, runs, RUN / STEP, COLUMNS, STEP) */
    int32_t *offsets;     /* What cancels ZERO in each output's sum. (tiles, COLUMNS) */
    int16_t *run_offsets; /* The same for each half of a run. (tiles, runs, COLUMNS, 2) */
    Outlier *outliers;    /* The few weights that are kept out of the tiles: see matrix.c. */
    const float *scales, *bias;
    void *memory;
} Matrix;

/* Functions that return an int give -1 if memory ran out. */
int pack(Matrix *matrix, const int8_t *weights, Size outputs, Size inputs);
void release(Matrix *matrix);

typedef struct {
    int (*linear)(const Matrix *, const float *rows, const uint8_t *bytes, Size count, float *);
    int (*add_lstm)(const Matrix *of_inputs, const Matrix *of_states, const float *vectors,
                    const int64_t *places, const int64_t *starts, Size sentences, int is_leftward,
                    float *outputs);
    float (*quantize_rotated)(float *row, Size width, Size spread, int limit, int zero, uint8_t *);
    void (*gelu)(float *row, Size width);
    void (*normalize)(float *row, Size width, const float *gain, const float *bias);
    void (*add)(float *target, const float *source, Size width, float factor);
    float (*dot)(const float *left, const float *right, Size width);
    double (*log_total)(const float *row, Size width);
} Kernels;

/* Those for another architecture than the build's hold null pointers. */
extern const Kernels plain_kernels, avx2_kernels, vnni_kernels, dotprod_kernels;

#if defined(__GNUC__) || defined(__clang__)
#define USING(instructions) __attribute__((target(instructions)))
#define INLINE static inline __attribute__((always_inline)) TARGET
#else /* MSVC allows any instruction in any function. */
#define USING(instructions)
#define INLINE static __forceinline
#endif

#endif
