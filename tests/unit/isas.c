/* Each of the CPU's instruction sets that this processor runs, against the plain product of src/math and against
 * definitions. */
#include "support.h"

#include "backend/cpu/cpu.h"

#include <sched.h>
#include <stdio.h>

static const tfx_isa *isa;

static double *doubles(size_t count) { return aligned(scratch(count * sizeof(double) + TFX_LINE, 1)); }

static size_t smallest_size(void) { return isa->lanes * isa->lanes << (TFX_END_STAGES + 1); }

/* One step of a blind rotation: classic with one power, and multi-bit with more. */
static uint64_t *stepped(tfx_product_shape shape, const uint64_t *in, const uint64_t *keys, const size_t *powers,
                         size_t ggsws) {
    const size_t size = shape.size, stride = size + TFX_MAX_LANES;
    const tfx_transform transform = tfx_transform_make(doubles(tfx_transform_doubles(size)), isa, size);
    double *key = doubles(ggsws * product_key_doubles(shape)), *work = doubles(operand_work_doubles(shape, ggsws));
    uint64_t *glwe = scratch(shape.polys * stride, sizeof *glwe);
    for (size_t poly = 0; poly < shape.polys; poly++)
        memcpy(glwe + poly * stride, in + poly * size, size * sizeof *in);
    tfx_step step = {&transform, shape, stride, ggsws, key, {0, 0}};
    isa->prepare(&step, key, keys, work);
    if (ggsws > 1)
        isa->multiply_by_bundles(&step, &(tfx_operand){glwe, glwe, NULL, powers, work}, 1);
    else
        isa->multiply(&step, &(tfx_operand){glwe, glwe, glwe, powers, work});
    for (size_t poly = 0; poly < shape.polys; poly++)
        memmove(glwe + poly * size, glwe + poly * stride, size * sizeof *in);
    return glwe;
}

/* The same with the plain product. A bundle is summed as words. */
static uint64_t *plainly(tfx_product_shape shape, const uint64_t *in, const uint64_t *keys, const size_t *powers,
                         size_t ggsws) {
    const size_t size = shape.size, key_words = product_key_polys(shape) * size;
    const tfx_fft fft = tfx_fft_setup(doubles(fft_twiddle_count(size)), size);
    uint64_t *bundle = scratch(key_words, sizeof *bundle), *out = scratch(shape.polys * size, sizeof *out);
    for (size_t z = 0; z < ggsws; z++)
        for (size_t j = 0; j < key_words; j++)
            bundle[j] +=
                rotated_coefficient(keys + z * key_words + j / size * size, size, ggsws > 1 ? powers[z] : 0, j % size);
    double *key = doubles(product_key_doubles(shape));
    tfx_limbs_forward(fft, shape.limbs, key, bundle, product_key_polys(shape));
    tfx_gadget_product(fft, shape, out, in, *powers, ggsws > 1 ? NULL : in, key,
                       doubles(product_scratch_doubles(shape)));
    return out;
}

static void check_exact(tfx_product_shape shape, const uint64_t *in, const uint64_t *keys, const size_t *powers,
                        size_t ggsws) {
    assert_true(memcmp(stepped(shape, in, keys, powers, ggsws), plainly(shape, in, keys, powers, ggsws),
                       shape.polys * shape.size * sizeof *in) == 0);
}

/* Between them, the sizes take every sequence of passes. The powers wrap around at each kind of place. */
static void exact_steps_are_the_plain_ones(void **state) {
    for (size_t size = smallest_size(); size <= smallest_size() << 7; size *= 2) {
        const tfx_product_shape shape = product_shape(size, 1, (tfx_gadget){9, 1}, true);
        check_exact(shape, random_words(size), random_words(size), (size_t[]){1 + random_below(2 * size - 1)}, 1);
    }
    const size_t size = smallest_size(), powers[] = {1, isa->lanes, size - 1, size, size + 1, 2 * size - 1};
    const tfx_product_shape shape = product_shape(size, 3, (tfx_gadget){12, 2}, true);
    for (size_t i = 0; i < COUNT(powers); i++)
        check_exact(shape, random_words(3 * size), random_words(product_key_polys(shape) * size), powers + i, 1);
}

/* Words of few bits are full of ties. With power N, a classic step decomposes -2 times its input. */
static void exact_digits_fall_as_the_gadget_says(void **state) {
    static const tfx_gadget gadgets[] = {{1, 1}, {2, 3}, {4, 4}, {23, 1}, {21, 3}, {16, 4}, {1, 64}};
    const size_t size = smallest_size();
    for (const tfx_gadget *gadget = gadgets; gadget < gadgets + COUNT(gadgets); gadget++) {
        uint64_t *in = random_words(size);
        for (size_t j = 0; j < size; j++)
            in[j] = (j % 4 ? in[j] & random_word() & random_word() : in[j] << 62) - j / 4 % 2;
        check_exact(product_shape(size, 1, *gadget, true), in, random_words(gadget->levels * size), &size, 1);
    }
}

static void exact_bundles_are_sums_of_words(void **state) {
    for (size_t ggsws = 4; ggsws <= 32; ggsws *= 2) {
        const size_t size = smallest_size() * (ggsws == 8 ? 4 : 1), polys = ggsws == 4 ? 3 : 2;
        const tfx_product_shape shape = bundle_shape(size, polys, (tfx_gadget){18, 1}, ggsws, true);
        size_t powers[32] = {0};
        for (size_t z = 1; z < ggsws; z++)
            powers[z] = random_below(2 * size);
        check_exact(shape, random_words(polys * size), random_words(ggsws * polys * polys * size), powers, ggsws);
    }
}

/* The largest digit and the largest limbs everywhere, in keys that all add up. */
static void limbs_keep_the_worst_bundle_exact(void **state) {
    enum { SIZE = 2048, GGSWS = 32 };
    const tfx_product_shape shape = bundle_shape(SIZE, 1, (tfx_gadget){21, 1}, GGSWS, true);
    uint64_t *in = scratch(SIZE, sizeof *in), *keys = scratch((size_t)GGSWS * SIZE, sizeof *keys);
    size_t powers[GGSWS];
    for (size_t j = 0; j < (size_t)GGSWS * SIZE; j++) {
        in[j % SIZE] = UINT64_C(1) << 63;
        keys[j] = 0 - shape.limbs.offset;
        powers[j / SIZE] = j >= SIZE;
    }
    check_exact(shape, in, keys, powers, GGSWS);
}

static double mean_square_distance(const uint64_t *a, const uint64_t *b, size_t count) {
    double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += pow((double)(int64_t)(a[j] - b[j]), 2);
    return sum / (double)count;
}

/* The noise model was checked against the plain product, with one limb and with a guard. */
static void approximate_steps_err_no_more_than_plain_ones(void **state) {
    for (size_t size = 2048; size <= 8192; size *= 4) {
        tfx_product_shape shape = product_shape(size, 2, (tfx_gadget){22, 1}, true);
        const uint64_t *in = random_words(2 * size), *keys = random_words(4 * size);
        const size_t power = 1 + random_below(2 * size - 1);
        const uint64_t *exact = stepped(shape, in, keys, &power, 1);
        const tfx_limbs splits[] = {limbs_approximate(), limbs_guarded(shape.limbs)};
        for (size_t i = 0; i < COUNT(splits); i++) {
            shape.limbs = splits[i];
            const double ratio = mean_square_distance(stepped(shape, in, keys, &power, 1), exact, 2 * size) /
                                 mean_square_distance(plainly(shape, in, keys, &power, 1), exact, 2 * size);
            print_message("N = %zu, %u limbs: %.2f times the plain variance\n", size, shape.limbs.count, ratio);
            assert_true(ratio > 0.5 && ratio < 1.05);
        }
    }
}

/* With the gadget's weights as the second of its keys, a step only rounds its input and rotates it. */
static void approximate_bundles_break_ties_to_even(void **state) {
    static const tfx_gadget gadgets[] = {{6, 1}, {8, 1}, {8, 2}, {3, 4}};
    static const int64_t nearest[][8] = {{0, 2, 2, 0, -2, 1, 1, 2}, {1, 2, 3, 0, -1, 1, 1, 2}};
    const size_t size = smallest_size(), powers[4] = {0, 1};
    for (const tfx_gadget *gadget = gadgets; gadget < gadgets + COUNT(gadgets); gadget++) {
        const uint64_t weight = gadget_weight(*gadget, 0), half = weight / 2;
        const uint64_t ties[] = {half, 3 * half, 5 * half, 0 - half, 0 - 3 * half, half + 1, 3 * half - 1, 2 * weight};
        uint64_t *in = memcpy(random_words(size), ties, sizeof ties), *keys = scratch(4 * size * gadget->levels, 8);
        for (unsigned slot = 0; slot < gadget->levels; slot++)
            keys[(gadget->levels + slot) * size] = gadget_weight(*gadget, slot);
        for (size_t exact = 0; exact < 2; exact++) {
            const uint64_t *out = stepped(bundle_shape(size, 1, *gadget, 4, exact), in, keys, powers, 4);
            for (size_t j = 0; j + 1 < size; j++)
                assert_int_equal(torus_round(out[j + 1], weight),
                                 j < COUNT(ties) ? (uint64_t)nearest[exact][j] * weight : torus_round(in[j], weight));
        }
    }
}

static void check_keyswitch(tfx_keyswitch shape, size_t rows) {
    const size_t width = shape.width, stride = keyswitch_stride(shape);
    const uint64_t *in = random_words(rows * (shape.dimension + 1)),
                   *key = random_words(keyswitch_digits(shape) * width);
    uint64_t *kept = scratch(keyswitch_digits(shape) * stride, sizeof *kept), *out = random_words(rows * width);
    for (size_t digit = 0; digit < keyswitch_digits(shape); digit++)
        keyswitch_keep_row(shape, kept + digit * stride, key + digit * width);
    isa->keyswitch(shape, out, in, rows, kept);
    for (size_t j = 0; j < rows * width; j++) {
        const uint64_t *row = in + j / width * (shape.dimension + 1);
        for (size_t i = 0; i < shape.dimension; i++) {
            int64_t rest = gadget_round(shape.gadget, row[i]);
            for (size_t digit = i * shape.gadget.levels; digit < (i + 1) * shape.gadget.levels; digit++)
                out[j] += (uint64_t)gadget_next_digit(shape.gadget, &rest) *
                          keyswitch_key_word(shape, key[digit * width + j % width]);
        }
        assert_int_equal(out[j], j % width == shape.body ? row[shape.dimension] : 0);
    }
}

/* Widths around a vector's and around the first that is padded, and digits that end anywhere in a pass over the key. */
static void keyswitches_are_the_defined_ones(void **state) {
    static const tfx_gadget gadgets[] = {{4, 4}, {3, 5}, {62, 1}, {32, 2}, {1, 7}};
    for (unsigned key_bits = 32; key_bits <= 64; key_bits *= 2)
        for (size_t width = 1; width <= 516; width = width == 36 ? 255 : width == 260 ? 510 : width + 1)
            check_keyswitch((tfx_keyswitch){1 + width % 7, width, width - 1, gadgets[width % COUNT(gadgets)], key_bits},
                            width % 2 ? width % TFX_KEYSWITCH_ROWS : TFX_KEYSWITCH_ROWS);
}

/* 35 rows make groups of many sizes. */
static void threads_and_groups_change_no_byte(void **state) {
    enum { ROWS = 35 };
    static const char *const sets[] = {SMALL_SET(1, 3, 1, 512, 15, 1), SMALL_SET(2, 4, 1, 512, 15, 1)};
    for (size_t set = 0; set < COUNT(sets); set++) {
        us = party_new(sets[set]);
        const uint64_t *values = random_values(ROWS, 16), *entries = random_values(16, 16), *first = NULL;
        const tfhex_ciphertext *input = download(encrypt(TFHEX_LWE, values, ROWS, 15));
        for (unsigned threads = 1; threads <= 36; threads *= 6) {
            char options[64];
            (void)snprintf(options, sizeof options, "kernels=%s threads=%u", isa->name, threads);
            party_close(&us);
            party_open(&us, "cpu", options);
            assert_non_null(strstr(tfhex_context_describe(us.context), isa->name));
            tfhex_batch *x = upload(input);
            OK(tfhex_lookup(us.stream, x, x, table_of(entries, 16)));
            HOLDS(x, applied(entries, values, ROWS), ROWS);
            first = first ? first : words_of(x);
            assert_true(memcmp(words_of(x), first, ROWS * tfhex_batch_row_words(x) * sizeof *first) == 0);
        }
        party_free(&us);
    }
}

/* A rotation's noise over the model's, in every coefficient. The table's first digits are all B/2, or all 0. */
static double rotation_noise_ratio(const char *set) {
    enum { ROWS = 4, ENTRIES = 16 };
    char options[64];
    uint64_t entries[ENTRIES];
    for (size_t i = 0; i < ENTRIES; i++)
        entries[i] = ENTRIES / 2;
    (void)snprintf(options, sizeof options, "kernels=%s", isa->name);
    us = party_new(set);
    party_close(&us);
    party_open(&us, "cpu", options);
    tfhex_batch *x = encrypt(TFHEX_LWE, random_values(ROWS, ENTRIES), ROWS, ENTRIES - 1), *table = empty();
    OK(tfhex_table_to_glwe(us.stream, table, table_of(entries, ENTRIES)));
    OK(tfhex_keyswitch(us.stream, x, x));
    OK(tfhex_modulus_switch(us.stream, x, x, TFHEX_ROUNDING_DEFAULT));
    OK(tfhex_blind_rotate(us.stream, x, x, table));

    const size_t count = ROWS * us.size;
    uint64_t *phases = scratch(count, sizeof *phases), *nearest = scratch(count, sizeof *nearest);
    OK(tfhex_decrypt_phases(phases, count, us.secret, download(x)));
    for (size_t j = 0; j < count; j++)
        nearest[j] = torus_round(phases[j], torus_delta(ENTRIES));
    const double ratio =
        mean_square_distance(phases, nearest, count) * 0x1p-128 / figure(us.params, "bootstrap_variance");
    print_message("N = %zu: %.2f times the model's variance\n", us.size, ratio);
    party_free(&us);
    return ratio;
}

/* In these sets, nearly all noise is the FFT's. */
static void a_flat_table_keeps_to_the_model(void **state) {
    assert_true(rotation_noise_ratio(SMALL_SET(1, 2, 1, 16384, 20, 2)) < 1);
    assert_true(rotation_noise_ratio(SMALL_SET(4, 4, 1, 8192, 20, 2)) < 0.2);
}

static void many_levels_keep_to_the_model(void **state) {
    assert_true(rotation_noise_ratio(SMALL_SET(1, 2, 1, 512, 1, 60)) < 1);
}

/* `isa` is the last that ran. */
static void the_default_is_the_widest_isa_on_the_allowed_cores(void **state) {
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    us = party_new(SMALL_SET(1, 1, 1, 512, 15, 1));
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_non_null(strstr(tfhex_context_describe(us.context), ", 1 thread"));
    assert_non_null(strstr(tfhex_context_describe(us.context), isa->name));
    party_free(&us);
}

int isas_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(exact_steps_are_the_plain_ones),
        TEST(exact_digits_fall_as_the_gadget_says),
        TEST(exact_bundles_are_sums_of_words),
        TEST(limbs_keep_the_worst_bundle_exact),
        TEST(approximate_steps_err_no_more_than_plain_ones),
        TEST(approximate_bundles_break_ties_to_even),
        TEST(keyswitches_are_the_defined_ones),
        TEST(threads_and_groups_change_no_byte),
        TEST(a_flat_table_keeps_to_the_model),
        TEST(many_levels_keep_to_the_model),
    };
    const struct CMUnitTest last[] = {TEST(the_default_is_the_widest_isa_on_the_allowed_cores)};
    int failures = 0;
    fix_randomness();
    for (tfx_kernels kernels = TFX_KERNELS_PORTABLE; kernels <= TFX_KERNELS_AVX512; kernels++) {
        const bool present = tfx_isa_choose(&isa, kernels) == TFHEX_OK;
        print_message("%s\n", present ? isa->name : tfhex_last_error());
        failures += present ? cmocka_run_group_tests_name(isa->name, tests, NULL, NULL) : 0;
    }
    return failures + cmocka_run_group_tests_name("default", last, NULL, NULL);
}
