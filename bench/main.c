/* The benchmark's main program: it makes keys and a context, and then measures times or noise for each batch size. */
#include "noise.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *open_or_exit(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        (void)fprintf(stderr, "tfhex-bench: cannot write %s: %s\n", path, strerror(errno));
        exit(EXIT_ERROR);
    }
    return file;
}

/* Fails before the measuring rather than after it, and leaves what is there until there are new results. */
static void check_writable(const char *path) {
    const bool existed = access(path, F_OK) == 0;
    (void)fclose(open_or_exit(path, "ae"));
    if (!existed)
        (void)remove(path);
}

static setup set_up(const options *chosen, bool quietly) {
    setup bench = {.op = chosen->op,
                   .kernels = chosen->kernels,
                   .carries = chosen->carries,
                   .netlist = chosen->netlist,
                   .reproducible = chosen->reproducible,
                   .type = chosen->type,
                   .runs = chosen->runs,
                   .seconds = chosen->seconds};
    tfhex_params *params = NULL;
    tfhex_evalkey *key = NULL;
    const bool is_path = strpbrk(chosen->params, "/.") != NULL;
    must((is_path ? tfhex_params_load : tfhex_params_find)(&params, chosen->params));
    if (is_on_integers(bench.op))
        must(tfhex_type_rows(&(size_t){0}, params, bench.type));
    if (bench.op == CIRCUIT)
        must(tfhex_circuit_load(&bench.circuit, bench.netlist));

    if (!quietly)
        (void)fprintf(stderr, "generating keys for %s\n", tfhex_params_name(params));
    const double start = seconds_now();
    must(tfhex_secret_generate(&bench.secret, params));
    must(tfhex_evalkey_generate(&key, bench.secret));
    bench.keygen_seconds = seconds_now() - start;

    char list[320], threads[32] = "";
    if (chosen->threads)
        (void)snprintf(threads, sizeof threads, "threads=%zu", chosen->threads);
    (void)snprintf(list, sizeof list, "engine=%.64s,kernels=%.64s,carries=%.64s,reproducible=%s,%s", chosen->engine,
                   chosen->kernels, chosen->carries, chosen->reproducible ? "yes" : "no", threads);
    if (!quietly)
        (void)fprintf(stderr, "preparing the evaluation key on the device\n");
    must(tfhex_context_new_with(&bench.context, key, chosen->device, list));
    must(tfhex_stream_new(&bench.stream, bench.context));
    tfhex_evalkey_free(key);
    tfhex_params_free(params);
    return bench;
}

static bool is_long(operation op) {
    return op == MULTIPLY || op == DIVIDE || op == DIVIDE_CLEAR || op == LEDGER || op == CIRCUIT;
}

/* Chooses the default batch sizes, from one row up to a batch that fills the device. */
static void choose_batches(options *chosen, const tfhex_context *context) {
    static const size_t sizes[] = {1, 8, 32, 128, 256, 1024, 8448};
    const size_t size = tfhex_params_polynomial_size(tfhex_context_params(context));
    const size_t coefficients = strstr(tfhex_context_device(context), "cuda") ? 8448 * 2048 : 32 * 2048;
    /* An instance counts as many rows, and as more if it is long work. */
    const size_t breadth = is_on_rows(chosen->op) ? 1 : is_long(chosen->op) ? 1024 : 32;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (i == 0 || sizes[i] * breadth * size <= coefficients)
            chosen->batches[chosen->batch_count++] = sizes[i];
}

static void tear_down(const setup *bench) {
    tfhex_circuit_free(bench->circuit);
    tfhex_stream_free(bench->stream);
    tfhex_context_free(bench->context);
    tfhex_secret_free(bench->secret);
}

/* Closes the file, and returns the exit status. A wrong result matters more than a file that could not be written. */
static int close_json(FILE *file, const char *path, int status) {
    const bool failed = ferror(file) != 0;
    if (fclose(file) == 0 && !failed)
        return status;
    (void)fprintf(stderr, "tfhex-bench: cannot write %s: %s\n", path, strerror(errno));
    return status == EXIT_SUCCESS ? EXIT_ERROR : status;
}

static int run_timing(options *chosen, const setup *bench) {
    if (chosen->batch_count == 0)
        choose_batches(chosen, bench->context);
    result rows[MAX_BATCHES];
    size_t wrong = 0;
    print_heading(bench);
    for (size_t i = 0; i < chosen->batch_count; i++) {
        if (isatty(STDERR_FILENO))
            (void)fprintf(stderr, "%8zu  measuring, %zu of %zu\r", chosen->batches[i], i + 1, chosen->batch_count);
        rows[i] = measure(bench, chosen->batches[i]);
        print_result(rows[i]);
        wrong += rows[i].wrong;
    }
    if (wrong)
        (void)fprintf(stderr, "tfhex-bench: %zu results were wrong\n", wrong);
    const int status = wrong ? EXIT_WRONG : EXIT_SUCCESS;
    if (!chosen->json)
        return status;
    FILE *file = open_or_exit(chosen->json, "we");
    write_json(file, bench, rows, chosen->batch_count);
    return close_json(file, chosen->json, status);
}

/* Measures noise under several keys in turn, and leaves the last one in `bench`. */
static int run_noise(options *chosen, setup *bench) {
    enum { KEYS = 8, FEWEST_A_KEY = 32 };
    if (chosen->batch_count == 0) {
        choose_batches(chosen, bench->context);
        chosen->batches[0] = chosen->batches[chosen->batch_count - 1];
        chosen->batch_count = 1;
    }
    const size_t keys = chosen->keys ? chosen->keys : KEYS;
    size_t samples = chosen->batches[0] < FEWEST_A_KEY ? (size_t)KEYS * FEWEST_A_KEY : KEYS * chosen->batches[0];
    samples = chosen->samples ? chosen->samples : samples;
    const size_t bootstraps = chosen->bootstraps ? chosen->bootstraps : samples;

    tally rows[MAX_BATCHES] = {0};
    for (size_t key = 0; key < keys; key++) {
        if (isatty(STDERR_FILENO))
            (void)fprintf(stderr, "measuring with key %zu of %zu\r", key + 1, keys);
        if (key > 0) {
            tear_down(bench);
            *bench = set_up(chosen, true);
        }
        for (size_t i = 0; i < chosen->batch_count; i++) {
            rows[i].batch = chosen->batches[i];
            sample_noise(&rows[i], bench, (samples + keys - 1) / keys, (bootstraps + keys - 1) / keys);
        }
    }
    print_noise(bench, rows, chosen->batch_count);
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < chosen->batch_count; i++)
        status = model_is_optimistic(&rows[i]) ? EXIT_WRONG : status;
    if (status != EXIT_SUCCESS)
        (void)fputs("tfhex-bench: the noise model is optimistic\n", stderr);
    if (!chosen->json)
        return status;
    FILE *file = open_or_exit(chosen->json, "we");
    write_noise_json(file, bench, rows, chosen->batch_count);
    return close_json(file, chosen->json, status);
}

int main(int argc, char **argv) {
    options chosen = options_read(argc, argv);
    if (chosen.json)
        check_writable(chosen.json);
    setup bench = set_up(&chosen, false);
    const int status = chosen.noise ? run_noise(&chosen, &bench) : run_timing(&chosen, &bench);
    tear_down(&bench);
    return status;
}
