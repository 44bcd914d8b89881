#include "bench.h"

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

static setup set_up(const options *chosen) {
    setup bench = {.op = chosen->op, .runs = chosen->runs, .seconds = chosen->seconds};
    tfhex_params *params = NULL;
    tfhex_evalkey *key = NULL;
    const bool is_path = strpbrk(chosen->params, "/.") != NULL;
    must((is_path ? tfhex_params_load : tfhex_params_find)(&params, chosen->params));

    (void)fprintf(stderr, "generating keys for %s\n", tfhex_params_name(params));
    const double start = seconds_now();
    must(tfhex_secret_generate(&bench.secret, params));
    must(tfhex_evalkey_generate(&key, bench.secret));
    bench.keygen_seconds = seconds_now() - start;

    char list[256], threads[32] = "";
    if (chosen->threads)
        (void)snprintf(threads, sizeof threads, "threads=%zu", chosen->threads);
    (void)snprintf(list, sizeof list, "engine=%.64s,kernels=%.64s,%s", chosen->engine, chosen->kernels, threads);
    (void)fprintf(stderr, "preparing the evaluation key on the device\n");
    must(tfhex_context_new_with(&bench.context, key, chosen->device, list));
    must(tfhex_stream_new(&bench.stream, bench.context));
    tfhex_evalkey_free(key);
    tfhex_params_free(params);
    return bench;
}

/* From one row up to a batch that fills the device. */
static void choose_batches(options *chosen, const tfhex_context *context) {
    static const size_t sizes[] = {1, 8, 32, 128, 256, 1024, 8448};
    const size_t size = tfhex_params_polynomial_size(tfhex_context_params(context));
    const size_t coefficients = strcmp(tfhex_context_device(context), "cpu") == 0 ? 32 * 2048 : 8448 * 2048;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (i == 0 || sizes[i] * size <= coefficients)
            chosen->batches[chosen->batch_count++] = sizes[i];
}

int main(int argc, char **argv) {
    options chosen = options_read(argc, argv);
    if (chosen.json)
        check_writable(chosen.json);
    const setup bench = set_up(&chosen);
    if (chosen.batch_count == 0)
        choose_batches(&chosen, bench.context);

    result rows[MAX_BATCHES];
    size_t wrong = 0;
    print_heading(&bench);
    for (size_t i = 0; i < chosen.batch_count; i++) {
        if (isatty(STDERR_FILENO))
            (void)fprintf(stderr, "%8zu  measuring, %zu of %zu\r", chosen.batches[i], i + 1, chosen.batch_count);
        rows[i] = measure(&bench, chosen.batches[i]);
        print_result(rows[i]);
        wrong += rows[i].wrong;
    }

    int status = wrong ? EXIT_WRONG : EXIT_SUCCESS;
    if (chosen.json) {
        FILE *file = open_or_exit(chosen.json, "we");
        write_json(file, &bench, rows, chosen.batch_count);
        const bool failed = ferror(file) != 0;
        if (fclose(file) != 0 || failed) {
            (void)fprintf(stderr, "tfhex-bench: cannot write %s: %s\n", chosen.json, strerror(errno));
            status = wrong ? EXIT_WRONG : EXIT_ERROR;
        }
    }
    if (wrong)
        (void)fprintf(stderr, "tfhex-bench: %zu results were wrong\n", wrong);
    tfhex_stream_free(bench.stream);
    tfhex_context_free(bench.context);
    tfhex_secret_free(bench.secret);
    return status;
}
