/*
 * A server that links only libtfhex_server, and times itself. tests/cli/command runs it.
 *
 *     files-server load CIPHERTEXT                 prints the time and the memory that reading takes
 *     files-server DEVICE EVALKEY IN OUT           squares each value modulo the message space
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <tfhex.h>
#include <time.h>

static void must(tfhex_status status) {
    if (status != TFHEX_OK) {
        (void)fprintf(stderr, "%s\n", tfhex_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Prints the time since the last call, and returns it. */
static double lap(const char *name) {
    static double last;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6 - last;
    last += milliseconds;
    if (name)
        printf("%s_ms %.0f\n", name, milliseconds);
    return milliseconds;
}

/* What any CUDA program pays: loading the driver, and making the primary context. The context reports any failure. */
static void start_cuda(void) {
    int (*start)(unsigned flags) = NULL, (*retain)(void **context, int device) = NULL;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *context = NULL;
    if (!driver)
        return;
    *(void **)&start = dlsym(driver, "cuInit");
    *(void **)&retain = dlsym(driver, "cuDevicePrimaryCtxRetain");
    if (start && retain && start(0) == 0)
        retain(&context, 0);
}

static tfhex_ciphertext *load(const char *path) {
    tfhex_source *source = NULL;
    tfhex_ciphertext *ciphertext = NULL;
    must(tfhex_source_from_path(&source, path));
    must(tfhex_ciphertext_read(&ciphertext, source));
    tfhex_source_free(source);
    return ciphertext;
}

static tfhex_context *open_key(const char *path, const char *device) {
    tfhex_source *source = NULL;
    tfhex_evalkey *key = NULL;
    tfhex_context *context = NULL;
    must(tfhex_source_from_path(&source, path));
    must(tfhex_evalkey_read(&key, source));
    const double reading = lap("read_key");
    must(tfhex_context_new(&context, key, device));
    printf("ready_ms %.0f\n", reading + lap("prepare_key"));
    tfhex_evalkey_free(key);
    tfhex_source_free(source);
    return context;
}

static void square(const tfhex_context *context, const char *in_path, const char *out_path) {
    const uint64_t space = tfhex_params_space(tfhex_context_params(context));
    uint64_t squares[256];
    for (uint64_t x = 0; x < 256; x++)
        squares[x] = x * x % space;
    tfhex_ciphertext *in = load(in_path), *out = NULL;
    tfhex_stream *stream = NULL;
    tfhex_table *table = NULL;
    tfhex_batch *batch = NULL;
    tfhex_sink *sink = NULL;
    lap("read_rows");
    must(tfhex_stream_new(&stream, context));
    must(tfhex_table_new(&table, context, squares, space < 256 ? space : 256));
    must(tfhex_batch_upload(stream, &batch, in));
    must(tfhex_lookup(stream, batch, batch, table));
    must(tfhex_batch_download(stream, &out, batch));
    lap("first_lookup");
    must(tfhex_sink_to_path(&sink, out_path, TFHEX_OVERWRITE_PUBLIC));
    must(tfhex_ciphertext_write(sink, out));
    must(tfhex_sink_commit(sink));
    lap("write_rows");
    tfhex_sink_free(sink);
    tfhex_batch_free(batch);
    tfhex_table_free(table);
    tfhex_stream_free(stream);
    tfhex_ciphertext_free(out);
    tfhex_ciphertext_free(in);
}

int main(int argc, char **argv) {
    lap(NULL);
    if (argc == 3 && strcmp(argv[1], "load") == 0) {
        tfhex_ciphertext *ciphertext = load(argv[2]);
        lap("load");
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        printf("peak_kib %ld\n", usage.ru_maxrss);
        tfhex_ciphertext_free(ciphertext);
        return EXIT_SUCCESS;
    }
    if (argc != 5)
        return EXIT_FAILURE;
    if (strcmp(argv[1], "cuda") == 0) {
        start_cuda();
        lap("start_cuda");
    }
    tfhex_context *context = open_key(argv[2], argv[1]);
    square(context, argv[3], argv[4]);
    tfhex_context_free(context);
    return EXIT_SUCCESS;
}
