/*
 * Truth tables of up to six variables, each in one word. Bit x is the function's value where variable i is bit i of x.
 * All 64 bits are filled in, so a function of fewer variables repeats, and bitwise operators act on functions.
 */
#ifndef TFX_CIRCUIT_TRUTH_H
#define TFX_CIRCUIT_TRUTH_H

#include "tfhex/circuit.h"

#include <stdbool.h>

enum { TFX_VARIABLES = TFHEX_CIRCUIT_MAX_TABLE_INPUTS };

typedef uint64_t tfx_truth;

static inline tfx_truth truth_constant(bool value) { return value ? UINT64_MAX : 0; }

/* The function that is variable i. */
static inline tfx_truth truth_variable(unsigned i) {
    static const tfx_truth variables[TFX_VARIABLES] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                                       0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
    return variables[i];
}

/* The cofactor: what remains of f once variable i has that value. */
static inline tfx_truth truth_given(tfx_truth f, unsigned i, bool value) {
    const tfx_truth half = (value ? f >> (1U << i) : f) & ~truth_variable(i);
    return half | half << (1U << i);
}

/* Whether variable i can change the value of f. */
static inline bool truth_depends(tfx_truth f, unsigned i) { return truth_given(f, i, 0) != truth_given(f, i, 1); }

/* Exchanges variables i and j, where i <= j. */
static inline tfx_truth truth_swap(tfx_truth f, unsigned i, unsigned j) {
    const unsigned distance = (1U << j) - (1U << i);
    const tfx_truth differing = (f ^ f >> distance) & truth_variable(i) & ~truth_variable(j);
    return f ^ differing ^ differing << distance;
}

#endif
