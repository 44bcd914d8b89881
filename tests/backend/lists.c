/* Public keys, casts and packing: values, bytes, noise and refusals. */
#include "support.h"

#include "objects/objects.h"
#include "params/noise.h"

#define SHORT_SET(masks)                                                                                               \
    "insecure = yes\nlwe_dimension = 16\nglwe_dimension = " #masks                                                     \
    "\npolynomial_size = 256\nlwe_noise = tuniform 44\n"                                                               \
    "glwe_noise = tuniform 17\npbs_base_log = 20\npbs_level = 1\nks_base_log = 4\nks_level = 4\n"                      \
    "message_modulus = 4\ncarry_modulus = 2"

enum { SAMPLES = 8448 };

/* A CPU takes seconds to switch thousands of rows of full size. */
static const char *usual_set(void) { return at_full_size() ? "4bit" : SHORT_SET(1); }

static void reopen(const char *device, const char *options) {
    tfhex_stream_free(us.stream);
    tfhex_context_free(us.context);
    party_open(&us, device, options);
}

static void extend(tfhex_part part) {
    OK(tfhex_evalkey_extend(us.key, us.secret, part));
    assert_true(tfhex_evalkey_has(us.key, part));
    reopen(engine->device, engine->options);
}

static tfhex_ciphertext *encrypt_publicly(bool dedicated, const uint64_t *values, size_t count, uint64_t max) {
    tfhex_publickey *key = NULL;
    tfhex_ciphertext *compact = NULL;
    OK((dedicated ? tfhex_publickey_generate_dedicated : tfhex_publickey_generate)(&key, us.secret));
    OK(tfhex_public_encrypt(&compact, key, values, count, max));
    tfhex_publickey_free(key);
    return keep_ciphertext(compact);
}

static tfhex_batch *packed(const tfhex_batch *in) {
    tfhex_batch *out = empty();
    OK(tfhex_pack(us.stream, out, in));
    return out;
}

static void assert_decrypts(const tfhex_ciphertext *ciphertext, const uint64_t *values, size_t count) {
    uint64_t *decrypted = scratch(count, sizeof *decrypted);
    OK(tfhex_lwe_decrypt(decrypted, count, us.secret, ciphertext));
    assert_true(memcmp(decrypted, values, count * sizeof *values) == 0);
}

static void assert_same_words(const tfhex_ciphertext *a, const tfhex_ciphertext *b) {
    assert_int_equal(tfhex_ciphertext_word_count(a), tfhex_ciphertext_word_count(b));
    assert_true(memcmp(a->words, b->words, tfhex_ciphertext_word_count(a) * sizeof *a->words) == 0);
}

static void public_rows_add_and_look_up(void **state) {
    const char *sets[] = {"insecure-test", SHORT_SET(2), "4bit-gaussian", "2bit"};
    for (size_t i = 0; i < (at_full_size() ? COUNT(sets) : 2); i++) {
        us = party_new(sets[i]);
        const uint64_t half = us.space / 2, *a = random_values(5, half), *b = random_values(5, half);
        const uint64_t *entries = random_values(us.space, us.space);
        uint64_t sums[5];
        for (size_t row = 0; row < 5; row++)
            sums[row] = a[row] + b[row];
        tfhex_batch *x = upload(encrypt_publicly(false, a, 5, half - 1));
        OK(tfhex_add(us.stream, x, x, encrypt(TFHEX_LWE, b, 5, half - 1)));
        OK(tfhex_lookup(us.stream, x, x, table_of(entries, us.space)));
        HOLDS(x, applied(entries, sums, 5), 5);
        party_free(&us);
    }
}

static void lists_have_any_length(void **state) {
    us = party_new(SHORT_SET(1));
    extend(TFHEX_PART_PACKING);
    static const size_t counts[] = {0, 1, 255, 256, 257, 700};
    for (size_t i = 0; i < COUNT(counts); i++) {
        const size_t count = counts[i];
        const uint64_t *values = random_values(count, 8);
        tfhex_ciphertext *compact = encrypt_publicly(false, values, count, 7), *expanded = NULL;
        assert_int_equal(tfhex_ciphertext_word_count(compact), divide_up(count, 256) * 256 + count);
        assert_decrypts(compact, values, count);
        OK(tfhex_ciphertext_expand(&expanded, compact));
        assert_decrypts(keep_ciphertext(expanded), values, count);
        tfhex_batch *x = upload(compact);
        assert_same_words(download(x), expanded);
        OK(tfhex_pack(us.stream, x, x));
        assert_int_equal(tfhex_batch_rows(x), count);
        HOLDS(x, values, count);
    }
    party_free(&us);
}

/* Three masks make a large key that no public key fits. */
static void casts_reach_either_key(void **state) {
    us = party_new(at_full_size() ? "4bit" : SHORT_SET(3));
    enum { ROWS = 9 };
    const uint64_t *values = random_values(ROWS, 4), *entries = random_values(us.space, us.space);
    const tfhex_ciphertext *compact = encrypt_publicly(true, values, ROWS, 3);
    assert_decrypts(compact, values, ROWS);
    for (tfhex_part part = TFHEX_PART_CAST_LARGE; part <= TFHEX_PART_CAST_SMALL; part++) {
        extend(part);
        tfhex_batch *x = upload(compact);
        assert_int_equal(tfhex_batch_kind(x), part == TFHEX_PART_CAST_LARGE ? TFHEX_LWE : TFHEX_LWE_SMALL);
        HOLDS(x, values, ROWS);
        OK(tfhex_lookup(us.stream, x, x, table_of(entries, us.space)));
        HOLDS(x, applied(entries, values, ROWS), ROWS);
    }
    assert_false(tfhex_evalkey_has(us.key, TFHEX_PART_CAST_LARGE) || tfhex_evalkey_has(us.key, TFHEX_PART_PACKING));
    party_free(&us);
}

static void packed_rows_keep_their_own_bounds(void **state) {
    us = party_new("insecure-test");
    extend(TFHEX_PART_PACKING);
    tfhex_batch *x = encrypt(TFHEX_LWE, (uint64_t[]){3, 2, 15}, 3, 15);
    OK(tfhex_multiply_plain(us.stream, x, x, (int64_t[]){-2, 0, 2}, 3));
    HOLDS(packed(x), ((uint64_t[]){(uint64_t)-6, 0, 30}), 3);
    party_free(&us);
}

static void every_engine_gives_the_same_bytes(void **state) {
    us = party_new(usual_set());
    enum { ROWS = 259 };
    const tfhex_ciphertext *compact = encrypt_publicly(true, random_values(ROWS, 4), ROWS, 3);
    const tfhex_ciphertext *rows = download(encrypt(TFHEX_LWE, random_values(ROWS, 4), ROWS, 3));
    extend(TFHEX_PART_PACKING);
    for (tfhex_part part = TFHEX_PART_CAST_LARGE; part <= TFHEX_PART_CAST_SMALL; part++) {
        extend(part);
        const tfhex_ciphertext *cast = download(upload(compact)), *list = download(packed(upload(rows)));
        reopen("cpu", "engine=exact threads=1");
        assert_same_words(cast, download(upload(compact)));
        assert_same_words(list, download(packed(upload(rows))));
    }
    party_free(&us);
}

static void check_variance(const char *stage, double measured, double deviation) {
    const double ratio = measured / (deviation * deviation);
    print_message("%s, %s, after %s: variance %.4g, ratio to the model %.3f\n", engine->name,
                  tfhex_params_name(us.params), stage, measured, ratio);
    assert_true(ratio >= 0.85 && ratio <= 1.10);
}

/* Much of a bin's noise is one slow wave across its values, so it takes many keys and bins to find the mean. */
static void check_lists(const char *stage, bool dedicated) {
    enum { LISTS = 384, ROWS = SAMPLES / LISTS };
    const uint64_t *values = random_values(ROWS, us.space);
    tfhex_batch *x = empty();
    double sum = 0;
    for (size_t list = 0; list < LISTS; list++) {
        OK(tfhex_batch_assign(us.stream, x, encrypt_publicly(dedicated, values, ROWS, us.space - 1)));
        sum += noise_variance(x, values, ROWS);
    }
    check_variance(stage, sum / (double)LISTS, bounds_of(x, 0).noise);
}

static void noise_is_the_model(void **state) {
    us = party_new(usual_set());
    check_lists("public encryption", false);
    extend(TFHEX_PART_CAST_SMALL);
    check_lists("a cast to the small key", true);
    extend(TFHEX_PART_CAST_LARGE);
    check_lists("a cast to the large key", true);
    extend(TFHEX_PART_PACKING);
    const uint64_t *values = random_values(SAMPLES, us.space);
    const tfhex_batch *list = packed(encrypt(TFHEX_LWE, values, SAMPLES, us.space - 1));
    check_variance("packing", noise_variance(list, values, SAMPLES), bounds_of(list, 0).noise);
    HOLDS(list, values, SAMPLES);
    party_free(&us);
}

static void every_set_has_secure_defaults(void **state) {
    for (size_t set = 0; tfhex_params_builtin(set); set++) {
        tfhex_params *params = params_from(tfhex_params_builtin(set));
        const uint64_t space = tfhex_params_space(params);
        const double limit = tfx_variance_limit(params, space), spare = limit - tfx_lookup_variance(params, 0);
        const tfx_distribution noise = tfx_tuniform(TFX_DEDICATED_BOUND_LOG);
        tfx_key_spec packing;
        OK(tfx_default_packing(&packing, params));
        print_message("%s packs with %u masks, %u levels, tuniform %u and %u bits: %.2f of the limit\n", params->name,
                      packing.list.polys, packing.gadget.levels, packing.noise.bound_log, packing.list.bits,
                      tfx_packing_variance(params, packing) / limit);
        assert_true(params->insecure || tfx_packing_variance(params, packing) + spare <= limit);
        params->insecure = false;
        OK(tfx_roles[TFX_FOR_PACKING].check(params, packing));
        OK(tfx_check_public(params, compact_list((unsigned)large_dimension(params), false), params->glwe_noise));
        OK(tfx_check_public(params, compact_list(TFX_DEDICATED_DIMENSION, true), noise));
        REFUSED(PARAMS, "too small", tfx_check_public(params, compact_list(1024, true), noise));

        /* Sums of `space` fresh rows can be looked up, and so can one row that was cast to the small key. */
        const double fresh = tfx_public_variance(TFX_DEDICATED_DIMENSION, noise), rows = (double)(space * space);
        assert_true(rows * tfx_public_variance(large_dimension(params), params->glwe_noise) <= spare);
        const tfx_key_spec large = tfx_default_cast(params, TFX_DEDICATED_DIMENSION, TFHEX_LWE);
        const tfx_key_spec small = tfx_default_cast(params, TFX_DEDICATED_DIMENSION, TFHEX_LWE_SMALL);
        assert_true(25 * (fresh + tfx_cast_variance(params, large)) <= spare);
        assert_true(fresh + tfx_cast_variance(params, small) + tfx_switch_variance(params, params->rounding) <= limit);
        tfhex_params_free(params);
    }
}

static void misuse_is_refused(void **state) {
    party other = party_new(SHORT_SET(3));
    us = party_new(SHORT_SET(1));
    tfhex_publickey *key = NULL;
    tfhex_ciphertext *made = NULL;
    uint64_t values[3] = {1, 2, 3};
    REFUSED(PARAMS, "make a dedicated one", tfhex_publickey_generate(&key, other.secret));
    REFUSED(KEY, "different keys", tfhex_evalkey_extend(us.key, other.secret, TFHEX_PART_PACKING));
    REFUSED(ARGUMENT, "no tfhex_part", tfhex_evalkey_extend(us.key, us.secret, (tfhex_part)3));
    OK(tfhex_publickey_generate(&key, us.secret));
    REFUSED(RANGE, "exceeds", tfhex_public_encrypt(&made, key, values, 3, 2));
    REFUSED(RANGE, "too large", tfhex_public_encrypt(&made, key, values, 3, 8));
    tfhex_publickey_free(key);

    const tfhex_ciphertext *dedicated = encrypt_publicly(true, values, 3, 3);
    tfhex_batch *x = encrypt(TFHEX_LWE, values, 3, 3), *out = empty();
    REFUSED(KEY, "no cast key", tfhex_batch_assign(us.stream, x, dedicated));
    REFUSED(KEY, "cast key", tfhex_ciphertext_expand(&made, dedicated));
    REFUSED(KEY, "different keys", tfhex_lwe_decrypt(values, 3, other.secret, dedicated));
    REFUSED(KEY, "no packing key", tfhex_pack(us.stream, x, x));
    REFUSED(ARGUMENT, "TFHEX_COMPACT", tfhex_batch_new(us.stream, &out, TFHEX_COMPACT, 1));
    HOLDS(x, values, 3);

    extend(TFHEX_PART_PACKING);
    x = encrypt(TFHEX_LWE, values, 3, 3);
    out = packed(x);
    REFUSED(ARGUMENT, "holds 3 values", tfhex_lwe_decrypt(scratch(256, 8), 256, us.secret, download(out)));
    REFUSED(ARGUMENT, "only be decrypted", tfhex_batch_assign(us.stream, x, download(out)));
    REFUSED(ARGUMENT, "TFHEX_PACKED", tfhex_add(us.stream, x, out, out));
    REFUSED(ARGUMENT, "TFHEX_PACKED", tfhex_linear(us.stream, out, 1, NULL, 0));
    REFUSED(ARGUMENT, "TFHEX_PACKED", tfhex_batch_read(us.stream, NULL, 0, out));
    REFUSED(ARGUMENT, "TFHEX_PACKED", tfhex_pack(us.stream, x, out));
    OK(tfhex_multiply_plain(us.stream, x, x, (int64_t[]){INT64_C(1) << 40}, 1));
    REFUSED(RANGE, "only modulo 16", tfhex_pack(us.stream, out, x));
    OK(tfhex_batch_assume_range(x, 0, 3, 0, 15));
    REFUSED(NOISE, "too noisy", tfhex_pack(us.stream, out, x));
    HOLDS(out, values, 3);
    party_free(&other);
    party_free(&us);
}

static void repeated_calls_do_not_allocate(void **state) {
    us = party_new(SHORT_SET(1));
    extend(TFHEX_PART_CAST_LARGE);
    extend(TFHEX_PART_PACKING);
    const uint64_t *values = random_values(300, 4);
    const tfhex_ciphertext *compact = encrypt_publicly(true, values, 300, 3);
    tfhex_batch *x = empty();
    for (size_t round = 0; round < 2; round++) {
        count_slow_calls();
        OK(tfhex_batch_assign(us.stream, x, compact));
        OK(tfhex_pack(us.stream, x, x));
        assert_int_equal(slow_calls_counted() == 0, round == 1);
    }
    HOLDS(x, values, 300);
    party_free(&us);
}

int lists_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(public_rows_add_and_look_up),
        TEST(lists_have_any_length),
        TEST(casts_reach_either_key),
        TEST(packed_rows_keep_their_own_bounds),
        TEST(every_engine_gives_the_same_bytes),
        TEST(noise_is_the_model),
        TEST(every_set_has_secure_defaults),
        TEST(misuse_is_refused),
        TEST(repeated_calls_do_not_allocate),
    };
    fix_randomness();
    return cmocka_run_group_tests_name("lists", tests, NULL, NULL);
}
