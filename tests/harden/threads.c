/* For ThreadSanitizer: threads share every object that may be shared, and the last of them frees the context. */
#include "check.h"

#include <pthread.h>

enum { THREADS = 4, ROWS = 8, SIZE = 256, SPACE = 4 };

static const char SET[] = "insecure = yes\nlwe_dimension = 4\nglwe_dimension = 1\npolynomial_size = 256\n"
                          "lwe_noise = tuniform 30\nglwe_noise = tuniform 10\npbs_base_log = 23\npbs_level = 1\n"
                          "ks_base_log = 7\nks_level = 3\nmessage_modulus = 2\ncarry_modulus = 2\n";
static const uint64_t SUCCESSORS[SPACE] = {1, 2, 3, 0};

static uint64_t bits[SIZE];
static tfhex_secret *secret;
static tfhex_evalkey *key;
static tfhex_publickey *public_key;
static tfhex_context *context;
static tfhex_table *table;
static tfhex_batch *inputs, *selector, *polynomial;
static pthread_barrier_t start, finish;

static tfhex_batch *upload(tfhex_stream *stream, tfhex_ciphertext *rows) {
    tfhex_batch *batch = NULL;
    MUST(tfhex_batch_upload(stream, &batch, rows));
    tfhex_ciphertext_free(rows);
    return batch;
}

/* Each row must hold `factor` times its bit, plus 1. */
static void expect(tfhex_stream *stream, const tfhex_batch *batch, uint64_t factor) {
    tfhex_ciphertext *rows = NULL;
    uint64_t values[ROWS];
    MUST(tfhex_batch_download(stream, &rows, batch));
    MUST(tfhex_lwe_decrypt(values, ROWS, secret, rows));
    for (size_t i = 0; i < ROWS; i++)
        CHECK(values[i] == factor * bits[i] + 1);
    tfhex_ciphertext_free(rows);
}

static void use_host_objects(void) {
    tfhex_sink *sink = NULL;
    tfhex_context *own = NULL;
    tfhex_ciphertext *rows = NULL;
    MUST(tfhex_sink_to_memory(&sink));
    MUST(tfhex_evalkey_write(sink, key));
    MUST(tfhex_context_new(&own, key, "cpu"));
    CHECK(tfhex_lwe_encrypt(&rows, secret, bits, ROWS, SPACE) == TFHEX_ERROR_RANGE);
    CHECK(strstr(tfhex_last_error(), "too large"));
    tfhex_context_free(own);
    tfhex_sink_free(sink);
}

static void *work(void *unused) {
    tfhex_stream *stream = NULL;
    tfhex_table *own_table = NULL;
    tfhex_ciphertext *rows = NULL;
    pthread_barrier_wait(&start);
    MUST(tfhex_stream_new(&stream, context));
    MUST(tfhex_table_new(&own_table, context, SUCCESSORS, SPACE));
    MUST(tfhex_public_encrypt(&rows, public_key, bits, ROWS, 1));
    tfhex_batch *own = upload(stream, rows);
    MUST(tfhex_gate_apply(stream, own, TFHEX_GATE_AND, inputs, inputs, NULL)); /* a program in the context's cache */
    MUST(tfhex_add(stream, own, own, inputs));
    MUST(tfhex_lookup(stream, own, own, table));
    expect(stream, own, 2);
    MUST(tfhex_external_product(stream, own, selector, polynomial));
    MUST(tfhex_lookup(stream, own, inputs, own_table));
    MUST(tfhex_pack(stream, own, own));
    use_host_objects();
    pthread_barrier_wait(&finish);
    expect(stream, own, 1);
    tfhex_table_free(own_table);
    tfhex_stream_free(stream);
    tfhex_batch_free(own);
    return unused;
}

static void share(const char *devices, const char *options) {
    tfhex_stream *stream = NULL;
    tfhex_ciphertext *rows = NULL;
    MUST(tfhex_context_new_with(&context, key, devices, options));
    MUST(tfhex_stream_new(&stream, context));
    MUST(tfhex_table_new(&table, context, SUCCESSORS, SPACE));
    MUST(tfhex_lwe_encrypt(&rows, secret, bits, ROWS, 1));
    inputs = upload(stream, rows);
    MUST(tfhex_ggsw_encrypt(&rows, secret, bits, 1, 1));
    selector = upload(stream, rows);
    MUST(tfhex_glwe_encrypt(&rows, secret, bits, SIZE, 1));
    polynomial = upload(stream, rows);

    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, work, NULL) == 0);
    tfhex_stream_free(stream);
    pthread_barrier_wait(&finish);
    tfhex_context_free(context);
    tfhex_table_free(table);
    tfhex_batch_free(inputs);
    tfhex_batch_free(selector);
    tfhex_batch_free(polynomial);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

int main(void) {
    tfhex_params *params = NULL;
    for (size_t i = 0; i < SIZE; i++)
        bits[i] = i % 3 == 0;
    MUST(tfhex_params_parse(&params, SET, strlen(SET)));
    MUST(tfhex_secret_generate(&secret, params));
    MUST(tfhex_evalkey_generate(&key, secret));
    MUST(tfhex_evalkey_extend(key, secret, TFHEX_PART_PACKING));
    MUST(tfhex_publickey_generate(&public_key, secret));
    pthread_barrier_init(&start, NULL, THREADS);
    pthread_barrier_init(&finish, NULL, THREADS + 1);
    share("cpu", "engine=cpu threads=2");
    share("cpu", "engine=exact threads=2");
    share("cpu,cpu,cpu", "threads=1 memory=1G");
    tfhex_publickey_free(public_key);
    tfhex_evalkey_free(key);
    tfhex_secret_free(secret);
    tfhex_params_free(params);
    return 0;
}
