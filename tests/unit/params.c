/* Parameter sets: the built-in ones, the noise model, and the text format. */
#include "support.h"

#include "params/noise.h"

#include <stdio.h>
#include <unistd.h>

static const char four_bits[] = "lwe_dimension = 918\nglwe_dimension = 1\npolynomial_size = 2048\n"
                                "lwe_noise = tuniform 45\nglwe_noise = tuniform 17\n"
                                "pbs_base_log = 23\npbs_level = 1\nks_base_log = 4\nks_level = 4\n"
                                "message_modulus = 4\ncarry_modulus = 4\n";

static char *replaced(const char *text, const char *old, const char *with) {
    const size_t size = strlen(text) * (1 + strlen(with)) + 1;
    char *result = scratch(size, 1);
    size_t length = 0;
    assert_non_null(strstr(text, old));
    for (const char *found = NULL; (found = strstr(text, old)); text = found + strlen(old))
        length += (size_t)snprintf(result + length, size - length, "%.*s%s", (int)(found - text), text, with);
    (void)snprintf(result + length, size - length, "%s", text);
    return result;
}

static tfhex_status parse(const char *text, size_t length) {
    tfhex_params *params = NULL;
    const tfhex_status status = tfhex_params_parse(&params, text, length);
    assert_true((status == TFHEX_OK) == (params != NULL));
    if (params)
        assert_int_equal(tfhex_params_row_words(params, TFHEX_LWE_SMALL), 919);
    tfhex_params_free(params);
    return status;
}

static tfhex_status parse_with(const char *old, const char *with) {
    const char *text = replaced(four_bits, old, with);
    return parse(text, strlen(text));
}

static void sets_answer_to_their_names(void **state) {
    static const char *const names[][2] = {
        {"default", "4bit"},
        {"4BIT", "4bit"},
        {"PARAM_MESSAGE_2_CARRY_2", "4bit"},
        {"param_message_2_carry_2_ks_pbs_tuniform_2m128", "4bit"},
        {"V1_7_PARAM_MESSAGE_1_CARRY_1_KS_PBS_TUNIFORM_2M128", "2bit"},
        {"v1_4_Param_Message_3_Carry_3_KS_PBS_TUniform_2M128", "6bit"},
        {"V1_7_PARAM_MESSAGE_4_CARRY_4_KS_PBS_TUNIFORM_2M128", "8bit"},
        {"PARAM_MESSAGE_2_CARRY_2_KS_PBS_GAUSSIAN_2M128", "4bit-gaussian"},
        {"PARAM_GPU_MULTI_BIT_GROUP_4_MESSAGE_1_CARRY_1_KS_PBS_TUNIFORM_2M128", "2bit-group4"},
        {"PARAM_GPU_MULTI_BIT_GROUP_4_MESSAGE_2_CARRY_2_KS_PBS", "4bit-group4"},
        {"V1_7_PARAM_GPU_MULTI_BIT_GROUP_4_MESSAGE_3_CARRY_3_KS_PBS_TUNIFORM_2M128", "6bit-group4"},
    };
    for (size_t i = 0; i < COUNT(names); i++) {
        tfhex_params *params = params_from(names[i][0]);
        assert_string_equal(tfhex_params_name(params), names[i][1]);
        tfhex_params_free(params);
    }
    tfhex_params *params = NULL;
    REFUSED(PARAMS, "4bit, 4bit-fast, 4bit-gaussian, 4bit-group4, 4bit-turbo, 6bit",
            tfhex_params_find(&params, "5bit"));
    REFUSED(ARGUMENT, "`name` is null", tfhex_params_find(&params, NULL));
    assert_null(params);
}

static void only_sets_that_say_so_are_insecure(void **state) {
    size_t count = 0;
    for (const char *name = NULL; (name = tfhex_params_builtin(count)); count++) {
        tfhex_params *params = params_from(name);
        assert_string_equal(tfhex_params_name(params), name);
        assert_int_equal(figure(params, "insecure") != 0, strstr(name, "insecure") != NULL);
        assert_true(figure(params, "failure_log2") == -128);
        tfhex_params_free(params);
    }
    assert_true(count >= 5);
    assert_null(tfhex_params_builtin(count + 7));
}

/* TFHE-rs's GPU sets in groups of 2 and 3, which are not built in. */
#define GPU_SET(grouping, n, k, size, lwe, glwe, pbs_base_log, pbs_level, ks_base_log, ks_level, modulus)              \
    "grouping = " #grouping "\nlwe_dimension = " #n "\nglwe_dimension = " #k "\npolynomial_size = " #size              \
    "\nlwe_noise = tuniform " #lwe "\nglwe_noise = tuniform " #glwe "\npbs_base_log = " #pbs_base_log                  \
    "\npbs_level = " #pbs_level "\nks_base_log = " #ks_base_log "\nks_level = " #ks_level                              \
    "\nmessage_modulus = " #modulus "\ncarry_modulus = " #modulus

static void the_model_gives_the_published_failure_rates(void **state) {
    static const struct {
        const char *set;
        double weight, failure_log2;
    } published[] = {{"2bit", 3, -144.322},
                     {"4bit", 5, -129.581},
                     {"6bit", 9, -128.992},
                     {"8bit", 17, -141.559},
                     {"4bit-gaussian", 5, -128.597},
                     /* The KS32 set, with its small key's noise scaled from 32-bit words to ours. */
                     {GPU_SET(1, 918, 1, 2048, 45, 17, 23, 1, 4, 4, 4), 5, -129.581},
                     {GPU_SET(2, 800, 2, 1024, 48, 17, 22, 1, 4, 3, 2), 3, -136.056},
                     {GPU_SET(2, 918, 1, 4096, 45, 3, 21, 1, 3, 5, 4), 5, -140.341},
                     {GPU_SET(2, 998, 1, 16384, 43, 3, 14, 2, 3, 6, 8), 9, -135.674},
                     {GPU_SET(3, 918, 4, 512, 45, 17, 22, 1, 5, 3, 2), 3, -131.536},
                     {GPU_SET(3, 879, 1, 2048, 46, 17, 14, 2, 2, 8, 4), 5, -128.29},
                     {GPU_SET(3, 999, 1, 16384, 43, 3, 14, 2, 3, 6, 8), 9, -147.007},
                     {"2bit-group4", 3, -145.02},
                     {"4bit-group4", 5, -134.345},
                     {"6bit-group4", 9, -130.951}};
    for (size_t i = 0; i < COUNT(published); i++) {
        tfhex_params *params = params_from(published[i].set);
        double failure_log2 = 0;
        OK(tfhex_params_failure(&failure_log2, params, published[i].weight));
        assert_near(failure_log2, published[i].failure_log2, 0.01);
        assert_true(figure(params, "max_weight") >= published[i].weight);
        tfhex_params_free(params);
    }
    tfhex_params *params = params_from("4bit");
    assert_near(figure(params, "bootstrap_variance"), 1.1835e-9, 1e-13);
    assert_near(figure(params, "keyswitch_variance"), 2.3345e-7, 1e-11);
    assert_near(figure(params, "modulus_switch_variance"), 1.1399e-6, 1e-10);
    assert_true(figure(params, "max_weight") == 6 && figure(params, "pbs_base_log") == 23);
    double value = 7;
    REFUSED(ARGUMENT, "no figure \"colour\"", tfhex_params_get(&value, params, "colour"));
    assert_true(value == 7);
    tfhex_params_free(params);
}

static void the_fast_set_takes_weight_5(void **state) {
    tfhex_params *params = params_from("4bit-fast");
    assert_true(figure(params, "grouping") == 5 && tfhex_params_space(params) == 16);
    assert_true(figure(params, "max_weight") >= 5);
    tfhex_params_free(params);
}

static double switch_variance_with(const char *lines) {
    tfhex_params *params = params_from(replaced(four_bits, "pbs_base_log = 23", lines));
    const double variance = figure(params, "modulus_switch_variance");
    tfhex_params_free(params);
    return variance;
}

static void groupings_choose_their_switch(void **state) {
    const double classic = switch_variance_with("pbs_base_log = 22");
    const double grouped = switch_variance_with("pbs_base_log = 22\ngrouping = 3\nfailure_log2 = -64");
    assert_near(grouped / classic, (306 * 7 / 8.0 + 1) / 12 / (918 / 48.0), 1e-9);
    assert_true(switch_variance_with("pbs_base_log = 22\nmodulus_switch = centred\ngrouping = 3") == classic);
    REFUSED(PARAMS, "918 is not a multiple of 4", parse_with("ks_level = 4", "ks_level = 4\ngrouping = 4"));
    REFUSED(PARAMS, "grouping must be a whole number from 1 to 5",
            parse_with("ks_level = 4", "ks_level = 4\ngrouping = 6"));
    REFUSED(PARAMS, "line 10: grouping", parse_with("ks_level = 4", "ks_level = 4\ngrouping = 0"));
    REFUSED(PARAMS, "needs a grouping", parse_with("ks_level = 4", "ks_level = 4\nmodulus_switch = grouped"));
    REFUSED(PARAMS, "centred, standard or grouped", parse_with("ks_level = 4", "ks_level = 4\nmodulus_switch = none"));
}

static void text_is_read_as_people_save_it(void **state) {
    OK(parse_with("\n", "\r\n"));
    OK(parse_with("\n", "\r"));
    OK(parse_with("\n", "  # a comment = 3\n\n \t\n"));
    OK(parse_with(" = ", "="));
    OK(parse_with(" ", "\t"));
    OK(parse_with(" ", "\xC2\xA0"));
    OK(parse_with("lwe_dimension = 918", "\xEF\xBB\xBFLWE_Dimension = 918"));
    OK(parse(four_bits, strlen(four_bits) - 1));
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        const size_t length = 2 * strlen(four_bits) + 2;
        char *wide = scratch(length, 1);
        wide[big_endian] = '\xFF', wide[!big_endian] = '\xFE';
        for (size_t i = 0; four_bits[i]; i++)
            wide[2 + 2 * i + big_endian] = four_bits[i];
        OK(parse(wide, length));
        OK(parse(wide + 2, length - 2));
    }
}

/* Stored sets have such names. This one ends in a letter, a surrogate pair, half of a pair, and an ASCII letter. */
static void a_name_in_utf16_has_a_mark_for_each_unit_beyond_ascii(void **state) {
    static const uint16_t name[] = {'n', 'a', 'm', 'e', '=', 0xE9, 0xD83D, 0xDE00, 0xD83D, 'x', '\n'};
    const size_t units = COUNT(name) + strlen(four_bits);
    uint16_t *wide = memcpy(scratch(units, sizeof *wide), name, sizeof name);
    for (size_t i = 0; four_bits[i]; i++)
        wide[COUNT(name) + i] = (uint16_t)four_bits[i];
    tfhex_params *params = NULL;
    OK(tfhex_params_parse(&params, (const char *)wide, units * sizeof *wide));
    assert_string_equal(tfhex_params_name(params), "????x");
    tfhex_params_free(params);
    REFUSED(PARAMS, "cut short", parse((const char *)wide, units * sizeof *wide - 1));
}

static void mistakes_are_named_with_their_line(void **state) {
    REFUSED(PARAMS, "line 3: polynomial_size must be a power of two", parse_with("2048", "2000"));
    REFUSED(PARAMS, "line 3: polynomial_size", parse_with("2048", "2,048"));
    REFUSED(PARAMS, "line 1: lwe_dimension", parse_with("918", "1.000"));
    REFUSED(PARAMS, "line 1: lwe_dimension", parse_with("918", "-918"));
    REFUSED(PARAMS, "line 1: lwe_dimension", parse_with("918", ""));
    REFUSED(PARAMS, "line 4: lwe_noise", parse_with("tuniform 45", "tuniform"));
    REFUSED(PARAMS, "line 4: lwe_noise", parse_with("tuniform 45", "gaussian nan"));
    REFUSED(PARAMS, "line 7: there is no field \"pbs_levels\"", parse_with("pbs_level", "pbs_levels"));
    REFUSED(PARAMS, "line 7: \"pbs_level 1\" is not", parse_with("pbs_level =", "pbs_level"));
    REFUSED(PARAMS, "line 9: pbs_level is already set on line 7", parse_with("ks_level", "pbs_level"));
    REFUSED(PARAMS, "lacks a line `ks_level", parse_with("ks_level", "#"));
    REFUSED(PARAMS, "69, more than the 64 bits", parse_with("pbs_level = 1", "pbs_level = 3"));
    REFUSED(PARAMS, "at most half", parse_with("carry_modulus = 4", "carry_modulus = 512"));
    REFUSED(PARAMS, "lacks a line", parse("", 0));
    REFUSED(PARAMS, "not text", parse("abc\0e", 5));
    REFUSED(PARAMS, "longer than", parse(scratch(70000, 1), 70000));
}

static void unsafe_sets_need_saying_so(void **state) {
    REFUSED(PARAMS, "lwe_noise is too small", parse_with("tuniform 45", "tuniform 44"));
    REFUSED(PARAMS, "glwe_noise is too small", parse_with("tuniform 17", "gaussian 1e-15"));
    OK(parse_with("tuniform 45", "tuniform 44\ninsecure = yes"));
    REFUSED(PARAMS, "over the limit of 2^-128", parse_with("carry_modulus = 4", "carry_modulus = 8"));
    OK(parse_with("carry_modulus = 4", "carry_modulus = 8\nfailure_log2 = -30"));
    REFUSED(PARAMS, "over the limit", parse_with("ks_level = 4", "ks_level = 4\nmodulus_switch = standard"));
}

static void files_load_or_say_why_not(void **state) {
    char path[] = "/tmp/tfhex-params-XXXXXX";
    const int file = mkstemp(path);
    tfhex_params *params = NULL;
    REFUSED(PARAMS, path, tfhex_params_load(&params, path));
    assert_int_equal(write(file, four_bits, strlen(four_bits)), strlen(four_bits));
    OK(tfhex_params_load(&params, path));
    assert_string_equal(tfhex_params_name(params), "custom");
    tfhex_params_free(params);
    close(file);
    unlink(path);
    REFUSED(FILE, "No such file", tfhex_params_load(&params, path));
    REFUSED(FILE, "directory", tfhex_params_load(&params, "/tmp"));
    assert_null(params);
}

int params_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(sets_answer_to_their_names),
        TEST(only_sets_that_say_so_are_insecure),
        TEST(the_model_gives_the_published_failure_rates),
        TEST(the_fast_set_takes_weight_5),
        TEST(groupings_choose_their_switch),
        TEST(text_is_read_as_people_save_it),
        TEST(a_name_in_utf16_has_a_mark_for_each_unit_beyond_ascii),
        TEST(mistakes_are_named_with_their_line),
        TEST(unsafe_sets_need_saying_so),
        TEST(files_load_or_say_why_not),
    };
    return cmocka_run_group_tests_name("params", tests, NULL, NULL);
}
