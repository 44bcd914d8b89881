/* tfhex-bench: latency, throughput and noise through the public API, with every result decrypted and checked. */
#ifndef BENCH_H
#define BENCH_H

#include <stdbool.h>
#include <stdio.h>
#include <tfhex.h>

enum { MAX_BATCHES = 64, EXIT_WRONG = 1, EXIT_USAGE = 2, EXIT_ERROR = 3 };

/* What can be timed. The first three work on rows, and all others but the last on integers. */
typedef enum operation {
    LOOKUP,
    BOOTSTRAP,
    KEYSWITCH,
    ADD,
    LESS,
    SELECT,
    MULTIPLY,
    DIVIDE,
    DIVIDE_CLEAR,
    TRANSFER,
    LEDGER,
    CIRCUIT,
    OPERATION_COUNT
} operation;

static inline bool is_on_rows(operation op) { return op <= KEYSWITCH; }

static inline bool is_on_integers(operation op) { return op >= ADD && op <= LEDGER; }

static inline bool is_ledger(operation op) { return op == TRANSFER || op == LEDGER; }

/* What DIVIDE_CLEAR divides by, and the bits that this takes. */
enum { CLEAR_DIVISOR = 1001, CLEAR_DIVISOR_BITS = 10 };

/* Each operation's name on the command line and in JSON. */
extern const char *const operation_names[OPERATION_COUNT];

/* The command line, with defaults filled in. */
typedef struct options {
    const char *device, *engine, *kernels, *params, *json;
    const char *carries, *netlist; /* the second is null unless `op` is CIRCUIT */
    tfhex_type type;               /* of integers */
    size_t threads, runs;          /* 0 where not given */
    double seconds;                /* for each series of runs, if `runs` is 0 */
    operation op;
    bool noise, reproducible;
    size_t keys, samples, bootstraps; /* for `noise`; 0 where not given */
    size_t batches[MAX_BATCHES], batch_count;
} options;

/* Reads the command line. It exits on --help and on bad arguments. */
options options_read(int argc, char **argv);

/* What all batch sizes share: the options that matter to them, and a key that is ready on a device. */
typedef struct setup {
    operation op;
    const char *kernels, *carries, *netlist;
    bool reproducible;
    tfhex_type type;
    tfhex_circuit *circuit;
    size_t runs;
    double seconds;
    tfhex_secret *secret;
    tfhex_context *context;
    tfhex_stream *stream;
    double keygen_seconds;
} setup;

/* What was measured at one batch size. */
typedef struct result {
    size_t batch, runs, checked, wrong; /* `checked` and `wrong` count instances */
    size_t bootstraps, levels;          /* the bootstraps of one instance, and the levels of the batch */
    double median_ms, with_transfers_ms, pipelined_ms;
    double variance, model_variance; /* of the results' noise */
    size_t peak_bytes;
    double fftw_ms; /* 0 on a GPU, and without FFTW */
} result;

/* Exits with the library's message unless `status` is TFHEX_OK. */
void must(tfhex_status status);

/* The time on a monotonic clock. */
double seconds_now(void);

/* Returns the median of the values, which it sorts. */
double median(double *values, size_t count);

/* The time that FFTW takes for the transforms of one 4bit bootstrap, or 0 in a build without it. */
double baseline_ms(void);

/* Memory for free(). Exits if there is none. */
void *zeroed(size_t count, size_t size);

/* A permutation that fixes no value, so that every wrong lookup shows. */
static inline uint64_t permuted(uint64_t value, uint64_t space) { return (5 * value + 3) % space; }

/* The table of `permuted`, for the caller to free. */
tfhex_table *permutation_table(const tfhex_context *context);

/* Whether noise is past the point where decryption rounds to a neighbour, which is `delta` away. */
static inline bool is_wrong(uint64_t noise, uint64_t delta) { return noise + delta / 2 >= delta; }

/* Times the operation on `batch` instances, and checks every result. */
result measure(const setup *bench, size_t batch);

/* The name of the parameter set. */
const char *set_name(const setup *bench);

/* These print the parts of the table to stdout: the device, the device and the column titles, and one line. */
void print_device(const setup *bench);
void print_heading(const setup *bench);
void print_result(result row);

/* Writes `"name": "text", `. Callers of the three writers check the file for errors once, at the end. */
void write_member(FILE *file, const char *name, const char *text);

/* Writes the device and the engine, and leaves the array of results open. */
void begin_json(FILE *file, const setup *bench);

/* Writes a whole file of timings. */
void write_json(FILE *file, const setup *bench, const result *rows, size_t count);

#endif
