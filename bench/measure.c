/* One batch size: timed runs with the data on the device, from host to host, and from host to host in a pipeline. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FEWEST_RUNS = 3, MOST_RUNS = 21, PIPELINE_LENGTH = 8 };

void must(tfhex_status status) {
    if (status == TFHEX_OK)
        return;
    (void)fprintf(stderr, "tfhex-bench: %s\n", tfhex_last_error());
    exit(status == TFHEX_ERROR_ARGUMENT || status == TFHEX_ERROR_PARAMS ? EXIT_USAGE : EXIT_ERROR);
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) {
        (void)fputs("tfhex-bench: out of memory; use a smaller batch\n", stderr);
        exit(EXIT_ERROR);
    }
    return memory;
}

tfhex_table *permutation_table(const tfhex_context *context) {
    const uint64_t space = tfhex_params_space(tfhex_context_params(context));
    uint64_t *entries = zeroed(space, sizeof *entries);
    for (uint64_t x = 0; x < space; x++)
        entries[x] = permuted(x, space);
    tfhex_table *table = NULL;
    must(tfhex_table_new(&table, context, entries, space));
    free(entries);
    return table;
}

typedef struct trial {
    const setup *bench;
    uint64_t space;
    uint64_t *expected, *phases;
    tfhex_table *table;
    tfhex_ciphertext *input;
    tfhex_batch *in, *out;
    result row;
} trial;

/* Every value of the space occurs, in no simple order. */
static void prepare(trial *t) {
    const setup *bench = t->bench;
    const size_t batch = t->row.batch;
    t->table = permutation_table(bench->context);
    for (size_t i = 0; i < batch; i++)
        t->expected[i] = (i * 7 + i / t->space) % t->space;
    tfhex_ciphertext *fresh = NULL;
    must(tfhex_lwe_encrypt(&fresh, bench->secret, t->expected, batch, t->space - 1));
    t->input = fresh;
    must(tfhex_batch_upload(bench->stream, &t->in, t->input));
    must(tfhex_batch_new(bench->stream, &t->out, TFHEX_LWE, 0));
    if (bench->op == BOOTSTRAP) {
        tfhex_ciphertext_free(t->input);
        must(tfhex_keyswitch(bench->stream, t->in, t->in));
        must(tfhex_batch_download(bench->stream, &t->input, t->in));
    }
    for (size_t i = 0; i < batch && bench->op != KEYSWITCH; i++)
        t->expected[i] = permuted(t->expected[i], t->space);
}

static void check(trial *t, const tfhex_ciphertext *output) {
    const uint64_t delta = (UINT64_C(1) << 63) / t->space;
    must(tfhex_decrypt_phases(t->phases, t->row.batch, t->bench->secret, output));
    t->row.variance = 0;
    for (size_t i = 0; i < t->row.batch; i++) {
        const uint64_t noise = t->phases[i] - t->expected[i] * delta;
        t->row.wrong += is_wrong(noise, delta);
        t->row.variance += pow((double)(int64_t)noise * 0x1p-64, 2) / (double)t->row.batch;
    }
    t->row.checked += t->row.batch;
}

static void operate(const trial *t, tfhex_batch *out, const tfhex_batch *in) {
    if (t->bench->op == KEYSWITCH)
        must(tfhex_keyswitch(t->bench->stream, out, in));
    else
        must((t->bench->op == LOOKUP ? tfhex_lookup : tfhex_bootstrap)(t->bench->stream, out, in, t->table));
}

static double run_once(trial *t, bool with_transfers) {
    tfhex_stream *stream = t->bench->stream;
    tfhex_ciphertext *output = NULL;
    must(tfhex_linear(stream, t->out, tfhex_batch_rows(t->out), NULL, 0)); /* no result of the last run stays */
    must(tfhex_stream_sync(stream));

    const double start = seconds_now();
    if (with_transfers)
        must(tfhex_batch_assign(stream, t->in, t->input));
    operate(t, t->out, t->in);
    must(with_transfers ? tfhex_batch_download(stream, &output, t->out) : tfhex_stream_sync(stream));
    const double elapsed = seconds_now() - start;

    if (!output)
        must(tfhex_batch_download(stream, &output, t->out));
    check(t, output);
    tfhex_ciphertext_free(output);
    return elapsed;
}

/*
 * The loop of docs/api.md, from the first upload to the last download, in seconds a batch. It works in place, so a
 * transfer out of turn leaves a row with the table applied twice or not at all.
 */
static double run_pipeline(trial *t, size_t length) {
    tfhex_stream *stream = t->bench->stream;
    tfhex_batch *const pair[] = {t->in, t->out};
    tfhex_ciphertext *outputs[PIPELINE_LENGTH];
    const double start = seconds_now();
    for (size_t i = 0; i <= length; i++) {
        if (i < length) {
            must(tfhex_batch_assign(stream, pair[i % 2], t->input));
            operate(t, pair[i % 2], pair[i % 2]);
        }
        if (i > 0)
            must(tfhex_batch_download(stream, &outputs[i - 1], pair[(i - 1) % 2]));
    }
    const double elapsed = seconds_now() - start;

    for (size_t i = 0; i < length; i++) {
        check(t, outputs[i]);
        tfhex_ciphertext_free(outputs[i]);
    }
    return elapsed / (double)length;
}

static double resident(trial *t) { return run_once(t, false); }

static double one_shot(trial *t) { return run_once(t, true); }

static double pipelined(trial *t) { return run_pipeline(t, PIPELINE_LENGTH); }

static int by_value(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double median_ms(trial *t, double (*time_one)(trial *), size_t runs) {
    double *times = zeroed(runs, sizeof *times);
    for (size_t run = 0; run < runs; run++)
        times[run] = time_one(t);
    const double middle = median(times, runs);
    free(times);
    return 1e3 * middle;
}

result measure(const setup *bench, size_t batch) {
    const tfhex_params *params = tfhex_context_params(bench->context);
    trial t = {.bench = bench, .space = tfhex_params_space(params), .row.batch = batch};
    t.expected = zeroed(batch, sizeof *t.expected);
    t.phases = zeroed(batch, sizeof *t.phases);
    prepare(&t);

    if (strcmp(tfhex_context_device(bench->context), "cpu") == 0)
        t.row.fftw_ms = baseline_ms();
    const double warm_up = resident(&t);
    t.row.runs = bench->runs ? bench->runs : (size_t)fmin(fmax(bench->seconds / warm_up, FEWEST_RUNS), MOST_RUNS);
    t.row.median_ms = median_ms(&t, resident, t.row.runs);
    t.row.with_transfers_ms = median_ms(&t, one_shot, t.row.runs);
    if (bench->op != LOOKUP) /* its input and output differ in size, so working in place needs a new warm-up */
        (void)run_pipeline(&t, 2);
    t.row.pipelined_ms = median_ms(&t, pipelined, (t.row.runs + PIPELINE_LENGTH - 1) / PIPELINE_LENGTH);
    t.row.peak_bytes = tfhex_context_peak_memory(bench->context);
    must(tfhex_params_get(&t.row.model_variance, params,
                          bench->op == KEYSWITCH ? "keyswitch_variance" : "bootstrap_variance"));

    tfhex_batch_free(t.in);
    tfhex_batch_free(t.out);
    tfhex_ciphertext_free(t.input);
    tfhex_table_free(t.table);
    free(t.expected);
    free(t.phases);
    return t.row;
}
