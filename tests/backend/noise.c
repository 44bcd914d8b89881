/*
 * Measured noise against the model: at most 10% above it. With 8448 samples a variance is known to 1.5%.
 *
 * A GPU runs the real sets. Unless TFHEX_TEST_LARGE is set, a CPU runs the shape of 4bit with 24 steps, and multi-bit
 * sets of 8 steps and small polynomials.
 */
#include "support.h"

#include "params/gpu_shapes.h"
#include "params/noise.h"

#include <stdio.h>

enum { SAMPLES = 8448 };

/* `offset` is a mean that the stage adds on purpose. */
static double check_variance(const char *stage, const tfhex_batch *batch, const uint64_t *values, double offset,
                             double least) {
    const double model = bounds_of(batch, 0).noise * bounds_of(batch, 0).noise;
    const double measured = noise_variance(batch, values, SAMPLES) - offset * offset;
    print_message("%s, %s, after %s: variance %.4g, model %.4g, ratio %.3f\n", engine->name,
                  tfhex_params_name(us.params), stage, measured, model, measured / model);
    assert_true(measured <= 1.10 * model && measured >= least * model);
    return measured;
}

static tfhex_batch *bootstrap_narrowly(const tfhex_batch *in, const tfhex_table *table, size_t width) {
    tfhex_batch *out = NULL, *piece = empty();
    tfhex_term *gather = scratch(width, sizeof *gather), *scatter = scratch(width, sizeof *scatter);
    OK(tfhex_batch_new(us.stream, &out, TFHEX_LWE, SAMPLES));
    for (size_t first = 0; first < SAMPLES; first += width) {
        for (size_t i = 0; i < width; i++) {
            gather[i] = (tfhex_term){i, 1, in, first + i};
            scatter[i] = (tfhex_term){first + i, 1, piece, i};
        }
        OK(tfhex_linear(us.stream, piece, width, gather, width));
        OK(tfhex_bootstrap(us.stream, piece, piece, table));
        OK(tfhex_linear_update(us.stream, out, scatter, width));
    }
    return keep_batch(out);
}

/*
 * On an H100, each of these widths takes another of the fused kernels. N = 8192 has only one. From 264 on they are the
 * Horner kernels, if the set has them, and those have a model of their own, which is below the set's.
 */
static void check_narrow_kernels(const tfhex_batch *in, const tfhex_table *table, const uint64_t *wanted,
                                 double least) {
    static const size_t widths[] = {6, 12, 24, 64, 132, 264, 384, 528, 768};
    const bool horner = tfx_takes_horner_steps(us.params);
    for (size_t i = 0; i < COUNT(widths) && us.size < 8192 && (horner || widths[i] <= 264); i++) {
        char stage[32];
        (void)snprintf(stage, sizeof stage, "bootstraps of %zu", widths[i]);
        const double measured = check_variance(stage, bootstrap_narrowly(in, table, widths[i]), wanted, 0, least);
        if (horner && widths[i] >= 264)
            assert_true(measured <= 1.05 * tfx_horner_variance(us.params));
    }
}

/* `least` is the share of a bootstrap's variance that is not the FFT's, less a margin. */
static void check_set(const char *set, double least) {
    if (!engine_takes(set))
        skip();
    us = party_new(set);
    const uint64_t *values = random_values(SAMPLES, us.space), *entries = random_values(us.space, us.space);
    tfhex_batch *x = encrypt(TFHEX_LWE, values, SAMPLES, us.space - 1);
    OK(tfhex_keyswitch(us.stream, x, x));
    check_variance("keyswitch", x, values, 0, 0.85);
    if (engine->fused)
        check_narrow_kernels(x, table_of(entries, us.space), applied(entries, values, SAMPLES), least);
    OK(tfhex_modulus_switch(us.stream, x, x, TFHEX_ROUNDING_DEFAULT));
    const bool centred = us.params->rounding == TFX_ROUNDING_CENTRED;
    check_variance("modulus switch", x, values, centred ? 0.25 / (double)us.size : 0, 0.85);
    OK(tfhex_bootstrap(us.stream, x, x, table_of(entries, us.space)));
    check_variance("bootstrap", x, applied(entries, values, SAMPLES), 0, least);
    party_free(&us);
}

static void set_4bit(void **state) { check_set(at_full_size() ? "4bit" : "insecure-test", 0.7); }

static void set_2bit(void **state) { check_set("2bit", 0.7); }

static void set_6bit(void **state) { check_set("6bit", 0.35); }

static void small_multi_bit_sets(void **state) {
    static const double least[] = {[2] = 0.095, [3] = 0.33, [4] = 0.25, [5] = 0.62};
    for (unsigned grouping = 2; grouping <= 5; grouping++)
        if (at_full_size())
            check_set(multi_bit_set(grouping, 32, 2048), least[grouping]);
        else
            check_set(multi_bit_set(grouping, 8, 128), 0.75);
    if (!at_full_size() && !engine->narrow) /* the smallest polynomials that AVX-512 takes */
        check_set(multi_bit_set(3, 8, 512), 0.5);
}

static void set_2bit_group4(void **state) { check_set("2bit-group4", 0.25); }

static void set_4bit_group4(void **state) { check_set("4bit-group4", 0.25); }

static void set_4bit_fast(void **state) { check_set("4bit-fast", 0.62); }

static void set_4bit_turbo(void **state) { check_set("4bit-turbo", 0.45); }

static void set_6bit_group4(void **state) { check_set("6bit-group4", 0.125); }

/* The fused engine's other shapes, with the widest digits that it takes. */
static void small_sets_of_other_shapes(void **state) {
    check_set(SMALL_SET(3, 96, 1, 2048, 14, 2), 0.7);
    check_set(SMALL_SET(2, 64, 1, 4096, 22, 1), 0.14);
    check_set(SMALL_SET(2, 64, 1, 8192, 15, 2), 0.005);
}

int noise_suite(void) {
    const struct CMUnitTest tests[] = {TEST(set_4bit), TEST(small_multi_bit_sets)};
    const struct CMUnitTest slow_tests[] = {
        TEST(set_2bit),      TEST(set_6bit),       TEST(set_2bit_group4), TEST(set_4bit_group4),
        TEST(set_4bit_fast), TEST(set_4bit_turbo), TEST(set_6bit_group4), TEST(small_sets_of_other_shapes)};
    fix_randomness();
    return cmocka_run_group_tests_name("noise", tests, NULL, NULL) +
           (engine->gpu && !engine->exact ? cmocka_run_group_tests_name("other sets", slow_tests, NULL, NULL) : 0);
}
