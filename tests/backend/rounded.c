/* The keyswitch with ks_key_bits = 32: every engine gives the bytes of its definition, and its noise is as modelled. */
#include "support.h"

#include "client/secret.h"

#include <stdio.h>

/* The key has next to no noise of its own, so what its rounding adds can be seen. */
static party rounded_party(unsigned base_log, unsigned levels) {
    char text[TFX_PARAMS_TEXT_SIZE];
    (void)snprintf(text, sizeof text,
                   "insecure = yes\nlwe_dimension = 40\nglwe_dimension = 1\npolynomial_size = 2048\npbs_level = 1\n"
                   "lwe_noise = tuniform 3\nglwe_noise = tuniform 3\npbs_base_log = 23\nmessage_modulus = 2\n"
                   "carry_modulus = 1\nks_key_bits = 32\nks_base_log = %u\nks_level = %u",
                   base_log, levels);
    return party_new(text);
}

static void check_definition(size_t rows) {
    const tfx_keyswitch shape = tfx_lookup_keyswitch(us.params);
    tfhex_batch *x = encrypt(TFHEX_LWE, random_values(rows, 2), rows, 1);
    const uint64_t *in = words_of(x);
    uint64_t *wanted = scratch(rows * shape.width, sizeof *wanted);
    for (uint64_t *out = wanted; out < wanted + rows * shape.width; out += shape.width, in += shape.dimension + 1) {
        const uint64_t *key = us.key->keys[TFX_FOR_LOOKUP].words;
        out[shape.body] = in[shape.dimension];
        for (size_t i = 0; i < shape.dimension; i++) {
            int64_t rest = gadget_round(shape.gadget, in[i]);
            for (unsigned slot = 0; slot < shape.gadget.levels; slot++) {
                const uint64_t digit = (uint64_t)gadget_next_digit(shape.gadget, &rest);
                for (size_t j = 0; j < shape.width; j++)
                    out[j] -= digit * ((*key++ + 0x80000000) >> 32 << 32);
            }
        }
    }
    OK(tfhex_keyswitch(us.stream, x, x));
    assert_true(memcmp(words_of(x), wanted, rows * shape.width * sizeof *wanted) == 0);
}

/* The last gadget's digits are too wide for the tensor cores. */
static void the_bytes_are_the_defined_ones(void **state) {
    static const tfx_gadget gadgets[] = {{2, 8}, {7, 3}, {12, 2}};
    for (size_t i = 0; i < COUNT(gadgets); i++) {
        us = rounded_party(gadgets[i].base_log, gadgets[i].levels);
        check_definition(1);
        check_definition(131);
        party_free(&us);
    }
}

/* The model counts the rounding of all n + 1 words of a key row. Only the body and the key's ones take part. */
static void the_noise_is_within_the_model(void **state) {
    enum { ROWS = 2048 };
    us = rounded_party(7, 5);
    double words = 1;
    for (size_t i = 0; i < us.params->lwe_dimension; i++)
        words += (double)us.secret->small[i];
    const uint64_t *values = random_values(ROWS, 2);
    tfhex_batch *x = encrypt(TFHEX_LWE, values, ROWS, 1);
    OK(tfhex_keyswitch(us.stream, x, x));
    const double model = figure(us.params, "keyswitch_variance") * words / (us.params->lwe_dimension + 1);
    assert_near(noise_variance(x, values, ROWS) / model, 1, 0.12);
    party_free(&us);
}

int rounded_suite(void) {
    const struct CMUnitTest tests[] = {TEST(the_bytes_are_the_defined_ones), TEST(the_noise_is_within_the_model)};
    fix_randomness();
    return cmocka_run_group_tests_name("rounded", tests, NULL, NULL);
}
