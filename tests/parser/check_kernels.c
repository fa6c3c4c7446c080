/* Checks the kernels named by CHECKED, where Python can't run them: under an emulator. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernels.h"

enum { WORDS = 23, INPUTS = 75, WIDTH = 19, OUTPUTS = 4 * WIDTH };

static int8_t weights[OUTPUTS * INPUTS];
static float rows[WORDS * INPUTS], scales[OUTPUTS], bias[OUTPUTS], products[WORDS * OUTPUTS];
static float found[WORDS * 2 * WIDTH], wanted[WORDS * 2 * WIDTH];

int main(void) {
    Matrix of_inputs, of_states;
    int wrong_products = 0, wrong_states = 0;
    for (int at = 0; at < OUTPUTS * INPUTS; at++) weights[at] = rand() % 127 - 63;
    /* Each row has a 127, so it is its own quantized form. */
    for (int at = 0; at < WORDS * INPUTS; at++) rows[at] = at % INPUTS ? rand() % 255 - 127 : 127;
    for (int at = 0; at < OUTPUTS; at++) scales[at] = 1.0f / 16384;
    if (pack(&of_inputs, weights, OUTPUTS, INPUTS) || pack(&of_states, weights, OUTPUTS, WIDTH))
        return 1;
    of_inputs.scales = of_states.scales = scales;
    of_inputs.bias = of_states.bias = bias;

    CHECKED.linear(&of_inputs, rows, NULL, WORDS, products);
    for (int at = 0; at < WORDS * OUTPUTS; at++) {
        int sum = 0;
        for (int input = 0; input < INPUTS; input++)
            sum += rows[at / OUTPUTS * INPUTS + input] * weights[at % OUTPUTS * INPUTS + input];
        wrong_products += products[at] * 16384 != sum;
    }

    const int64_t starts[] = {0, 1, 4, 9, 11, 17, WORDS};
    for (int is_leftward = 0; is_leftward < 2; is_leftward++) {
        CHECKED.add_lstm(&of_inputs, &of_states, rows, NULL, starts, 6, is_leftward, found);
        plain_kernels.add_lstm(&of_inputs, &of_states, rows, NULL, starts, 6, is_leftward, wanted);
    }
    for (int at = 0; at < WORDS * 2 * WIDTH; at++)
        wrong_states += !wanted[at] || !(fabsf(found[at] - wanted[at]) < 1e-4f);
    printf("%d products and %d states are wrong\n", wrong_products, wrong_states);
    return 0;
}
