/* What is timed: a function from encrypted inputs to outputs, with the value that each row of those must hold. */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

#include "bench.h"

typedef struct expected {
    size_t rows; /* of one instance */
    uint64_t *values;
} expected;

typedef struct work {
    const setup *bench;
    size_t inputs, outputs;
    tfhex_ciphertext **encrypted; /* for each input */
    expected *expected;           /* for each output */

    /* Queues the work. `out` may be `in`. */
    void (*operate)(const struct work *job, tfhex_batch *const *out, tfhex_batch *const *in);

    /* What that needs, or null. */
    tfhex_table *table;
    tfhex_program *program;
    tfhex_batch **spares;
} work;

/* The first is for a lookup and its stages, and the second for integers and circuits. */
work work_on_rows(const setup *bench, size_t batch);
work work_on_values(const setup *bench, size_t batch);

/* Its arrays are zeroed. */
work work_new(const setup *bench, size_t inputs, size_t outputs);
void work_free(const work *job);

/* Empty batches, with null after the last. */
tfhex_batch **batches_new(const setup *bench, size_t count);
void batches_free(tfhex_batch **batches);

#endif
