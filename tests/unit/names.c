/* What the library says of keys whose set somebody else chose: borrowed names, weak public keys and guessed noise. */
#include "support.h"

#include "objects/objects.h"
#include "params/noise.h"

#ifdef TFHEX_HAS_TFHE_RS
#include "format/tfhe_rs/sets.h"
#endif

#include <stdio.h>

/* The figures of 4bit but for its noise, which `lines` must give. */
static tfhex_params *like_4bit(const char *lines) {
    char text[512];
    (void)snprintf(text, sizeof text,
                   "lwe_dimension = 918\nglwe_dimension = 1\npolynomial_size = 2048\npbs_base_log = 23\npbs_level = 1\n"
                   "ks_base_log = 4\nks_level = 4\nmessage_modulus = 4\ncarry_modulus = 4\n%s",
                   lines);
    return params_from(text);
}

#define USUAL_NOISE "lwe_noise = tuniform 45\nglwe_noise = tuniform 17\n"
#define NO_NOISE "lwe_noise = gaussian 0\nglwe_noise = gaussian 0\ninsecure = yes\n"

/* Writes a public key, and reads it back in its place. Writing that again must give the same bytes. */
static tfhex_status store_and_read(tfhex_publickey **key) {
    tfhex_sink *first = NULL, *second = NULL;
    tfhex_source *source = NULL;
    OK(tfhex_sink_to_memory(&first));
    OK(tfhex_sink_to_memory(&second));
    OK(tfhex_publickey_write(first, *key));
    tfhex_publickey_free(*key);
    OK(tfhex_source_from_memory(&source, tfhex_sink_bytes(first), tfhex_sink_size(first)));
    const tfhex_status status = tfhex_publickey_read(key, source);
    if (status == TFHEX_OK) {
        OK(tfhex_publickey_write(second, *key));
        assert_int_equal(tfhex_sink_size(second), tfhex_sink_size(first));
        assert_memory_equal(tfhex_sink_bytes(second), tfhex_sink_bytes(first), tfhex_sink_size(first));
    }
    tfhex_source_free(source);
    tfhex_sink_free(first);
    tfhex_sink_free(second);
    return status;
}

/* A public key of that set, which it frees. */
static tfhex_publickey *public_key_of(tfhex_params *params) {
    tfhex_secret *secret = NULL;
    tfhex_publickey *key = NULL;
    OK(tfhex_secret_generate(&secret, params));
    OK(tfhex_publickey_generate(&key, secret));
    tfhex_secret_free(secret);
    tfhex_params_free(params);
    return key;
}

static void only_its_own_figures_get_a_built_in_name(void **state) {
    static const char *const cases[][2] = {
        {USUAL_NOISE "name = 4bit", "4bit"},
        {USUAL_NOISE "name = default", "default"},
        {NO_NOISE "name = 4bit", "not-4bit"},
        {NO_NOISE "name = 4BIT", "not-4bit"},
        {NO_NOISE "name = default", "not-4bit"},
        {NO_NOISE "name = PARAM_MESSAGE_2_CARRY_2", "not-4bit"},
        {USUAL_NOISE "name = 4bit\nfailure_log2 = -10", "not-4bit"},
        {USUAL_NOISE "name = 6bit", "not-6bit"},
        {NO_NOISE "name = 4bit-mine", "4bit-mine"},
        {NO_NOISE "name = 4", "4"}, /* which ends other lines of the built-in texts */
        {NO_NOISE "name = insecure-test", "insecure-test"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        tfhex_params *params = like_4bit(cases[i][0]);
        assert_string_equal(tfhex_params_name(params), cases[i][1]);
        tfhex_publickey *key = public_key_of(params);
        OK(store_and_read(&key));
        assert_string_equal(tfhex_params_name(tfhex_publickey_params(key)), cases[i][1]);
        assert_int_equal(figure(tfhex_publickey_params(key), "name_borrowed"), strncmp(cases[i][1], "not-", 4) == 0);
        tfhex_publickey_free(key);
    }
}

static void a_public_key_with_too_little_noise_of_its_own_is_refused(void **state) {
    const tfx_distribution weak[] = {tfx_tuniform(16), {.gaussian = true}};
    for (size_t i = 0; i < COUNT(weak); i++) {
        tfhex_publickey *key = public_key_of(params_from("4bit"));
        key->noise = weak[i];
        assert_int_not_equal(store_and_read(&key), TFHEX_OK);
        assert_non_null(strstr(tfhex_last_error(), "too small for 128-bit security"));
    }
}

/* V1_7_PARAM_GPU_MESSAGE_1_CARRY_1_KS_PBS_TUNIFORM_2M128 but for the small key's noise, which is truly `tuniform 50`.
 */
#define GPU_1_1                                                                                                        \
    "lwe_dimension = 759\nglwe_dimension = 1\npolynomial_size = 2048\nglwe_noise = tuniform 17\npbs_base_log = 23\n"   \
    "pbs_level = 1\nks_base_log = 3\nks_level = 4\nmessage_modulus = 2\ncarry_modulus = 2\n"

/* The first text is what release 0.1.0 stored for a server key of that set. */
static void converted_keys_open_and_own_up_to_their_guess(void **state) {
    static const char *const cases[][2] = {
        {GPU_1_1 "name = tfhe-rs\nlwe_noise = tuniform 49", "tfhe-rs-assumed-noise"},
        {GPU_1_1 "name = tfhe-rs\nlwe_noise = tuniform 50\nfailure_log2 = -48", "tfhe-rs"},
        {GPU_1_1 "name = mine\nlwe_noise = tuniform 49", "mine"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        tfhex_publickey *key = public_key_of(params_from(cases[i][0]));
        OK(store_and_read(&key));
        assert_string_equal(tfhex_params_name(tfhex_publickey_params(key)), cases[i][1]);
        assert_int_equal(figure(tfhex_publickey_params(key), "noise_assumed"), i == 0);
        assert_int_equal(figure(tfhex_publickey_params(key), "name_borrowed"), 0);
        tfhex_publickey_free(key);
    }
}

#ifdef TFHEX_HAS_TFHE_RS
static tfhex_params found;

/* As for a server key of that shape that bears TFHE-rs's usual weight. */
static tfhex_status server_set(tfx_rs_shape shape, const tfhex_params *given) {
    const uint64_t weight = (shape.message_modulus * shape.carry_modulus - 1) / (shape.message_modulus - 1);
    return tfx_rs_server_set(&found, shape, shape.grouping > 1 ? TFX_ROUNDING_GROUPED : TFX_ROUNDING_CENTRED, weight,
                             given);
}

static void published_sets_that_miss_the_limit_must_be_given(void **state) {
    const tfx_rs_shape gpu = {759, 1, 2048, {23, 1}, {3, 4}, 1, 2, 2};
    REFUSED(PARAMS, "2^-48.8", server_set(gpu, NULL));
    tfhex_params *given = params_from(GPU_1_1 "lwe_noise = tuniform 50\nfailure_log2 = -48");
    OK(server_set(gpu, given));
    assert_true(found.lwe_noise.bound_log == 50 && figure(&found, "max_weight") >= 3);
    tfhex_params_free(given);

    /* The shapes of five TUniform 2M64 sets of v1_0, which would pass with Gaussian noise. */
    REFUSED(PARAMS, "2^-121.0", server_set((tfx_rs_shape){880, 1, 2048, {22, 1}, {3, 5}, 4, 4, 4}, NULL));
    REFUSED(PARAMS, "2^-123.5", server_set((tfx_rs_shape){800, 4, 512, {22, 1}, {3, 4}, 4, 2, 2}, NULL));
    REFUSED(PARAMS, "2^-126.9", server_set((tfx_rs_shape){1120, 1, 32768, {7, 5}, {1, 23}, 4, 16, 16}, NULL));
}

static void published_sets_get_their_noise_and_others_a_guess(void **state) {
    for (size_t i = 0; tfhex_params_builtin(i); i++) {
        tfhex_params *builtin = params_from(tfhex_params_builtin(i));
        if (strstr(tfx_builtin_texts[i], "\nalias = V1_")) {
            OK(server_set(tfx_rs_shape_of(builtin), NULL));
            assert_string_equal(found.name, builtin->name);
        }
        tfhex_params_free(builtin);
    }
    /* A Gaussian set that could bear TUniform noise too. */
    OK(server_set((tfx_rs_shape){1120, 1, 65536, {8, 4}, {3, 7}, 4, 16, 16}, NULL));
    assert_true(found.lwe_noise.gaussian && figure(&found, "noise_assumed") == 0);
    assert_near(found.lwe_noise.deviation, 2.5568e-8, 1e-12);

    OK(server_set((tfx_rs_shape){760, 1, 2048, {23, 1}, {3, 4}, 1, 2, 2}, NULL));
    assert_string_equal(found.name, "tfhe-rs-assumed-noise");
    assert_true(found.lwe_noise.bound_log == 49 && figure(&found, "noise_assumed") == 1);
}
#endif

int names_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_its_own_figures_get_a_built_in_name),
        TEST(a_public_key_with_too_little_noise_of_its_own_is_refused),
        TEST(converted_keys_open_and_own_up_to_their_guess),
#ifdef TFHEX_HAS_TFHE_RS
        TEST(published_sets_that_miss_the_limit_must_be_given),
        TEST(published_sets_get_their_noise_and_others_a_guess),
#endif
    };
    return cmocka_run_group_tests_name("names", tests, NULL, NULL);
}
