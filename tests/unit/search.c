/* What the library says of a set's security and sizes, and the search for a set. */
#include "support.h"

#include "params/gpu_shapes.h"
#include "params/search.h"
#include "params/security.h"

#include <limits.h>
#include <stdio.h>

static double failure_at(const tfhex_params *params, double weight) {
    double failure_log2 = 0;
    OK(tfhex_params_failure(&failure_log2, params, weight));
    return failure_log2;
}

/* An estimate covers longer keys too. One that is under 1% shorter still describes the key well. */
static bool has_estimate(const char *text, size_t dimension) {
    for (size_t estimated = dimension; 100 * estimated > 99 * dimension; estimated--) {
        char row[32];
        (void)snprintf(row, sizeof row, "\n#   %zu ", estimated);
        if (strstr(text, row))
            return true;
    }
    return false;
}

/* So a change to a key's length or noise fails here, until the estimator has been run again. */
static void every_set_records_its_estimates(void **state) {
    for (size_t i = 0; tfx_builtin_names[i]; i++) {
        tfhex_params *params = params_from(tfx_builtin_names[i]);
        const size_t dimensions[] = {params->lwe_dimension, large_dimension(params)};
        for (size_t key = 0; key < COUNT(dimensions); key++) {
            assert_true(has_estimate(tfx_builtin_texts[i], dimensions[key]));
        }
        assert_non_null(strstr(tfx_builtin_texts[i], "lattice-estimator, commit "));
        assert_int_equal(figure(params, "security_bits") >= 128, !params->insecure);
        tfhex_params_free(params);
    }
}

static void estimates_cover_only_what_was_estimated(void **state) {
    tfhex_params *params = params_from("4bit-gaussian"), changed = *params;
    assert_true(figure(params, "security_bits") > 128 && figure(params, "security_bits") < 133);
    changed.lwe_dimension--;
    assert_true(figure(&changed, "security_bits") == 0);
    changed.lwe_dimension += 2;
    assert_true(figure(&changed, "security_bits") == figure(params, "security_bits"));
    changed.glwe_noise.deviation /= 2;
    assert_true(figure(&changed, "security_bits") == 0);
    tfhex_params_free(params);
}

/* Its main keys have 134.9 and 134.8 bits, and the secret of its packing key has 134.3. */
static void the_packing_key_counts(void **state) {
    tfhex_params *params = params_from("4bit");
    assert_true(figure(params, "security_bits") == 134.3);
    tfhex_params_free(params);
}

/* The refusals and the stated probability are one model, so they change sides at the same weight. */
static void the_budget_ends_where_the_limit_is_passed(void **state) {
    for (size_t i = 0; tfx_builtin_names[i]; i++) {
        tfhex_params *params = params_from(tfx_builtin_names[i]);
        const double budget = figure(params, "max_weight");
        assert_true(failure_at(params, budget) <= -128 && failure_at(params, budget + 1) > -128);
        REFUSED(ARGUMENT, "weight", tfhex_params_failure(&(double){0}, params, NAN));
        tfhex_params_free(params);
    }
}

static void key_sizes_are_those_of_real_keys(void **state) {
    const char *const sets[] = {"insecure-test", SMALL_SET(3, 9, 2, 1024, 12, 2)};
    for (size_t i = 0; i < COUNT(sets); i++) {
        party who = party_new(sets[i]);
        tfhex_sink *sink = NULL;
        OK(tfhex_sink_to_memory(&sink));
        OK(tfhex_evalkey_write(sink, who.key));
        assert_in_range(tfhex_sink_size(sink) - (size_t)figure(who.params, "key_file_bytes"), 0, 1024);
        assert_near((double)tfhex_context_peak_memory(who.context) / figure(who.params, "key_bytes"), 1, 0.1);
        tfhex_sink_free(sink);
        party_free(&who);
    }
}

/* The best rate in one of the benchmark's files, or 0 if there is no such file. */
static double peak_rate(const char *path) {
    static const char member[] = "\"per_second\": ";
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    double peak = 0;
    for (char line[1024]; fgets(line, sizeof line, file);) {
        const char *rate = strstr(line, member);
        peak = rate ? fmax(peak, strtod(rate + strlen(member), NULL)) : peak;
    }
    (void)fclose(file);
    return peak;
}

/* So when faster kernels are measured and recorded, this fails until the search's costs are fitted again. */
static void costs_follow_the_recorded_rates(void **state) {
    size_t compared = 0;
    for (size_t i = 0; tfx_builtin_names[i]; i++) {
        tfhex_params *params = params_from(tfx_builtin_names[i]);
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s-%s.json", BENCH_RESULTS, params->name,
                       tfx_is_fused(params, true) ? "fused" : "cufft");
        const double ratio = tfx_lookup_cost(params) * peak_rate(path);
        if (ratio > 0) {
            print_message("%s: the cost is %.2f of the recorded time\n", params->name, ratio);
            assert_near(ratio, 1, 0.11);
            compared++;
        }
        tfhex_params_free(params);
    }
    assert_true(compared >= 8);
}

/* The set goes through its text, so it passes every check that a custom one does. */
static tfhex_params *searched(uint32_t bits, uint64_t weight, double failure_log2) {
    tfhex_params *found = NULL, *loaded = NULL;
    tfhex_sink *sink = NULL;
    OK(tfhex_params_search(&found, bits, weight, failure_log2));
    OK(tfhex_sink_to_memory(&sink));
    OK(tfhex_params_write(sink, found));
    OK(tfhex_params_parse(&loaded, (const char *)tfhex_sink_bytes(sink), tfhex_sink_size(sink)));
    assert_true(!loaded->insecure && loaded->failure_log2 == failure_log2);
    assert_int_equal(tfhex_params_space(loaded), 1U << bits);
    assert_true(figure(loaded, "assured_weight") >= (double)weight);
    assert_true(failure_at(loaded, (double)weight) == failure_at(found, (double)weight));
    tfhex_sink_free(sink);
    tfhex_params_free(found);
    return loaded;
}

static void the_search_matches_or_beats_every_built_in_set(void **state) {
    for (size_t i = 0; tfx_builtin_names[i]; i++) {
        tfhex_params *known = params_from(tfx_builtin_names[i]);
        const uint64_t weight = (uint64_t)figure(known, "assured_weight");
        if (weight && !known->insecure && !known->lwe_noise.gaussian) {
            tfhex_params *found = searched((uint32_t)__builtin_ctzll(tfhex_params_space(known)), weight, -128);
            assert_true(tfx_lookup_cost(found) <= tfx_lookup_cost(known));
            tfhex_params_free(found);
        }
        tfhex_params_free(known);
    }
}

static void asking_for_more_costs_more(void **state) {
    tfhex_params *sets[] = {searched(1, 1, -40.5), searched(3, 1, -40.5), searched(3, 1, -128), searched(3, 5000, -128),
                            searched(7, 5000, -200)};
    for (size_t i = 1; i < COUNT(sets); i++)
        assert_true(tfx_lookup_cost(sets[i - 1]) < tfx_lookup_cost(sets[i]));
    for (size_t i = 0; i < COUNT(sets); i++)
        tfhex_params_free(sets[i]);
}

/* The search likes digits narrower than any built-in set's. */
static void narrow_keyswitch_digits_stay_within_the_model(void **state) {
    enum { ROWS = 4096, TEXT_SIZE = 400 };
    fix_randomness();
    for (unsigned base_log = 1; base_log <= 2; base_log++) {
        char text[TEXT_SIZE];
        (void)snprintf(text, sizeof text,
                       "insecure = yes\nlwe_dimension = 8\nglwe_dimension = 1\npolynomial_size = 512\npbs_level = 1\n"
                       "lwe_noise = tuniform 48\nglwe_noise = tuniform 17\npbs_base_log = 23\nmessage_modulus = 2\n"
                       "carry_modulus = 1\nks_base_log = %u\nks_level = %u",
                       base_log, 16 / base_log);
        us = party_new(text);
        const uint64_t *values = random_values(ROWS, 2);
        tfhex_batch *x = encrypt(TFHEX_LWE, values, ROWS, 1);
        OK(tfhex_keyswitch(us.stream, x, x));
        const double ratio = noise_variance(x, values, ROWS) / figure(us.params, "keyswitch_variance");
        print_message("digits of %u bits: %.2f of the model\n", base_log, ratio);
        assert_true(ratio > 0.5 && ratio < 1.1);
        party_free(&us);
    }
}

static void impossible_searches_say_so(void **state) {
    tfhex_params *params = NULL;
    REFUSED(PARAMS, "no secure set of 16 bits", tfhex_params_search(&params, 16, 1, -128));
    REFUSED(ARGUMENT, "bits", tfhex_params_search(&params, 0, 1, -128));
    REFUSED(ARGUMENT, "bits", tfhex_params_search(&params, 64, 1, -128));
    REFUSED(ARGUMENT, "weight", tfhex_params_search(&params, 4, 0, -128));
    REFUSED(ARGUMENT, "exponent", tfhex_params_search(&params, 4, 1, 128));
    REFUSED(ARGUMENT, "exponent", tfhex_params_search(&params, 4, 1, NAN));
    assert_null(params);
}

int search_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_set_records_its_estimates),
        TEST(estimates_cover_only_what_was_estimated),
        TEST(the_packing_key_counts),
        TEST(the_budget_ends_where_the_limit_is_passed),
        TEST(key_sizes_are_those_of_real_keys),
        TEST(costs_follow_the_recorded_rates),
        TEST(the_search_matches_or_beats_every_built_in_set),
        TEST(asking_for_more_costs_more),
        TEST(narrow_keyswitch_digits_stay_within_the_model),
        TEST(impossible_searches_say_so),
    };
    return cmocka_run_group_tests_name("search", tests, NULL, NULL);
}
