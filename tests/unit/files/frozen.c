/*
 * The files of format1/ were written by the first release that had their parts, and must never be changed or remade.
 * Their keys are public and insecure. Most ciphertexts hold 0, 1, 1, 0 or 3, 2, 0, 1, and a GLWE row repeats those.
 */
#include "files.h"

static const uint64_t BITS[] = {0, 1, 1, 0}, DIGITS[] = {3, 2, 0, 1}, TABLE[] = {2, 3, 1, 0};

/* Reading a file and writing it again gives the same bytes, so this release also writes what older ones read. */
static any thaw(tfhex_object type, const char *name) {
    const any object = object_of(type, frozen(name));
    expect_same(bytes_of(object), frozen(name));
    return object;
}

static tfhex_ciphertext *rows(const char *name) {
    return keep_ciphertext(thaw(TFHEX_OBJECT_CIPHERTEXT, name).ciphertext);
}

static void open_keys(const char *secret, const char *key) {
    us = (party){.secret = thaw(TFHEX_OBJECT_SECRET, secret).secret, .key = thaw(TFHEX_OBJECT_EVALKEY, key).key};
    us.size = tfhex_params_polynomial_size(tfhex_secret_params(us.secret));
    party_open(&us, "cpu", "");
}

static int close_keys(void **state) {
    end_test(state);
    party_free(&us);
    return 0;
}

static tfhex_batch *looks_up(const tfhex_ciphertext *ciphertext, const uint64_t *values) {
    tfhex_batch *out = empty();
    OK(tfhex_lookup(us.stream, out, upload(ciphertext), table_of(TABLE, 4)));
    HOLDS(out, applied(TABLE, values, 4), 4);
    return out;
}

static void classic_files_compute(void **state) {
    open_keys("classic.secret", "classic.eval");
    looks_up(rows("fresh.rows"), BITS);
    looks_up(rows("computed.rows"), DIGITS);
    looks_up(rows("small.rows"), DIGITS);
    looks_up(rows("switched.rows"), DIGITS);
    tfhex_bounds bounds;
    OK(tfhex_ciphertext_bounds(&bounds, rows("negative.rows"), 3));
    assert_true(bounds.min == -3 && bounds.max == 0 && bounds.space == 4 && bounds.noise > 0);
    HOLDS(upload(rows("negative.rows")), ((uint64_t[]){-UINT64_C(3), -UINT64_C(2), 0, -UINT64_C(1)}), 4);

    tfhex_batch *out = empty();
    OK(tfhex_lookup_encrypted(us.stream, out, upload(rows("computed.rows")), upload(rows("table.rows"))));
    HOLDS(out, applied(DIGITS, DIGITS, 4), 4);
    OK(tfhex_external_product(us.stream, out, upload(rows("ggsw.rows")), upload(rows("glwe.rows"))));
    uint64_t *products = scratch(4 * us.size, sizeof *products);
    for (size_t i = 0; i < 4 * us.size; i++)
        products[i] = BITS[i / us.size] * DIGITS[i % 4];
    HOLDS(out, products, 4 * us.size);
}

static void multi_bit_gaussian_files_compute(void **state) {
    open_keys("grouped.secret", "grouped.eval");
    looks_up(rows("grouped.rows"), DIGITS);
}

/* The keys came from the seed of 32 bytes of 1. The keyswitch key is used with 32 bits. */
static void both_keys_of_a_narrow_set_compute(void **state) {
    open_keys("narrow.secret", "narrow.eval");
    looks_up(rows("narrow.rows"), DIGITS);
    party again = {0};
    OK(tfhex_evalkey_generate(&again.key, us.secret));
    expect_same(bytes_of(EVALKEY(again.key)), frozen("narrow.eval"));
    party_free(&again);

    party narrow = party_of_narrow_key(&us);
    close_keys(state);
    us = narrow;
    party_open(&us, "cpu", "");
    looks_up(download(encrypt(TFHEX_LWE, DIGITS, 4, 3)), DIGITS);
}

static void public_keys_and_packed_results_compute(void **state) {
    open_keys("classic.secret", "extended.eval");
    looks_up(rows("compact.rows"), DIGITS);
    static const char *const keys[] = {"classic.public", "dedicated.public"};
    tfhex_batch *out = NULL;
    for (size_t i = 0; i < COUNT(keys); i++) {
        const any key = thaw(TFHEX_OBJECT_PUBLICKEY, keys[i]);
        tfhex_ciphertext *list = NULL;
        OK(tfhex_public_encrypt(&list, key.public_key, DIGITS, 4, 3));
        out = looks_up(keep_ciphertext(list), DIGITS);
        any_free(key);
    }
    uint64_t values[4];
    OK(tfhex_pack(us.stream, out, out));
    OK(tfhex_lwe_decrypt(values, 4, us.secret, download(out)));
    assert_memory_equal(values, applied(TABLE, DIGITS, 4), sizeof values);
    OK(tfhex_lwe_decrypt(values, 4, us.secret, rows("packed.rows")));
    assert_memory_equal(values, DIGITS, sizeof values);
}

static void expect_integers(const char *name, tfhex_type type, const int64_t *values, size_t count) {
    const tfhex_ciphertext *stored = rows(name);
    uint64_t words[4];
    assert_true(tfhex_ciphertext_type(stored).encoding == type.encoding &&
                tfhex_ciphertext_type(stored).bits == type.bits);
    OK(tfhex_integer_decrypt(words, count, us.secret, stored));
    assert_memory_equal(words, values, count * sizeof *words);
}

/* They are fresh, computed and packed. The second holds 3 + 3 with its carries. */
static void files_keep_their_types(void **state) {
    us = (party){.secret = thaw(TFHEX_OBJECT_SECRET, "classic.secret").secret};
    expect_integers("signed.rows", (tfhex_type){TFHEX_SIGNED, 4}, (int64_t[]){-8, 7, -1, 0}, 4);
    expect_integers("carried.rows", (tfhex_type){TFHEX_UNSIGNED, 2}, (int64_t[]){2}, 1);
    expect_integers("wires.rows", (tfhex_type){TFHEX_WIRES, 3}, (int64_t[]){6, 1}, 2);
    assert_int_equal(tfhex_ciphertext_type(rows("fresh.rows")).encoding, TFHEX_UNTYPED);
}

/* The secret of its dedicated public key is its own, as a TFHE-rs key's is. The 70 rows fill more than one bin. */
static void an_imported_dedicated_secret_decrypts(void **state) {
    us = (party){.secret = thaw(TFHEX_OBJECT_SECRET, "imported.secret").secret};
    uint64_t values[70];
    OK(tfhex_lwe_decrypt(values, COUNT(values), us.secret, rows("imported.rows")));
    for (size_t i = 0; i < COUNT(values); i++)
        assert_int_equal(values[i], i % 3);
}

/* The classic keys came from the seed 0, 1, ..., 31. */
static void a_seed_still_gives_the_same_keys(void **state) {
    open_keys("classic.secret", "classic.eval");
    uint8_t seed[32];
    for (size_t i = 0; i < sizeof seed; i++)
        seed[i] = (uint8_t)i;
    party again = {0};
    OK(tfhex_secret_from_seed(&again.secret, tfhex_secret_params(us.secret), seed, sizeof seed));
    expect_same(bytes_of(SECRET(again.secret)), frozen("classic.secret"));
    OK(tfhex_evalkey_generate(&again.key, us.secret));
    expect_same(bytes_of(EVALKEY(again.key)), frozen("classic.eval"));
    party_free(&again);
}

int frozen_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(classic_files_compute, close_keys),
        cmocka_unit_test_teardown(multi_bit_gaussian_files_compute, close_keys),
        cmocka_unit_test_teardown(both_keys_of_a_narrow_set_compute, close_keys),
        cmocka_unit_test_teardown(public_keys_and_packed_results_compute, close_keys),
        cmocka_unit_test_teardown(files_keep_their_types, close_keys),
        cmocka_unit_test_teardown(an_imported_dedicated_secret_decrypts, close_keys),
        cmocka_unit_test_teardown(a_seed_still_gives_the_same_keys, close_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
