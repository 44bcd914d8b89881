/* Every call that takes a count refuses one that is a negative number or a wrapped product, and reads nothing by it. */
#include "support.h"

#include <tfhex/circuit.h>
#include <tfhex/integer.h>

/* All but the first are multiples of any row's values. Times 8 or 16, the middle ones wrap to little or nothing. */
static const size_t COUNTS[] = {SIZE_MAX,        SIZE_MAX - 0xFFFFF, (size_t)1 << 63, ((size_t)1 << 61) + (1 << 20),
                                (size_t)1 << 60, (size_t)1 << 52};

/* Tries the call, which uses `n`, with each of those. */
#define REFUSES_EACH(call)                                                                                             \
    for (size_t index = 0; index < COUNT(COUNTS); index++) {                                                           \
        const size_t n = COUNTS[index];                                                                                \
        if ((call) == TFHEX_OK)                                                                                        \
            fail_msg("%s takes n = %zu", #call, n);                                                                    \
    }

static const tfhex_type U8 = {TFHEX_UNSIGNED, 8};
static uint64_t words[64];
static const int64_t numbers[64];

static void the_client_refuses_them(void **state) {
    tfhex_ciphertext *made = NULL, *rows = download(encrypt(TFHEX_LWE, words, 4, 1));
    tfhex_publickey *key = NULL;
    tfhex_secret *secret = NULL;
    tfhex_sink *sink = NULL;
    OK(tfhex_publickey_generate(&key, us.secret));
    OK(tfhex_sink_to_memory(&sink));
    REFUSED(ARGUMENT, "`values` cannot have", tfhex_lwe_encrypt(&made, us.secret, words, SIZE_MAX, 1));
    REFUSES_EACH(tfhex_lwe_encrypt(&made, us.secret, words, n, 1));
    REFUSES_EACH(tfhex_glwe_encrypt(&made, us.secret, words, n, 1));
    REFUSES_EACH(tfhex_ggsw_encrypt(&made, us.secret, words, n, 1));
    REFUSES_EACH(tfhex_table_encrypt(&made, us.secret, words, n, 1));
    REFUSES_EACH(tfhex_encrypt(&made, us.secret, TFHEX_LWE_SMALL, 4, words, n, 1));
    REFUSES_EACH(tfhex_public_encrypt(&made, key, words, n, 1));
    REFUSES_EACH(tfhex_integer_encrypt(&made, us.secret, U8, words, n));
    REFUSES_EACH(tfhex_integer_public_encrypt(&made, key, U8, words, n));
    REFUSES_EACH(tfhex_encrypt_to_sink(sink, us.secret, U8, words, n, 0));
    REFUSES_EACH(tfhex_encrypt_to_sink(sink, us.secret, (tfhex_type){0}, words, n, 1));
    REFUSES_EACH(tfhex_lwe_decrypt(words, n, us.secret, rows));
    REFUSES_EACH(tfhex_glwe_decrypt(words, n, us.secret, rows));
    REFUSES_EACH(tfhex_integer_decrypt(words, n, us.secret, rows));
    REFUSES_EACH(tfhex_decrypt_phases(words, n, us.secret, rows));
    REFUSES_EACH(tfhex_secret_from_seed(&secret, us.params, (const uint8_t *)words, n));
    assert_true(!made && !secret && tfhex_sink_size(sink) == 0);
    tfhex_sink_free(sink);
    tfhex_publickey_free(key);
}

static const tfhex_ciphertext *the_same_slice(void *slice) { return slice; }

static tfhex_status write_slices(tfhex_ciphertext *slice, size_t rows) {
    tfhex_sink *sink = NULL;
    OK(tfhex_sink_to_memory(&sink));
    const tfhex_status status = tfhex_ciphertext_write_slices(sink, rows, the_same_slice, slice);
    tfhex_sink_free(sink);
    return status;
}

static void readers_and_writers_refuse_them(void **state) {
    tfhex_ciphertext *rows = download(encrypt(TFHEX_LWE, words, 4, 1));
    tfhex_params *params = NULL;
    tfhex_source *source = NULL;
    tfhex_sink *sink = NULL;
    tfhex_bounds bounds;
    REFUSES_EACH(tfhex_params_parse(&params, "name = x", n));
    REFUSES_EACH(tfhex_source_from_memory(&source, words, n));
    REFUSES_EACH(tfhex_sink_commit_all(&sink, n));
    REFUSES_EACH(tfhex_ciphertext_bounds(&bounds, rows, n));
    REFUSES_EACH(write_slices(rows, n));
}

static void the_server_refuses_them(void **state) {
    tfhex_stream *s = us.stream;
    tfhex_batch *x = encrypt(TFHEX_LWE, words, 4, 1), *out = empty(), *made = NULL;
    tfhex_batch *glwe = encrypt(TFHEX_GLWE, random_values(us.size, 2), us.size, 1);
    const tfhex_table *tables[] = {table_of(words, us.space)};
    const tfhex_term terms[] = {{0, 1, x, 0}};
    const tfhex_bounds bounds = bounds_of(x, 0);
    tfhex_table *table = NULL;
    size_t least = 0, most = 0;
    REFUSES_EACH(tfhex_batch_new(s, &made, TFHEX_LWE, n));
    REFUSES_EACH(tfhex_batch_new_polynomials(s, &made, 64, n));
    REFUSES_EACH(tfhex_batch_new_polynomials(s, &made, n, 1));
    REFUSES_EACH(tfhex_batch_assume_range(x, 1, n, 0, 1));
    REFUSES_EACH(tfhex_batch_read(s, words, n, x));
    REFUSES_EACH(tfhex_batch_write(s, x, words, n, &bounds, 1));
    REFUSES_EACH(tfhex_batch_write(s, x, words_of(x), 4 * tfhex_batch_row_words(x), &bounds, n));
    REFUSES_EACH(tfhex_trivial(s, out, TFHEX_LWE, words, n));
    REFUSES_EACH(tfhex_trivial(s, out, TFHEX_GLWE, words, n));
    REFUSES_EACH(tfhex_add_plain(s, out, x, numbers, n));
    REFUSES_EACH(tfhex_multiply_plain(s, out, x, numbers, n));
    REFUSES_EACH(tfhex_add_plain_polynomial(s, out, glwe, numbers, n));
    REFUSES_EACH(tfhex_multiply_plain_polynomial(s, out, glwe, numbers, n));
    REFUSES_EACH(tfhex_linear(s, out, n, terms, 1));
    REFUSES_EACH(tfhex_linear(s, out, 1, terms, n));
    REFUSES_EACH(tfhex_linear_update(s, x, terms, n));
    REFUSES_EACH(tfhex_table_new(&table, us.context, words, n));
    REFUSES_EACH(tfhex_table_new_many(&table, us.context, words, n, 2));
    REFUSES_EACH(tfhex_table_new_many(&table, us.context, words, n, n));
    REFUSES_EACH(tfhex_table_new_many(&table, us.context, words, 4, n));
    REFUSES_EACH(tfhex_table_new_pair(&table, us.context, words, n, 2));
    REFUSES_EACH(tfhex_table_new_pair(&table, us.context, words, n, n));
    REFUSES_EACH(tfhex_table_new_with(&table, us.context, numbers, n, 1, 16, 16, 0));
    REFUSES_EACH(tfhex_lookup_memory(&least, &most, us.context, n));
    REFUSES_EACH(tfhex_lookup_each(s, out, x, tables, n));
    REFUSES_EACH(tfhex_sample_extract(s, out, glwe, (const size_t[]){0}, n));
    REFUSES_EACH(tfhex_integer_trivial(s, out, U8, words, n));
    OK(tfhex_integer_trivial(s, x, U8, words, 1));
    REFUSES_EACH(tfhex_integer_apply_plain(s, out, TFHEX_ADD, x, words, n));
}

static void circuits_refuse_them(void **state) {
    tfhex_circuit *circuit = NULL, *parsed = NULL;
    tfhex_program *program = NULL;
    tfhex_batch *out = empty();
    const tfhex_batch *in = encrypt(TFHEX_LWE, words, 2, 1);
    tfhex_wire wires[2], result;
    REFUSES_EACH(tfhex_circuit_parse(&parsed, "1 3", n));
    OK(tfhex_circuit_new(&circuit));
    OK(tfhex_circuit_add_input(circuit, wires, 2, NULL));
    REFUSES_EACH(tfhex_circuit_add_input(circuit, wires, n, NULL));
    REFUSES_EACH(tfhex_circuit_add_gate(circuit, &result, TFHEX_GATE_AND, wires, n));
    REFUSES_EACH(tfhex_circuit_add_table(circuit, &result, 6, wires, n));
    REFUSES_EACH(tfhex_circuit_add_output(circuit, wires, n, NULL));
    OK(tfhex_circuit_add_gate(circuit, &result, TFHEX_GATE_AND, wires, 2));
    OK(tfhex_circuit_add_output(circuit, &result, 1, NULL));
    REFUSES_EACH(tfhex_circuit_evaluate(words, n, circuit, words, 2));
    REFUSES_EACH(tfhex_circuit_evaluate(words, 1, circuit, words, n));
    OK(tfhex_program_new(&program, us.context, circuit, SIZE_MAX)); /* only a hint */
    REFUSES_EACH(tfhex_program_run(us.stream, &out, n, program, &in, 1));
    REFUSES_EACH(tfhex_program_run(us.stream, &out, 1, program, &in, n));
    tfhex_program_free(program);
    tfhex_circuit_free(circuit);
}

int counts_suite(void) {
    const struct CMUnitTest tests[] = {TEST(the_client_refuses_them), TEST(readers_and_writers_refuse_them),
                                       TEST(the_server_refuses_them), TEST(circuits_refuse_them)};
    us = (party){.params = params_from(SMALL_SET(1, 4, 1, 256, 23, 1)), .space = 16, .size = 256};
    OK(tfhex_secret_generate(&us.secret, us.params));
    OK(tfhex_evalkey_generate(&us.key, us.secret));
    party_open(&us, "cpu", "");
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    party_free(&us);
    return failures;
}
