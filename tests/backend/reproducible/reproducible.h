/*
 * The suite `reproducible`. An operation has a few fixed instances, whose operands differ in their words and bounds.
 * Each is computed alone, and must then give the same words and bounds wherever it lies in any batch.
 */
#ifndef TESTS_REPRODUCIBLE_H
#define TESTS_REPRODUCIBLE_H

#include "support.h"

enum { INSTANCES = 7, MOST_OPERANDS = 3 };

typedef struct operation {
    const char *name;
    bool costly; /* an instance takes many lookups */
    /* Makes a batch for each operand, with all the fixed instances in order. Any further ones stay null. */
    void (*make)(tfhex_batch **operands);
    /* Computes on `width` instances, of which number i is the fixed instance `which[i]`. */
    tfhex_status (*run)(tfhex_stream *stream, tfhex_batch *out, tfhex_batch **operands, const size_t *which,
                        size_t width);
    /* Fails the test unless `out` holds the right value for that instance. It is null if the operands hold none. */
    void (*check)(const tfhex_batch *out, size_t instance);
} operation;

/* The list ends with one that has no name. */
extern const operation operations[];

#endif
