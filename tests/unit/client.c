/* Keys, encryption and decryption, checked against the definitions rather than against each other. */
#include "support.h"

#include "client/secret.h"

#include <sys/wait.h>
#include <unistd.h>

static tfhex_secret *fresh_secret(const char *set) {
    tfhex_params *params = params_from(set);
    tfhex_secret *secret = NULL;
    OK(tfhex_secret_generate(&secret, params));
    tfhex_params_free(params);
    return secret;
}

static void glwe_bodies_are_exact_products(void **state) {
    tfhex_secret *secret = fresh_secret("2bit");
    const size_t size = 512, dimension = 2048;
    const uint64_t *values = random_values(size, 4);
    tfhex_ciphertext *ciphertext = NULL;
    OK(tfhex_glwe_encrypt(&ciphertext, secret, values, size, 3));
    const uint64_t *words = tfhex_ciphertext_words(keep_ciphertext(ciphertext));
    uint64_t *product = scratch(size, sizeof *product), *phases = scratch(size, sizeof *phases);
    for (size_t first = 0; first < dimension; first += size)
        schoolbook_add(product, secret->large + first, words + first, size);
    OK(tfhex_decrypt_phases(phases, size, secret, ciphertext));
    for (size_t j = 0; j < size; j++) {
        assert_int_equal(phases[j], words[dimension + j] - product[j]);
        assert_true(llabs((int64_t)(phases[j] - (values[j] << 61))) <= 1 << 17);
    }
    tfhex_secret_free(secret);
}

static tfhex_secret *secret_with(const char *set, const uint64_t *bits) {
    tfhex_params *params = params_from(set);
    tfhex_secret *secret = NULL;
    OK(tfx_secret_from_bits(&secret, params, bits));
    tfhex_params_free(params);
    return secret;
}

static void multi_bit_keys_mark_each_pattern(void **state) {
    enum { SIZE = 128, ROWS = 2 * 8 * 2 }; /* steps, patterns, and GLWE rows in a GGSW */
    uint64_t *bits = random_values(SIZE + 6, 2), *phases = scratch((size_t)ROWS * SIZE, sizeof *phases);
    memcpy(bits + SIZE, (uint64_t[]){1, 1, 0, 0, 0, 1}, 6 * sizeof *bits);
    tfhex_secret *secret = secret_with(multi_bit_set(3, 2, SIZE), bits);
    tfhex_evalkey *key = NULL;
    OK(tfhex_evalkey_generate(&key, secret));
    OK(tfx_phases(secret, TFHEX_GLWE, phases, key->keys[TFX_FOR_BOOTSTRAP].words, ROWS));
    const uint64_t weight = UINT64_C(1) << (64 - 22);
    for (size_t ggsw = 0; ggsw < ROWS / 2; ggsw++)
        assert_int_equal(torus_round(phases[(2 * ggsw + 1) * SIZE], weight), ggsw == 6 || ggsw == 8 + 1 ? weight : 0);
    tfhex_evalkey_free(key);
    tfhex_secret_free(secret);
}

static void the_grouping_is_part_of_a_key(void **state) {
    const uint64_t *bits = random_values(128 + 12, 2);
    tfhex_secret *threes = secret_with(multi_bit_set(3, 4, 128), bits),
                 *fours = secret_with(multi_bit_set(4, 3, 128), bits);
    tfhex_ciphertext *ciphertext = NULL;
    uint64_t value = 1;
    OK(tfhex_lwe_encrypt(&ciphertext, threes, &value, 1, 1));
    REFUSED(KEY, "parameter set", tfhex_lwe_decrypt(&value, 1, fours, keep_ciphertext(ciphertext)));
    tfhex_secret_free(threes);
    tfhex_secret_free(fours);
}

/* Mean, variance and kurtosis, which tell the two distributions apart. */
static void check_noise(const char *set, tfhex_kind kind, const char *deviation_name, double kurtosis) {
    enum { SAMPLES = 32768 };
    tfhex_secret *secret = fresh_secret(set);
    tfhex_ciphertext *zeros = NULL;
    uint64_t *phases = scratch(SAMPLES, sizeof *phases);
    OK(tfhex_encrypt(&zeros, secret, kind, 2, phases, SAMPLES, 0));
    OK(tfhex_decrypt_phases(phases, SAMPLES, secret, zeros));
    const double deviation = figure(tfhex_secret_params(secret), deviation_name);
    double moments[5] = {0};
    for (size_t i = 0; i < SAMPLES; i++)
        for (int power = 1; power <= 4; power++)
            moments[power] += pow((double)(int64_t)phases[i] * 0x1p-64 / deviation, power) / (double)SAMPLES;
    assert_near(moments[1], 0, 0.04);
    assert_near(moments[2], 1, 0.06);
    assert_near(moments[4], kurtosis, 0.4);
    tfhex_ciphertext_free(zeros);
    tfhex_secret_free(secret);
}

static void noise_has_the_stated_distribution(void **state) {
    check_noise("4bit", TFHEX_LWE, "glwe_deviation", 1.8);
    check_noise("4bit", TFHEX_LWE_SMALL, "lwe_deviation", 1.8);
    check_noise("6bit", TFHEX_GLWE, "glwe_deviation", 1.8);
    check_noise("4bit-gaussian", TFHEX_LWE_SMALL, "lwe_deviation", 3);
    check_noise("4bit-gaussian", TFHEX_GLWE, "glwe_deviation", 3);
}

static size_t bits_set(const uint64_t *words, const uint64_t *against, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += (size_t)__builtin_popcountll(words[i] ^ (against ? against[i] : 0));
    return total;
}

static void keys_and_masks_are_fresh(void **state) {
    tfhex_secret *one = fresh_secret("4bit"), *two = fresh_secret("4bit");
    assert_in_range(bits_set(one->large, NULL, 2048), 850, 1200);
    assert_in_range(bits_set(one->small, NULL, 918), 350, 570);
    assert_in_range(bits_set(one->large, two->large, 2048), 850, 1200);
    assert_in_range(bits_set(one->large, one->small, 918), 350, 570);

    const uint64_t zeros[2] = {0};
    int channel[2];
    assert_int_equal(pipe(channel), 0);
    const pid_t child = fork();
    tfhex_ciphertext *own = NULL;
    OK(tfhex_lwe_encrypt(&own, one, zeros, 2, 0));
    const uint64_t *words = tfhex_ciphertext_words(keep_ciphertext(own));
    uint64_t theirs[64];
    if (child == 0)
        _exit(write(channel[1], words, sizeof theirs) != sizeof theirs);
    assert_int_equal(read(channel[0], theirs, sizeof theirs), sizeof theirs);
    waitpid(child, NULL, 0);
    assert_in_range(bits_set(words, theirs, 64), 1800, 2300);
    assert_in_range(bits_set(words, words + 2049, 64), 1800, 2300);
    tfhex_secret_free(one);
    tfhex_secret_free(two);
}

static void bad_encryptions_are_refused(void **state) {
    tfhex_secret *secret = fresh_secret("4bit");
    const uint64_t values[] = {1, 8};
    tfhex_ciphertext *made = (tfhex_ciphertext *)secret;
    REFUSED(RANGE, "exceeds the stated maximum of 7", tfhex_lwe_encrypt(&made, secret, values, 2, 7));
    assert_null(made);
    REFUSED(RANGE, "values here end at 15", tfhex_lwe_encrypt(&made, secret, values, 2, 16));
    REFUSED(ARGUMENT, "2048 values", tfhex_glwe_encrypt(&made, secret, values, 2, 15));
    REFUSED(ARGUMENT, "16 values", tfhex_table_encrypt(&made, secret, values, 2, 15));
    REFUSED(ARGUMENT, "power of two", tfhex_encrypt(&made, secret, TFHEX_LWE, 12, values, 2, 8));
    REFUSED(ARGUMENT, "TFHEX_GGSW", tfhex_encrypt(&made, secret, TFHEX_GGSW, 16, values, 2, 8));
    REFUSED(ARGUMENT, "`values` is null", tfhex_lwe_encrypt(&made, secret, NULL, 2, 8));
    REFUSED(ARGUMENT, "`secret` is null", tfhex_lwe_encrypt(&made, NULL, values, 2, 8));
    REFUSED(ARGUMENT, "`ciphertext` is null", tfhex_lwe_encrypt(NULL, secret, values, 2, 8));
    tfhex_secret_free(secret);
}

static void doubtful_decryptions_are_refused(void **state) {
    tfhex_secret *secret = fresh_secret("4bit"), *other = fresh_secret("4bit"), *smaller_set = fresh_secret("2bit");
    const uint64_t values[] = {1, 8};
    uint64_t out[3] = {77, 77, 77};
    tfhex_ciphertext *made = NULL;
    OK(tfhex_lwe_encrypt(&made, secret, values, 2, 8));
    keep_ciphertext(made);
    REFUSED(KEY, "different keys", tfhex_lwe_decrypt(out, 2, other, made));
    REFUSED(KEY, "set 4bit, but the secret key is for 2bit", tfhex_lwe_decrypt(out, 2, smaller_set, made));
    REFUSED(ARGUMENT, "holds 2 values", tfhex_lwe_decrypt(out, 3, secret, made));
    REFUSED(ARGUMENT, "needs TFHEX_GLWE", tfhex_glwe_decrypt(out, 2, secret, made));
    const tfhex_bounds honest = made->bounds[1];
    made->bounds[1].max = 32;
    REFUSED(RANGE, "row 1 ranges from 0 to 32", tfhex_lwe_decrypt(out, 2, secret, made));
    made->bounds[1].max = 7;
    REFUSED(RANGE, "row 1 decrypts to a value outside", tfhex_lwe_decrypt(out, 2, secret, made));
    made->bounds[1] = honest;
    made->bounds[1].noise = 0.002;
    REFUSED(NOISE, "row 1 is too noisy", tfhex_lwe_decrypt(out, 2, secret, made));
    assert_true(out[0] == 77 && out[1] == 77);
    made->bounds[1] = honest;
    OK(tfhex_lwe_decrypt(out, 2, secret, made));
    assert_true(out[0] == 1 && out[1] == 8 && out[2] == 77);
    tfhex_secret_free(secret);
    tfhex_secret_free(other);
    tfhex_secret_free(smaller_set);
}

int client_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(glwe_bodies_are_exact_products),   TEST(multi_bit_keys_mark_each_pattern),
        TEST(the_grouping_is_part_of_a_key),    TEST(noise_has_the_stated_distribution),
        TEST(keys_and_masks_are_fresh),         TEST(bad_encryptions_are_refused),
        TEST(doubtful_decryptions_are_refused),
    };
    return cmocka_run_group_tests_name("client", tests, NULL, NULL);
}
