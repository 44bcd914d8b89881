/* tfhex-bench: latency and throughput through the public API, with every result decrypted and checked. */
#ifndef BENCH_H
#define BENCH_H

#include <stdbool.h>
#include <stdio.h>
#include <tfhex.h>

enum { MAX_BATCHES = 64, EXIT_WRONG = 1, EXIT_USAGE = 2, EXIT_ERROR = 3 };

typedef enum operation { LOOKUP, BOOTSTRAP, KEYSWITCH, OPERATION_COUNT } operation;

extern const char *const operation_names[OPERATION_COUNT];

typedef struct options {
    const char *device, *engine, *kernels, *params, *json;
    size_t threads, runs; /* 0 where not given */
    double seconds;       /* for each series of runs, if `runs` is 0 */
    operation op;
    size_t batches[MAX_BATCHES], batch_count;
} options;

/* Exits on --help and on bad arguments. */
options options_read(int argc, char **argv);

typedef struct setup {
    operation op;
    size_t runs;
    double seconds;
    tfhex_secret *secret;
    tfhex_context *context;
    tfhex_stream *stream;
    double keygen_seconds;
} setup;

typedef struct result {
    size_t batch, runs, checked, wrong;
    double median_ms, with_transfers_ms, pipelined_ms;
    double variance, model_variance; /* of the results' noise */
    size_t peak_bytes;
} result;

/* Exits with the library's message unless `status` is TFHEX_OK. */
void must(tfhex_status status);

double seconds_now(void);

result measure(const setup *bench, size_t batch);

void print_heading(const setup *bench);
void print_result(result row);
void write_json(FILE *file, const setup *bench, const result *rows, size_t count);

#endif
