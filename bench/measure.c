/*
 * Times one batch size in three ways: with the data on the device, from host to host, and from host to host with
 * transfers that overlap the work. Each figure is a median, and the results of every run are decrypted and checked.
 */
#include "work.h"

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
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        (void)fputs("tfhex-bench: out of memory; use a smaller batch\n", stderr);
        exit(EXIT_ERROR);
    }
    return memory;
}

/* The state of the runs at one batch size. */
typedef struct trial {
    work job;
    tfhex_batch **sides[2]; /* inputs and outputs; in a pipeline, each side is both in turn */
    size_t pipeline;        /* the number of batches in a pipelined run */
    result row;
} trial;

/* Adds the noise of one output to the row's variance, and marks the instances in which it is wrong. */
static void check_output(trial *t, bool *wrong, expected wanted, const tfhex_ciphertext *output) {
    const uint64_t delta = (UINT64_C(1) << 63) / tfhex_params_space(tfhex_ciphertext_params(output));
    const size_t rows = t->row.batch * wanted.rows;
    uint64_t *phases = zeroed(rows, sizeof *phases);
    must(tfhex_decrypt_phases(phases, rows, t->job.bench->secret, output));
    for (size_t i = 0; i < rows; i++) {
        const uint64_t noise = phases[i] - wanted.values[i] * delta;
        wrong[i / wanted.rows] |= is_wrong(noise, delta);
        t->row.variance += pow((double)(int64_t)noise * 0x1p-64, 2);
    }
    free(phases);
}

/* Checks the outputs of one run, and frees them. */
static void check(trial *t, tfhex_ciphertext **outputs) {
    bool *wrong = zeroed(t->row.batch, sizeof *wrong);
    size_t rows = 0;
    t->row.variance = 0;
    for (size_t i = 0; i < t->job.outputs; i++) {
        check_output(t, wrong, t->job.expected[i], outputs[i]);
        rows += tfhex_ciphertext_rows(outputs[i]);
        tfhex_ciphertext_free(outputs[i]);
    }
    t->row.variance /= (double)rows;
    t->row.checked += t->row.batch;
    for (size_t i = 0; i < t->row.batch; i++)
        t->row.wrong += wrong[i];
    free(wrong);
    free((void *)outputs);
}

static void upload(const work *job, tfhex_batch *const *side) {
    for (size_t i = 0; i < job->inputs; i++)
        must(tfhex_batch_assign(job->bench->stream, side[i], job->encrypted[i]));
}

static tfhex_ciphertext **download(const work *job, tfhex_batch *const *side) {
    tfhex_ciphertext **outputs = (tfhex_ciphertext **)zeroed(job->outputs, sizeof(tfhex_ciphertext *));
    for (size_t i = 0; i < job->outputs; i++)
        must(tfhex_batch_download(job->bench->stream, &outputs[i], side[i]));
    return outputs;
}

static double run_once(trial *t, bool with_transfers) {
    const work *job = &t->job;
    tfhex_stream *stream = job->bench->stream;
    tfhex_batch *const *in = t->sides[0], *const *out = t->sides[1];
    for (size_t i = 0; i < job->outputs; i++) /* no result of the last run stays */
        must(tfhex_linear(stream, out[i], tfhex_batch_rows(out[i]), NULL, 0));
    must(tfhex_stream_sync(stream));

    const double start = seconds_now();
    if (with_transfers)
        upload(job, in);
    job->operate(job, out, in);
    tfhex_ciphertext **outputs = with_transfers ? download(job, out) : NULL;
    if (!outputs)
        must(tfhex_stream_sync(stream));
    const double elapsed = seconds_now() - start;

    check(t, outputs ? outputs : download(job, out));
    return elapsed;
}

/*
 * Uploads each batch while the one before it computes. The time is from the first upload to the last download, in
 * seconds a batch. It works in place, so a transfer out of order leaves a row with the work done twice or not at all.
 */
static double run_pipeline(trial *t, size_t length) {
    tfhex_ciphertext **outputs[PIPELINE_LENGTH];
    const double start = seconds_now();
    for (size_t i = 0; i <= length; i++) {
        if (i < length) {
            upload(&t->job, t->sides[i % 2]);
            t->job.operate(&t->job, t->sides[i % 2], t->sides[i % 2]);
        }
        if (i > 0)
            outputs[i - 1] = download(&t->job, t->sides[(i - 1) % 2]);
    }
    const double elapsed = seconds_now() - start;

    for (size_t i = 0; i < length; i++)
        check(t, outputs[i]);
    return elapsed / (double)length;
}

static double resident(trial *t) { return run_once(t, false); }

static double one_shot(trial *t) { return run_once(t, true); }

static double pipelined(trial *t) { return run_pipeline(t, t->pipeline); }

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

static void time_series(trial *t) {
    const setup *bench = t->job.bench;
    const uint64_t bootstraps = tfhex_context_bootstraps(bench->context), levels = tfhex_context_levels(bench->context);
    const double warm_up = resident(t);
    t->row.bootstraps = (tfhex_context_bootstraps(bench->context) - bootstraps) / t->row.batch;
    t->row.levels = tfhex_context_levels(bench->context) - levels;
    const size_t runs =
        bench->runs ? bench->runs : (size_t)fmin(fmax(bench->seconds / warm_up, FEWEST_RUNS), MOST_RUNS);
    t->row.runs = runs;
    t->row.median_ms = median_ms(t, resident, runs);
    t->row.with_transfers_ms = median_ms(t, one_shot, runs);
    if (bench->op != LOOKUP) /* its input and output differ in size, so working in place needs a new warm-up */
        (void)run_pipeline(t, 2);
    /* A program can take seconds, so few runs make its pipeline short too. */
    t->pipeline = is_on_rows(bench->op) ? PIPELINE_LENGTH : (size_t)fmin(fmax((double)runs, 2), PIPELINE_LENGTH);
    t->row.pipelined_ms = median_ms(t, pipelined, (runs + PIPELINE_LENGTH - 1) / PIPELINE_LENGTH);
}

result measure(const setup *bench, size_t batch) {
    trial t = {.job = is_on_rows(bench->op) ? work_on_rows(bench, batch) : work_on_values(bench, batch),
               .row.batch = batch};
    const size_t width = t.job.inputs > t.job.outputs ? t.job.inputs : t.job.outputs;
    t.sides[0] = batches_new(bench, width);
    t.sides[1] = batches_new(bench, width);
    upload(&t.job, t.sides[0]);

    if (is_on_rows(bench->op) && strcmp(tfhex_context_device(bench->context), "cpu") == 0)
        t.row.fftw_ms = baseline_ms();
    time_series(&t);
    if (t.job.program) /* the context counts a level again for each chunk */
        t.row.levels = tfhex_program_depth(t.job.program);
    t.row.peak_bytes = tfhex_context_peak_memory(bench->context);
    must(tfhex_params_get(&t.row.model_variance, tfhex_context_params(bench->context),
                          bench->op == KEYSWITCH ? "keyswitch_variance" : "bootstrap_variance"));

    batches_free(t.sides[0]);
    batches_free(t.sides[1]);
    work_free(&t.job);
    return t.row;
}
