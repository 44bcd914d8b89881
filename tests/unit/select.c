/* The choice of GPU kernels, which needs no GPU. */
#include "support.h"

#include "cuda/fused/bundled/sizes.h"
#include "cuda/fused/common/waves.h"
#include "cuda/keyswitch/sizes.h"
#include "params/gpu_shapes.h"
#include "params/noise.h"

static const tfx_gpu_traits hopper = {90, 132, 227 << 10, false, false, 2, true},
                            ampere = {80, 108, 163 << 10, false, false, 2, true};

static tfx_engine engine_for(const tfhex_params *params, tfx_gpu_traits gpu) {
    tfx_engine chosen = TFX_ENGINE_AUTO, exact = TFX_ENGINE_EXACT, fused = TFX_ENGINE_FUSED;
    OK(tfx_select_engine(&chosen, params, gpu));
    OK(tfx_select_engine(&exact, params, gpu));
    assert_int_equal(exact, TFX_ENGINE_EXACT);
    if (chosen != TFX_ENGINE_FUSED)
        REFUSED(UNSUPPORTED, "use engine=cufft", tfx_select_engine(&fused, params, gpu));
    return chosen;
}

static void fused_takes_only_its_shapes(void **state) {
    static const struct {
        const char *set;
        bool on_hopper, on_ampere;
    } cases[] = {{"4bit", true, true},        {"4bit-gaussian", true, true}, {"4bit-fast", true, true},
                 {"4bit-group4", true, true}, {"2bit", true, true},          {"2bit-group4", true, true},
                 {"6bit", true, false},       {"6bit-group4", true, false},  {"8bit", false, false}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tfhex_params *params = params_from(cases[i].set);
        const tfx_engine chosen = engine_for(params, ampere);
        assert_int_equal(chosen, cases[i].on_ampere ? TFX_ENGINE_FUSED : TFX_ENGINE_CUFFT);
        assert_int_equal(engine_for(params, hopper), cases[i].on_hopper ? TFX_ENGINE_FUSED : TFX_ENGINE_CUFFT);
        assert_int_equal(tfx_select_shape(chosen, params).limbs.count, params->polynomial_size > 2048 ? 2 : 1);
        assert_int_equal(tfx_select_shape(TFX_ENGINE_FUSED, params).limbs.count, 1);
        assert_int_equal(tfx_select_shape(TFX_ENGINE_EXACT, params).limbs.approximate_bits, 0);
        params->bootstrap.base_log++;
        assert_int_equal(engine_for(params, hopper), TFX_ENGINE_CUFFT);
        tfhex_params_free(params);
    }
}

static void long_sums_get_a_guard_limb(void **state) {
    tfhex_params *params = NULL;
    OK(tfhex_params_find(&params, "4bit"));
    for (params->bootstrap = (tfx_gadget){5, 7}; params->bootstrap.levels <= 8; params->bootstrap.levels++)
        assert_int_equal(tfx_select_shape(TFX_ENGINE_CUFFT, params).limbs.count, params->bootstrap.levels - 6);
    tfhex_params_free(params);
}

static void staged_kernels_need_hopper_and_its_shared_memory(void **state) {
    const tfx_gpu_traits others[] = {ampere,
                                     {89, 128, 99 << 10, false, false, 2, true},
                                     {120, 170, 99 << 10, false, false, 2, true},
                                     {90, 132, 227 << 10, true, false, 2, true}};
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_false(tfx_select_usable(others[i], true, 1, 150 << 10));
        assert_true(tfx_select_usable(others[i], false, 1, TFX_LEAST_SHARED_BYTES));
    }
    assert_true(tfx_select_usable(hopper, true, 1, TFX_HOPPER_SHARED_BYTES));
}

static size_t cost_of_batch(const tfx_wave *kernels, size_t count, size_t rows) {
    const tfx_choice choice = tfx_select_kernel(kernels, count, rows);
    assert_in_range(choice.rows, 1, rows);
    return choice.cost;
}

static void a_wider_batch_never_costs_less(void **state) {
    static const tfx_wave kernels[] = {{528, 65, 0, 0}, {528, 106, 0, 0}, {264, 46, 0, 0}, {132, 25, 0, 0},
                                       {66, 20, 0, 0},  {30, 17, 0, 0},   {15, 14, 0, 0}};
    static const size_t first_launch[][3] = {{1, 6, 1},     {16, 5, 16},   {32, 4, 32},   {132, 3, 132},  {140, 3, 132},
                                             {256, 2, 256}, {500, 0, 500}, {529, 0, 528}, {8448, 0, 8448}};
    for (size_t i = 0; i < COUNT(first_launch); i++) {
        const tfx_choice choice = tfx_select_kernel(kernels, COUNT(kernels), first_launch[i][0]);
        assert_int_equal(choice.kernel, first_launch[i][1]);
        assert_int_equal(choice.rows, first_launch[i][2]);
    }
    for (size_t rows = 2; rows < 2000; rows++)
        assert_true(cost_of_batch(kernels, COUNT(kernels), rows) >= cost_of_batch(kernels, COUNT(kernels), rows - 1));
}

/* These are like 4bit-turbo's on an H100. Rounds are cheap for a few rows, so they take a short batch or remainder. */
static void a_batch_is_split_between_waves_and_rounds(void **state) {
    const tfx_wave kernels[] = {{792, 4500000, 0, 0},
                                {264, 2000000, 0, 0},
                                tfx_bundling_wave(132, 450000, 610000),
                                tfx_bundling_wave(15, 210000, 76000)};
    static const size_t cases[][3] = {{1, 3, 1}, {50, 2, 50}, {128, 2, 128}, {256, 1, 256}, {800, 0, 792}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const tfx_choice choice = tfx_select_kernel(kernels, COUNT(kernels), cases[i][0]);
        assert_int_equal(choice.kernel, cases[i][1]);
        assert_int_equal(choice.rows, cases[i][2]);
    }
    for (size_t rows = 2, most = 0; rows < 2000; rows++) {
        const size_t cost = cost_of_batch(kernels, COUNT(kernels), rows);
        most = larger(most, cost);
        assert_true(cost >= most - most / 20);
    }
}

/* A round that left no place to make its bundles would wait for ever. */
static void every_round_has_places_that_make_bundles(void **state) {
    for (size_t places = 0; places <= 170; places++)
        for (size_t bundling = 10000; bundling < 10000000; bundling *= 7) {
            const tfx_wave wave = tfx_bundling_wave(places, 450000, bundling);
            assert_int_equal(wave.rows == 0, places < 2);
            for (size_t rows = 1; wave.rows && rows < 3 * places; rows++) {
                const size_t round = tfx_select_round(wave, rows);
                assert_in_range(round, 1, smaller(rows, tfx_widest_round(wave)));
                assert_in_range(tfx_select_places(wave, round), round + 1, places);
            }
        }
}

static const char *described(const char *name, tfx_gpu_traits gpu) {
    char *text = scratch(sizeof((tfx_device){0}.hardware), 1);
    tfx_describe_gpu(text, sizeof((tfx_device){0}.hardware), name, gpu);
    return text;
}

static void slow_fp64_is_named(void **state) {
    assert_string_equal(described("H100", hopper), "H100, sm_90, 132 SMs");
    assert_string_equal(described("L4", (tfx_gpu_traits){89, 58, 99 << 10, false, false, 64, true}),
                        "L4, sm_89, 58 SMs, FP64 at 1/64 rate (a few thousand lookups a second at best, and one lookup "
                        "is slower than on a CPU core)");
}

static void the_oldest_toolkit_loses_only_the_clusters(void **state) {
    tfx_gpu_traits old_hopper = hopper, old_ampere = ampere;
    old_hopper.old_toolkit = old_ampere.old_toolkit = true;
    assert_true(tfx_select_usable(old_hopper, true, 1, TFX_HOPPER_SHARED_BYTES));
    assert_false(tfx_select_usable(old_hopper, true, 2, TFX_HOPPER_SHARED_BYTES));
    assert_string_equal(described("H100", old_hopper),
                        "H100, sm_90, 132 SMs, no cluster kernels (built with CUDA 12.0)");
    assert_string_equal(described("A100", old_ampere), "A100, sm_80, 108 SMs");

    tfhex_params *small = params_from("4bit"), *large = params_from("6bit");
    tfx_engine fused = TFX_ENGINE_FUSED;
    assert_int_equal(engine_for(small, old_hopper), TFX_ENGINE_FUSED);
    assert_int_equal(engine_for(large, old_hopper), TFX_ENGINE_CUFFT);
    REFUSED(UNSUPPORTED, "needs CUDA 12.1", tfx_select_engine(&fused, large, old_hopper));
    REFUSED(UNSUPPORTED, "on this GPU", tfx_select_engine(&fused, large, old_ampere));
    tfhex_params_free(small);
    tfhex_params_free(large);
}

/* A round may take any number of the rows that the space was reserved for. */
static void rings_fit_their_scratch_space(void **state) {
    static const char *const sets[] = {"4bit-fast", "2bit-group4", "6bit-group4"};
    for (size_t i = 0; i < COUNT(sets); i++) {
        tfhex_params *params = params_from(sets[i]);
        const size_t least = tfx_select_ring(params, 1, 0).bytes, bundle = tfx_bundle_bytes(params);
        assert_true(tfx_select_ring(params, 100, SIZE_MAX).bytes < (size_t)210 << 20);
        for (size_t room = 0; room < (size_t)1 << 30; room = 2 * room + 1) {
            const tfx_ring_size whole = tfx_select_ring(params, 100, room);
            assert_in_range(whole.bytes, least, larger(room, least));
            for (size_t rows = 1; rows <= whole.rows; rows++) {
                const tfx_ring_size part = tfx_select_ring(params, rows, whole.bytes);
                assert_int_equal(part.rows, rows);
                assert_in_range(part.slots, 2, 16);
                assert_in_range(part.bytes, part.slots * rows * bundle, whole.bytes);
            }
        }
        tfhex_params_free(params);
    }
}

static void reproducible_results_avoid_what_varies_between_gpus(void **state) {
    tfhex_params *small = params_from("4bit"), *large = params_from("6bit");
    tfx_engine fused = TFX_ENGINE_FUSED, cufft = TFX_ENGINE_CUFFT, any = TFX_ENGINE_AUTO;
    OK(tfx_select_reproducible(&fused, small));
    OK(tfx_select_reproducible(&cufft, small));
    OK(tfx_select_reproducible(&any, large));
    assert_true(fused == TFX_ENGINE_FUSED && cufft == TFX_ENGINE_EXACT && any == TFX_ENGINE_EXACT);
    REFUSED(UNSUPPORTED, "use engine=exact", tfx_select_reproducible(&fused, large));
    tfhex_params_free(small);
    tfhex_params_free(large);
}

static void horner_steps_need_their_bounds(void **state) {
    tfhex_params *turbo = params_from("4bit-turbo"), *small = params_from(SMALL_HORNER_SET), other = *turbo;
    print_message("4bit-turbo: variance %.3g, of which the FFT's is %.3g; overflow 2^%.0f\n",
                  tfx_horner_variance(turbo), 295 * 1025 * tfx_horner_fft_variance(turbo),
                  tfx_horner_overflow_log2(turbo));
    assert_true(tfx_takes_horner_steps(turbo) && tfx_takes_horner_steps(small));
    assert_true(tfx_horner_overflow_log2(turbo) < -128);
    other.bootstrap.base_log++;
    assert_true(tfx_horner_overflow_log2(&other) > -128 && !tfx_takes_horner_steps(&other));
    other = *turbo, other.narrow_grouping = 0, other.glwe_noise.deviation *= 8;
    assert_true(tfx_horner_variance(&other) > tfx_bootstrap_variance(&other) && !tfx_takes_horner_steps(&other));
    other = *turbo, other.rounding = TFX_ROUNDING_GROUPED;
    assert_false(tfx_takes_horner_steps(&other));
    tfhex_params_free(turbo);
    tfhex_params_free(small);
}

static void keyswitch_sums_fit_int32(void **state) {
    for (size_t set = 0; tfhex_params_builtin(set); set++) {
        tfhex_params *params = params_from(tfhex_params_builtin(set));
        tfx_keyswitch shape = tfx_lookup_keyswitch(params);
        assert_true(is_tensor_keyswitch(shape.gadget));
        for (size_t rows = 1; rows < 100000; rows = 3 * rows + 1) {
            const size_t chunk = tfx_select_keyswitch_rows(shape, rows, SIZE_MAX);
            assert_int_equal(tfx_select_keyswitch_rows(shape, rows, 0), TFX_KS_ROWS);
            const size_t depth = tfx_select_keyswitch_depth(shape, hopper, smaller(rows, chunk));
            assert_true(chunk > 0 && chunk % TFX_KS_ROWS == 0 && chunk < rows + TFX_KS_ROWS);
            assert_true(depth > 0 && depth % TFX_KS_DEPTH == 0 && depth * 64 * 255 <= INT32_MAX);
        }
        shape.gadget.base_log = 8;
        assert_false(is_tensor_keyswitch(shape.gadget));
        tfhex_params_free(params);
    }
}

static void chunks_are_even_and_within_budget(void **state) {
    assert_int_equal(tfx_select_chunk(10, 100, 1000, 1), 10);
    assert_int_equal(tfx_select_chunk(11, 100, 1000, 1), 6);
    assert_int_equal(tfx_select_chunk(30, 100, 1000, 3), 9);
    assert_int_equal(tfx_select_chunk(30, 5000, 1000, 3), 3);
}

int select_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(fused_takes_only_its_shapes),
        TEST(a_wider_batch_never_costs_less),
        TEST(rings_fit_their_scratch_space),
        TEST(every_round_has_places_that_make_bundles),
        TEST(reproducible_results_avoid_what_varies_between_gpus),
        TEST(horner_steps_need_their_bounds),
        TEST(staged_kernels_need_hopper_and_its_shared_memory),
        TEST(keyswitch_sums_fit_int32),
        TEST(chunks_are_even_and_within_budget),
        TEST(long_sums_get_a_guard_limb),
        TEST(a_batch_is_split_between_waves_and_rounds),
        TEST(slow_fp64_is_named),
        TEST(the_oldest_toolkit_loses_only_the_clusters),
    };
    return cmocka_run_group_tests_name("select", tests, NULL, NULL);
}
