/* Takes TFHE-rs's published test vectors through each stage of a lookup, and compares the results. */
#include "vectors.h"

#include "client/secret.h"

#include <stdio.h>
#include <unistd.h>

#define BOTH_SETS                                                                                                      \
    "glwe_dimension = 1\npbs_level = 1\nmessage_modulus = 4\ncarry_modulus = 4\nmodulus_switch = standard\n"           \
    "failure_log2 = -60\n"

static const char *folder;

static tfhex_batch *load(const char *name) {
    const size_t count = us.size + 1;
    tfhex_batch *batch = NULL;
    OK(tfhex_batch_new(us.stream, &batch, TFHEX_LWE, 1));
    const tfhex_bounds bounds = {.max = 4, .space = 16, .noise = figure(us.params, "glwe_deviation")};
    OK(tfhex_batch_write(us.stream, keep_batch(batch), vector_words(folder, name, count), count, &bounds, 1));
    return batch;
}

static void assert_is(const tfhex_batch *batch, const char *name) {
    const size_t count = tfhex_batch_row_words(batch);
    if (memcmp(words_of(batch), vector_words(folder, name, count), count * sizeof(uint64_t)) != 0)
        fail_msg("the words differ from %s/%s", folder, name);
}

/* The published results of bootstrapping a 4 with f(x) = factor * x mod 16. */
static void check_bootstrap(const tfhex_batch *switched, const char *function, uint64_t factor) {
    char rotated[64], extracted[64];
    (void)snprintf(rotated, sizeof rotated, "glwe_after_%s_br_karatsuba", function);
    (void)snprintf(extracted, sizeof extracted, "lwe_after_%s_pbs_karatsuba", function);
    uint64_t entries[16];
    for (uint64_t x = 0; x < 16; x++)
        entries[x] = factor * x % 16;
    const tfhex_table *table = table_of(entries, 16);
    tfhex_batch *glwe = empty(), *lwe = empty(), *published = load(extracted);
    OK(tfhex_table_to_glwe(us.stream, glwe, table));
    OK(tfhex_blind_rotate(us.stream, glwe, switched, glwe));
    OK(tfhex_lookup(us.stream, lwe, load("lwe_a"), table));
    OK(tfhex_batch_assume_range(published, 0, 1, 0, 15));
    HOLDS(published, &entries[4], 1);
    HOLDS(lwe, &entries[4], 1);
    if (engine->exact) {
        assert_is(glwe, rotated);
        assert_is(lwe, extracted);
    }

    const tfhex_bounds bounds = bounds_of(glwe, 0);
    uint64_t *values = scratch(us.size, sizeof *values);
    OK(tfhex_glwe_decrypt(values, us.size, us.secret, download(glwe)));
    OK(tfhex_batch_write(us.stream, glwe, vector_words(folder, rotated, 2 * us.size), 2 * us.size, &bounds, 1));
    HOLDS(glwe, values, us.size);
}

static void check_set(const char *name, const char *text, const char *options) {
    folder = name;
    us = (party){.params = params_from(text)};
    const size_t n = us.params->lwe_dimension, size = us.params->polynomial_size;
    uint64_t *bits = scratch(size + n, sizeof *bits);
    memcpy(bits, vector_words(folder, "large_lwe_secret_key", size), size * sizeof *bits);
    memcpy(bits + size, vector_words(folder, "small_lwe_secret_key", n), n * sizeof *bits);
    OK(tfx_secret_from_bits(&us.secret, us.params, bits));
    us.key = vector_evalkey(us.secret);
    party_open(&us, engine->device, options);

    tfhex_batch *a = load("lwe_a"), *out = empty();
    OK(tfhex_add(us.stream, out, a, load("lwe_b")));
    assert_is(out, "lwe_sum");
    HOLDS(out, (uint64_t[]){7}, 1);
    OK(tfhex_multiply_plain(us.stream, out, a, (int64_t[]){3}, 1));
    assert_is(out, "lwe_prod");
    OK(tfhex_keyswitch(us.stream, out, a));
    assert_is(out, "lwe_ks");
    OK(tfhex_modulus_switch(us.stream, out, out, TFHEX_ROUNDING_STANDARD));
    assert_is(out, "lwe_ms");
    check_bootstrap(out, "id", 1);
    check_bootstrap(out, "spec", 2);
    party_free(&us);
}

static void toy_params(void **state) {
    /* The fused engine declines this shape, so check what "auto" makes of it. */
    check_set("toy_params",
              BOTH_SETS "lwe_dimension = 10\npolynomial_size = 256\npbs_base_log = 24\nks_base_log = 37\nks_level = 1\n"
                        "lwe_noise = gaussian 0\nglwe_noise = gaussian 0\ninsecure = yes",
              engine->fused ? "engine=auto" : engine->options);
}

static void valid_params_128(void **state) {
    check_set("valid_params_128",
              BOTH_SETS
              "lwe_dimension = 833\npolynomial_size = 2048\npbs_base_log = 23\nks_base_log = 3\nks_level = 5\n"
              "lwe_noise = gaussian 3.6158408373309336e-06\nglwe_noise = gaussian 2.845267479601915e-15",
              engine->options);
}

int vectors_suite(void) {
    if (access(vectors_folder(), R_OK) != 0)
        return skipped("TFHE-rs's test vectors are absent; name their folder in TFHEX_TEST_VECTORS");
    const struct CMUnitTest tests[] = {TEST(toy_params), TEST(valid_params_128)};
    return cmocka_run_group_tests_name("vectors", tests, NULL, NULL);
}
