/* Sets with a second bootstrap key, for narrow batches: their fields, their figures, their keys, and 4bit-turbo. */
#include "support.h"

#include "client/secret.h"
#include "params/gpu_shapes.h"
#include "params/noise.h"

#ifdef TFHEX_HAS_TFHE_RS
#include "format/tfhe_rs/sets.h"
#endif

#define PAIRS SMALL_SET(2, 30, 1, 512, 21, 1)

party party_of_narrow_key(const party *who) {
    const tfhex_params set = narrow_params(tfhex_secret_params(who->secret));
    party narrow = {.space = message_space(&set), .size = set.polynomial_size};
    OK(tfx_secret_from_bits(&narrow.secret, &set, who->secret->large));
    OK(tfx_evalkey_new(&narrow.key, &narrow.secret->owner));
    static const tfx_role roles[][2] = {{TFX_FOR_LOOKUP, TFX_FOR_LOOKUP}, {TFX_FOR_BOOTSTRAP, TFX_FOR_NARROW}};
    for (size_t i = 0; i < COUNT(roles); i++) {
        const tfx_key *to = &narrow.key->keys[roles[i][0]];
        memcpy(to->words, who->key->keys[roles[i][1]].words, tfx_layout_bytes(tfx_key_layout(&set, to->spec)));
    }
    return narrow;
}

static tfhex_status parse(const char *text) {
    tfhex_params *params = NULL;
    const tfhex_status status = tfhex_params_parse(&params, text, strlen(text));
    tfhex_params_free(params);
    return status;
}

static double figure_of(const char *set, const char *name) {
    tfhex_params *params = params_from(set);
    const double value = figure(params, name);
    tfhex_params_free(params);
    return value;
}

static void the_fields_are_checked(void **state) {
    assert_true(figure_of(PAIRS, "narrow_grouping") == 0 && figure_of(PAIRS, "ks_key_bits") == 64);
    assert_true(figure_of(PAIRS "narrow_grouping = 5", "narrow_grouping") == 5);
    assert_true(figure_of(PAIRS "ks_key_bits = 32", "ks_key_bits") == 32);
    OK(parse(PAIRS "narrow_grouping = 3\nmodulus_switch = standard\nks_key_bits = 64\nfailure_log2 = -40"));
    REFUSED(PARAMS, "2 is not above 2", parse(PAIRS "narrow_grouping = 2"));
    REFUSED(PARAMS, "30 is not a multiple of 4", parse(PAIRS "narrow_grouping = 4"));
    REFUSED(PARAMS, "from 2 to 5", parse(PAIRS "narrow_grouping = 6"));
    REFUSED(PARAMS, "use centred or standard", parse(PAIRS "narrow_grouping = 3\nmodulus_switch = grouped"));
    REFUSED(PARAMS, "ks_key_bits must be 32 or 64", parse(PAIRS "ks_key_bits = 48"));
}

static void the_figures_count_both_keys(void **state) {
    static const char *const sets[] = {SMALL_SET(2, 30, 1, 512, 18, 1) "modulus_switch = centred",
                                       SMALL_SET(5, 30, 1, 512, 18, 1) "modulus_switch = centred",
                                       SMALL_SET(2, 30, 1, 512, 18, 1) "narrow_grouping = 5",
                                       SMALL_SET(2, 30, 1, 512, 25, 1) "modulus_switch = centred",
                                       SMALL_SET(5, 30, 1, 512, 25, 1) "modulus_switch = centred",
                                       SMALL_SET(2, 30, 1, 512, 25, 1) "narrow_grouping = 5"};
    double variances[COUNT(sets)];
    for (size_t i = 0; i < COUNT(sets); i++)
        variances[i] = figure_of(sets[i], "bootstrap_variance");
    assert_true(variances[0] > variances[1] && variances[2] == variances[0]); /* rounding: more steps are noisier */
    assert_true(variances[3] < variances[4] && variances[5] == variances[4]); /* the FFT: larger bundles are */
    const double ggsws = 6 * 32, body_bytes = 2 * 512 * 8;
    assert_true(figure_of(sets[2], "key_file_bytes") - figure_of(sets[0], "key_file_bytes") == ggsws * body_bytes);
    assert_true(figure_of(sets[2], "key_bytes") - figure_of(sets[0], "key_bytes") == 2 * ggsws * body_bytes);
}

static party seeded_party(const char *set) {
    party who = {.params = params_from(set)};
    OK(tfhex_secret_from_seed(&who.secret, who.params, (uint8_t[32]){7}, 32));
    OK(tfhex_evalkey_generate(&who.key, who.secret));
    return who;
}

static void the_narrow_key_is_an_ordinary_key_with_its_own_seeds(void **state) {
    party both = seeded_party(PAIRS "narrow_grouping = 5"), one = seeded_party(PAIRS);
    const tfx_key *keys = both.key->keys;
    assert_memory_equal(tfhex_evalkey_key_id(both.key), tfhex_evalkey_key_id(one.key), TFHEX_KEY_ID_SIZE);
    assert_null(one.key->keys[TFX_FOR_NARROW].words);
    for (tfx_role role = TFX_FOR_LOOKUP; role <= TFX_FOR_BOOTSTRAP; role++) {
        const size_t bytes = tfx_layout_bytes(tfx_key_layout(one.params, keys[role].spec));
        assert_true(memcmp(keys[role].words, one.key->keys[role].words, bytes) == 0);
        assert_memory_not_equal(&keys[role].masks.seed, &keys[TFX_FOR_NARROW].masks.seed, sizeof(tfx_seed));
    }

    enum { ROWS = 1024 };
    const uint64_t *values = random_values(ROWS, 16), *entries = random_values(16, 16);
    us = party_of_narrow_key(&both);
    party_open(&us, "cpu", "");
    tfhex_batch *x = encrypt(TFHEX_LWE, values, ROWS, 15);
    OK(tfhex_lookup(us.stream, x, x, table_of(entries, 16)));
    HOLDS(x, applied(entries, values, ROWS), ROWS);
    const double model = tfx_bootstrap_variance(tfhex_secret_params(us.secret));
    assert_near(noise_variance(x, applied(entries, values, ROWS), ROWS) / model, 1, 0.3);
    party_free(&us);
    party_free(&both);
    party_free(&one);
}

static void the_search_finds_4bit_turbo(void **state) {
    tfhex_params *turbo = params_from("4bit-turbo"), *found = NULL;
    assert_true(figure(turbo, "assured_weight") >= 5 && figure(turbo, "security_bits") >= 132);
    const tfhex_params narrow = narrow_params(turbo);
    assert_true(tfx_is_fused(turbo, false) && tfx_is_fused(&narrow, false));
    OK(tfhex_params_search(&found, 4, 5, -128));
    char texts[2][TFX_PARAMS_TEXT_SIZE];
    memcpy(found->name, turbo->name, sizeof found->name);
    OK(tfx_params_print(texts[0], found));
    OK(tfx_params_print(texts[1], turbo));
    assert_string_equal(texts[0], texts[1]);
    tfhex_params_free(found);
    tfhex_params_free(turbo);
}

/* Such a key would be left with a narrow key of zeros. */
static void a_key_of_tfhe_rs_cannot_take_the_set(void **state) {
#ifdef TFHEX_HAS_TFHE_RS
    tfhex_params *turbo = params_from("4bit-turbo"), taken;
    const tfx_rs_shape shape = {885, 1, 2048, {21, 1}, {2, 8}, 3, 4, 4};
    REFUSED(KEY, "two bootstrap keys", tfx_rs_server_set(&taken, shape, TFX_ROUNDING_GROUPED, 5, turbo));
    tfhex_params_free(turbo);
#else
    skip();
#endif
}

int narrow_suite(void) {
    const struct CMUnitTest tests[] = {TEST(the_fields_are_checked), TEST(the_figures_count_both_keys),
                                       TEST(the_narrow_key_is_an_ordinary_key_with_its_own_seeds),
                                       TEST(the_search_finds_4bit_turbo), TEST(a_key_of_tfhe_rs_cannot_take_the_set)};
    fix_randomness();
    return cmocka_run_group_tests_name("narrow", tests, NULL, NULL);
}
