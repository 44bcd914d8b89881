/* What is timed: a function from encrypted inputs to outputs, with the value that each row of those must hold. */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

#include "bench.h"

/* The values that the rows of one output must hold. */
typedef struct expected {
    size_t rows; /* of one instance */
    uint64_t *values;
} expected;

/* One operation on one batch size, ready to be run many times. */
typedef struct work {
    const setup *bench;
    size_t inputs, outputs;
    tfhex_ciphertext **encrypted; /* for each input */
    expected *expected;           /* for each output */

    /* Queues the work. `out` may be `in`. */
    void (*operate)(const struct work *job, tfhex_batch *const *out, tfhex_batch *const *in);

    /* What `operate` needs; each is null if it does not. */
    tfhex_table *table;
    tfhex_graph *graph;
    tfhex_program *program;
} work;

/* Sets up `batch` lookups, or one stage of them. */
work work_on_rows(const setup *bench, size_t batch);

/* Sets up `batch` instances of an operation on integers, or of a circuit. */
work work_on_values(const setup *bench, size_t batch);

/* Allocates a work's arrays, zeroed. work_free frees them and all that they hold. */
work work_new(const setup *bench, size_t inputs, size_t outputs);
void work_free(const work *job);

/* Makes `count` empty batches, with null after the last, for batches_free. */
tfhex_batch **batches_new(const setup *bench, size_t count);
void batches_free(tfhex_batch **batches);

#endif
