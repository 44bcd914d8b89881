/* src/math against its definitions, and against the examples that TFHE-rs's conventions fix. */
#include "support.h"

#include "math/modulus_switch.h"
#include "math/product.h"

static void gadget_ties_fall_as_in_tfhe_rs(void **state) {
    static const struct {
        uint64_t word;
        int64_t digits[4];
    } cases[] = {{0x8000000000000000, {0, 0, 0, 8}},
                 {0x7fffffffffffffff, {0, 0, 0, -8}},
                 {0x0088000000000000, {-8, -7, 1, 0}},
                 {0x0078000000000000, {8, 7, 0, 0}}};
    const tfx_gadget gadget = {4, 4};
    for (size_t i = 0; i < COUNT(cases); i++) {
        int64_t rest = gadget_round(gadget, cases[i].word);
        for (size_t slot = 0; slot < 4; slot++)
            assert_int_equal(gadget_next_digit(gadget, &rest), cases[i].digits[slot]);
    }
}

static void bundles_may_move_ties_to_even(void **state) {
    const uint64_t half = UINT64_C(1) << 55;
    assert_int_equal(bundle_input_word(product_shape(64, 1, (tfx_gadget){8, 1}, false), 5 * half), 5 * half - 1);
    assert_int_equal(bundle_input_word(product_shape(64, 1, (tfx_gadget){8, 1}, false), 3 * half), 3 * half);
    assert_int_equal(bundle_input_word(product_shape(64, 1, (tfx_gadget){8, 1}, true), 5 * half), 5 * half);
    assert_int_equal(gadget_tie_to_even((tfx_gadget){16, 4}, 2), 2);
}

static void every_gadget_recomposes(void **state) {
    static const uint64_t edges[] = {0, 1, UINT64_MAX, INT64_MAX, (uint64_t)INT64_MIN, (uint64_t)INT64_MIN + 1};
    for (tfx_gadget gadget = {1, 1}; gadget.base_log <= 62; gadget.base_log++)
        for (gadget.levels = 1; gadget.base_log * gadget.levels <= 64; gadget.levels++)
            for (size_t i = 0; i < 200; i++) {
                const uint64_t word = i < COUNT(edges) ? edges[i] : random_word();
                int64_t rest = gadget_round(gadget, word);
                uint64_t sum = 0;
                for (unsigned slot = 0; slot < gadget.levels; slot++) {
                    const int64_t digit = gadget_next_digit(gadget, &rest);
                    assert_true(llabs(digit) <= INT64_C(1) << (gadget.base_log - 1));
                    sum += (uint64_t)digit * gadget_weight(gadget, slot);
                }
                assert_int_equal(sum, torus_round(word, gadget_weight(gadget, 0)));
            }
}

static void modulus_switch_is_that_of_tfhe_rs(void **state) {
    static const uint64_t mask[] = {0x0123456789abcdef, 0xfedcba9876543211, 0x0008000000000000, 0x7ffffffffffffffd};
    static const uint64_t switched[] = {18, 4078, 1, 2048}, unit = UINT64_C(1) << 52;
    static const uint64_t body = 0x07f8000000000000, correction = 0xfffc000000000001;
    tfx_drift drift = {0};
    for (size_t i = 0; i < COUNT(mask); i++)
        assert_int_equal(switch_mask_word(mask[i], unit, TFX_ROUNDING_CENTRED, &drift), switched[i] * unit);
    assert_int_equal(switch_body(body, unit, TFX_ROUNDING_CENTRED, drift), 127 * unit);
    assert_int_equal(switch_body(body, unit, TFX_ROUNDING_STANDARD, drift), 128 * unit);
    /* Either side of the edge, which pins the correction to the last bit. */
    assert_int_equal(switch_body(body - correction, unit, TFX_ROUNDING_CENTRED, drift), 128 * unit);
    assert_int_equal(switch_body(body - correction - 1, unit, TFX_ROUNDING_CENTRED, drift), 127 * unit);
}

static void groups_are_summed_and_then_rounded(void **state) {
    static const uint64_t words[] = {0x1600, 0x0270, UINT64_MAX - 0x8f}, unit = 0x1000;
    static const uint64_t sums[] = {0, 0, 0, 0, 0x1000, 0x1000, 0x2000, 0x1000};
    for (unsigned pattern = 0; pattern < COUNT(sums); pattern++)
        assert_int_equal(group_word(words, 3, pattern, unit), sums[pattern]);
    tfx_drift drift = {0};
    assert_int_equal(switch_mask_word(words[0], unit, TFX_ROUNDING_GROUPED, &drift), words[0]);
    assert_int_equal(switch_body(0x1800, unit, TFX_ROUNDING_GROUPED, drift), 0x2000);
}

static void spectra_are_values_at_odd_roots(void **state) {
    enum { SIZE = 1024 };
    double twiddles[2 * SIZE], poly[SIZE], spectrum[SIZE], precise[SIZE];
    for (size_t j = 0; j < SIZE; j++)
        precise[j] = spectrum[j] = poly[j] = (double)(random_word() % 201) - 100;
    const tfx_fft fft = tfx_fft_setup(twiddles, SIZE);
    tfx_fft_forward(fft, spectrum);
    tfx_fft_forward_precisely(fft, precise);
    for (size_t p = 0; p < SIZE / 2; p++) {
        double re = 0, im = 0;
        for (size_t j = 0; j < SIZE; j++) {
            const double angle = M_PI * (double)((1 + 4 * bit_reverse(p, 9)) * j % COUNT(twiddles)) / (double)SIZE;
            re += poly[j] * cos(angle);
            im += poly[j] * sin(angle);
        }
        assert_near(spectrum[p], re, 1e-9);
        assert_near(spectrum[SIZE / 2 + p], im, 1e-9);
        assert_near(precise[p], re, 1e-9);
        assert_near(precise[SIZE / 2 + p], im, 1e-9);
    }
    tfx_fft_inverse(fft, spectrum);
    for (size_t j = 0; j < SIZE; j++)
        assert_near(spectrum[j] * 2 / (double)SIZE, poly[j], 1e-10);
}

/* Its error is that of rounding each value twice, 0.36 in units of 2^-106. The plain transform's is over 3. */
static void the_precise_transform_only_rounds(void **state) {
    enum { SIZE = 2048, STRIDE = 3 };
    __extension__ typedef __int128 wide;
    double *spectrum = scratch(SIZE, sizeof *spectrum), error = 0, norm = 0;
    int64_t *poly = scratch(SIZE, sizeof *poly), *cosines = scratch((size_t)2 * SIZE, sizeof *cosines);
    for (size_t j = 0; j < SIZE; j++) {
        spectrum[j] = (double)(poly[j] = (int64_t)random_word() >> 11);
        cosines[SIZE + j] = -(cosines[j] = llroundl(tfx_unit_root((long double)j, SIZE).cos * 0x1p62L));
    }
    tfx_fft_forward_precisely(tfx_fft_setup(scratch(fft_twiddle_count(SIZE), sizeof(double)), SIZE), spectrum);
    for (size_t p = 0; p < SIZE / 2; p += STRIDE) {
        const size_t exponent = 1 + 4 * bit_reverse(p, 10);
        wide re = 0;
        for (size_t j = 0; j < SIZE; j++)
            re += (wide)poly[j] * cosines[exponent * j % ((size_t)2 * SIZE)];
        error += pow((double)(re - (wide)(spectrum[p] * 0x1p62)) * 0x1p-62, 2);
        norm += pow(spectrum[p], 2);
    }
    assert_true(error / norm < 0.6 * 0x1p-106);
}

/* The largest distance of a word from the schoolbook product. */
static uint64_t product_error(tfx_product_shape shape, const uint64_t *in, const uint64_t *key) {
    const size_t size = shape.size, width = shape.polys * size;
    const tfx_fft fft = tfx_fft_setup(scratch(fft_twiddle_count(size), sizeof(double)), size);
    double *prepared = scratch(product_key_doubles(shape), sizeof(double));
    uint64_t *out = scratch(width, sizeof *out), *wanted = scratch(width, sizeof *out);
    uint64_t *digits = scratch(shape.gadget.levels * width, sizeof *digits);
    tfx_limbs_forward(fft, shape.limbs, prepared, key, product_key_polys(shape));
    tfx_gadget_product(fft, shape, out, in, 0, NULL, prepared, scratch(product_scratch_doubles(shape), sizeof(double)));

    for (size_t j = 0; j < width; j++) {
        int64_t rest = gadget_round(shape.gadget, in[j]);
        for (size_t slot = 0; slot < shape.gadget.levels; slot++)
            digits[slot * width + j] = (uint64_t)gadget_next_digit(shape.gadget, &rest);
    }
    for (size_t term = 0; term < product_terms(shape); term++)
        for (size_t first = 0; first < width; first += size)
            schoolbook_add(wanted + first, digits + term * size, key + term * width + first, size);
    uint64_t worst = 0;
    for (size_t j = 0; j < width; j++) {
        const uint64_t distance = smaller(out[j] - wanted[j], wanted[j] - out[j]);
        worst = distance > worst ? distance : worst;
    }
    return worst;
}

static void limbs_make_products_exact(void **state) {
    const tfx_product_shape shapes[] = {product_shape(2048, 2, (tfx_gadget){23, 1}, true),
                                        product_shape(512, 5, (tfx_gadget){30, 2}, true),
                                        product_shape(4, 1, (tfx_gadget){16, 4}, true)};
    for (const tfx_product_shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        const size_t width = shape->polys * shape->size, key_words = product_key_polys(*shape) * shape->size;
        uint64_t *in = random_words(width), *key = random_words(key_words);
        assert_int_equal(product_error(*shape, in, key), 0);
        /* The largest digit and the largest limbs everywhere, so that nothing cancels. */
        for (size_t j = 0; j < key_words; j++) {
            in[j % width] = UINT64_C(1) << 63;
            key[j] = 0 - shape->limbs.offset;
        }
        assert_int_equal(product_error(*shape, in, key), 0);
    }
    assert_int_equal(product_shape(131072, 2, (tfx_gadget){30, 2}, true).limbs.count, 0);
}

/* Equal terms round the same way each time that they are added, so a long sum's error outgrows the transforms'. */
static void long_sums_take_narrower_limbs(void **state) {
    assert_int_equal(limbs_exact(64, 20, 4).bits, 32);
    assert_int_equal(limbs_exact(64, 170, 1).bits, 22);
}

/* Format 1 accepts a set if it has limbs by this bound, so no other may refuse more. */
static void every_stored_shape_has_limbs(void **state) {
    for (unsigned size_log = 6; size_log <= TFX_MAX_SIZE_LOG; size_log++)
        for (size_t keys = 1; keys <= 32; keys *= keys == 1 ? 4 : 2)
            for (tfx_gadget gadget = {1, 1}; gadget.base_log <= 30; gadget.base_log++)
                for (gadget.levels = 1; gadget.base_log * gadget.levels <= 64; gadget.levels++)
                    for (size_t polys = 2; polys <= 17; polys++) {
                        const uint64_t error = (size_t)16 * size_log + (keys > 1 ? 8 + 2 * keys : 0);
                        const uint64_t limit = UINT64_C(1) << (52 - size_log - gadget.base_log);
                        assert_int_equal(bundle_shape((size_t)1 << size_log, polys, gadget, keys, true).limbs.count > 0,
                                         polys * gadget.levels * keys * error <= limit);
                    }
}

static void a_guard_limb_shrinks_the_error(void **state) {
    tfx_product_shape shape = product_shape(1024, 2, (tfx_gadget){15, 2}, true);
    const tfx_limbs exact = shape.limbs;
    const uint64_t *in = random_words(shape.polys * shape.size),
                   *key = random_words(product_key_polys(shape) * shape.size);
    shape.limbs = limbs_approximate();
    const uint64_t plain = product_error(shape, in, key);
    assert_in_range(plain, 1 << 28, UINT64_C(1) << 34);
    shape.limbs = limbs_guarded(exact);
    assert_in_range(product_error(shape, in, key), 1, plain >> 14);
}

int math_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(gadget_ties_fall_as_in_tfhe_rs),    TEST(every_gadget_recomposes),
        TEST(modulus_switch_is_that_of_tfhe_rs), TEST(groups_are_summed_and_then_rounded),
        TEST(spectra_are_values_at_odd_roots),   TEST(limbs_make_products_exact),
        TEST(a_guard_limb_shrinks_the_error),    TEST(bundles_may_move_ties_to_even),
        TEST(the_precise_transform_only_rounds), TEST(long_sums_take_narrower_limbs),
        TEST(every_stored_shape_has_limbs),
    };
    return cmocka_run_group_tests_name("math", tests, NULL, NULL);
}
