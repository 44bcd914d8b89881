/* Uses the keys, ciphertexts and graphs that a fuzzer's input has yielded, to see that whatever loads is safe to use.
 */
#include "fuzz.h"

enum { LIMIT = 1 << 22, MOST_ROWS = 16, MOST_SIZE = 256, MOST_STEPS = 16 };
enum { MOST_PAIRS = 1 << 13, MOST_PORTS = 32, MOST_BOOTSTRAPS = 200 };

static struct {
    const uint8_t *bytes;
    size_t size;
} rest;

static int give_some(void *user, void *buffer, size_t size, size_t *count) {
    (void)user;
    const size_t ready = rest.size % 997 + (rest.size > 0);
    *count = size < ready ? size : ready;
    *count = *count < rest.size ? *count : rest.size;
    memcpy(buffer, rest.bytes, *count);
    rest.bytes += *count;
    rest.size -= *count;
    return 0;
}

tfhex_source *source_over(const uint8_t *data, size_t size) {
    tfhex_source *source = NULL;
    rest.bytes = data;
    rest.size = size;
    MUST(size % 2 ? tfhex_source_from_callback(&source, give_some, NULL)
                  : tfhex_source_from_memory(&source, data, size));
    MUST(tfhex_source_set_limit(source, LIMIT));
    return source;
}

/* Writes an object, reads that, and writes it again to the same bytes. */
#define ROUND_TRIP(type, object)                                                                                       \
    do {                                                                                                               \
        tfhex_sink *first = NULL, *second = NULL;                                                                      \
        tfhex_source *source = NULL;                                                                                   \
        tfhex_##type *copy = NULL;                                                                                     \
        MUST(tfhex_sink_to_memory(&first));                                                                            \
        MUST(tfhex_sink_to_memory(&second));                                                                           \
        MUST(tfhex_##type##_write(first, object));                                                                     \
        MUST(tfhex_source_from_memory(&source, tfhex_sink_bytes(first), tfhex_sink_size(first)));                      \
        MUST(tfhex_##type##_read(&copy, source));                                                                      \
        MUST(tfhex_##type##_write(second, copy));                                                                      \
        CHECK(tfhex_sink_size(first) == tfhex_sink_size(second));                                                      \
        CHECK(memcmp(tfhex_sink_bytes(first), tfhex_sink_bytes(second), tfhex_sink_size(first)) == 0);                 \
        tfhex_##type##_free(copy);                                                                                     \
        tfhex_source_free(source);                                                                                     \
        tfhex_sink_free(first);                                                                                        \
        tfhex_sink_free(second);                                                                                       \
    } while (0)

void party_free(party *keys) {
    tfhex_secret_free(keys->secret);
    tfhex_stream_free(keys->stream);
    tfhex_context_free(keys->context);
    *keys = (party){0};
}

void use_evalkey(party *keys, const tfhex_evalkey *key) {
    ROUND_TRIP(evalkey, key);
    const tfhex_params *params = tfhex_evalkey_params(key);
    party opened = {0};
    if (tfhex_params_polynomial_size(params) > MOST_SIZE ||
        tfhex_params_row_words(params, TFHEX_LWE_SMALL) > MOST_STEPS ||
        tfhex_context_new_with(&opened.context, key, "cpu", "threads=1") != TFHEX_OK)
        return;
    MUST(tfhex_stream_new(&opened.stream, opened.context));
    opened.secret = keys->secret;
    keys->secret = NULL;
    party_free(keys);
    *keys = opened;
}

void use_secret(const tfhex_secret *secret) {
    ROUND_TRIP(secret, secret);
    tfhex_ciphertext *rows = NULL;
    uint64_t value = 1;
    MUST(tfhex_lwe_encrypt(&rows, secret, &value, 1, 1));
    (void)tfhex_lwe_decrypt(&value, 1, secret, rows);
    tfhex_ciphertext_free(rows);
}

void use_publickey(const party *keys, const tfhex_publickey *key) {
    ROUND_TRIP(publickey, key);
    tfhex_ciphertext *rows = NULL;
    MUST(tfhex_public_encrypt(&rows, key, (uint64_t[]){1}, 1, 1));
    use_ciphertext(keys, rows);
    tfhex_ciphertext_free(rows);
}

static void compute(const party *keys, const tfhex_ciphertext *ciphertext) {
    static const uint64_t entries[] = {1, 0, 1, 0};
    tfhex_batch *batch = NULL;
    tfhex_table *table = NULL;
    if (tfhex_batch_upload(keys->stream, &batch, ciphertext) != TFHEX_OK)
        return;
    (void)tfhex_integer_apply(keys->stream, batch, TFHEX_NEGATE, batch, NULL);
    if (tfhex_table_new(&table, keys->context, entries, 4) == TFHEX_OK)
        (void)tfhex_lookup(keys->stream, batch, batch, table);
    (void)tfhex_negate(keys->stream, batch, batch);
    (void)tfhex_pack(keys->stream, batch, batch);
    tfhex_table_free(table);
    tfhex_batch_free(batch);
}

void use_ciphertext(const party *keys, const tfhex_ciphertext *ciphertext) {
    ROUND_TRIP(ciphertext, ciphertext);
    const size_t rows = tfhex_ciphertext_rows(ciphertext);
    if (rows > MOST_ROWS)
        return;
    static uint64_t values[MOST_ROWS * MOST_SIZE];
    const size_t size = tfhex_params_polynomial_size(tfhex_ciphertext_params(ciphertext));
    (void)tfhex_lwe_decrypt(values, rows, keys->secret, ciphertext);
    const tfhex_type type = tfhex_ciphertext_type(ciphertext);
    size_t per_value = 0;
    if (type.encoding != TFHEX_UNTYPED) {
        MUST(tfhex_type_rows(&per_value, tfhex_ciphertext_params(ciphertext), type));
        CHECK(rows % per_value == 0);
        (void)tfhex_integer_decrypt(values, rows / per_value * ((type.bits + 63) / 64), keys->secret, ciphertext);
    }
    if (size <= MOST_SIZE)
        (void)tfhex_glwe_decrypt(values, rows * size, keys->secret, ciphertext);
    tfhex_ciphertext *made = NULL;
    (void)tfhex_ciphertext_add(&made, ciphertext, ciphertext);
    tfhex_ciphertext_free(made);
    (void)tfhex_ciphertext_expand(&made, ciphertext);
    tfhex_ciphertext_free(made);
    if (keys->stream)
        compute(keys, ciphertext);
}

/* Compiling takes about a step for each pair of an element's bits. Only graphs that are quick are worth a run's time.
 */
static bool is_small(const tfhex_graph *graph) {
    uint64_t steps = 0;
    tfhex_value_info value;
    for (tfhex_value i = 1; steps <= MOST_PAIRS && tfhex_graph_describe(&value, graph, i) == TFHEX_OK; i++)
        steps += value.length * (1 + (uint64_t)value.type.bits * value.type.bits);
    return steps <= MOST_PAIRS && tfhex_graph_inputs(graph) + tfhex_graph_outputs(graph) <= MOST_PORTS;
}

/* Each input is a constant within its range. */
static void run_on_constants(const party *keys, const tfhex_graph *graph, const tfhex_program *program) {
    const size_t inputs = tfhex_graph_inputs(graph), outputs = tfhex_graph_outputs(graph);
    tfhex_batch *batches[MOST_PORTS] = {NULL};
    for (size_t i = 0; i < inputs + outputs; i++) {
        tfhex_value_info input = {0};
        size_t rows = 1;
        if (i < inputs)
            MUST(tfhex_graph_describe_input(&input, graph, i));
        if (input.type.bits)
            (void)tfhex_type_rows(&rows, tfhex_context_params(keys->context), input.type);
        MUST(tfhex_batch_new(keys->stream, &batches[i], TFHEX_LWE, rows * input.length));
        (void)tfhex_add_plain(keys->stream, batches[i], batches[i], &input.max, 1);
    }
    (void)tfhex_program_run(keys->stream, batches + inputs, outputs, program, (const tfhex_batch *const *)batches,
                            inputs);
    for (size_t i = 0; i < inputs + outputs; i++)
        tfhex_batch_free(batches[i]);
}

void use_graph(const party *keys, const tfhex_graph *graph) {
    ROUND_TRIP(graph, graph);
    tfhex_program *program = NULL;
    if (is_small(graph) && tfhex_graph_compile(&program, keys->context, graph, 1) == TFHEX_OK &&
        tfhex_program_bootstraps(program) <= MOST_BOOTSTRAPS)
        run_on_constants(keys, graph, program);
    tfhex_program_free(program);
}
