/* The choice of GPU kernels, which needs no GPU. */
#include "support.h"

#include "cuda/fused/bundled/segments.h"
#include "cuda/fused/common/waves.h"
#include "cuda/keyswitch/sizes.h"
#include "params/gpu_shapes.h"

static const tfx_gpu_traits hopper = {90, 132, 227 << 10, false, false, 2},
                            ampere = {80, 108, 163 << 10, false, false, 2};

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
                                     {89, 128, 99 << 10, false, false, 2},
                                     {120, 170, 99 << 10, false, false, 2},
                                     {90, 132, 227 << 10, true, false, 2}};
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_false(tfx_select_usable(others[i], true, 1, 150 << 10));
        assert_true(tfx_select_usable(others[i], false, 1, TFX_LEAST_SHARED_BYTES));
    }
    assert_true(tfx_select_usable(hopper, true, 1, TFX_HOPPER_SHARED_BYTES));
}

static void a_wider_batch_never_costs_less(void **state) {
    static const tfx_wave kernels[] = {{528, 65, 0}, {528, 106, 0}, {264, 46, 0}, {132, 25, 0},
                                       {66, 20, 0},  {30, 17, 0},   {15, 14, 0}};
    static const size_t first_launch[][3] = {{1, 6, 1},     {16, 5, 16},   {32, 4, 32},   {132, 3, 132},  {140, 3, 132},
                                             {256, 2, 256}, {500, 0, 500}, {529, 0, 528}, {8448, 0, 8448}};
    for (size_t i = 0; i < COUNT(first_launch); i++) {
        const tfx_choice choice = tfx_select_kernel(kernels, COUNT(kernels), first_launch[i][0]);
        assert_int_equal(choice.kernel, first_launch[i][1]);
        assert_int_equal(choice.rows, first_launch[i][2]);
    }
    for (size_t rows = 1, last = 0; rows < 2000; rows++) {
        size_t cost = 0;
        for (size_t left = rows; left;) {
            const tfx_choice choice = tfx_select_kernel(kernels, COUNT(kernels), left);
            assert_in_range(choice.rows, 1, left);
            cost += divide_up(choice.rows, kernels[choice.kernel].rows) * kernels[choice.kernel].cost;
            left -= choice.rows;
        }
        assert_true(cost >= last);
        last = cost;
    }
}

/* The narrow kernel's waves are cheap, but it pays for each row, so only a few rows or a short remainder go to it. */
static void a_batch_is_split_by_the_cost_of_waves_and_rows(void **state) {
    static const tfx_wave kernels[] = {{792, 5000, 0}, {132, 400, 40}};
    static const size_t cases[][4] = {
        {100, 1, 100, 4400}, {120, 0, 120, 5000}, {800, 0, 792, 5720}, {920, 0, 920, 10000}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const tfx_choice choice = tfx_select_kernel(kernels, COUNT(kernels), cases[i][0]);
        assert_int_equal(choice.kernel, cases[i][1]);
        assert_int_equal(choice.rows, cases[i][2]);
        assert_int_equal(choice.cost, cases[i][3]);
    }
}

static const char *described(const char *name, tfx_gpu_traits gpu) {
    char *text = scratch(sizeof((tfx_device){0}.hardware), 1);
    tfx_describe_gpu(text, sizeof((tfx_device){0}.hardware), name, gpu);
    return text;
}

static void slow_fp64_is_named(void **state) {
    assert_string_equal(described("H100", hopper), "H100, sm_90, 132 SMs");
    assert_string_equal(described("L4", (tfx_gpu_traits){89, 58, 99 << 10, false, false, 64}),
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

/* An overlapping segment has a place of its own, and any other takes the same. */
static void check_segments(const tfhex_params *params, tfx_pass pass, bool overlap) {
    const size_t step_bytes = pass.rows * tfhex_params_row_words(params, TFHEX_GGSW) * sizeof(uint64_t);
    for (size_t done = 0; done < rotation_steps(params);) {
        const size_t segment = tfx_select_segment(params, pass, done, overlap);
        assert_in_range(segment, 1, rotation_steps(params) - done);
        done += segment;
        assert_true((overlap ? done : segment) * step_bytes <= tfx_select_bundle_bytes(params, pass));
    }
}

/* A launch may take any number of the pass's rows. */
static void check_pass(const tfhex_params *params, tfx_pass whole) {
    for (tfx_pass part = {1, whole.budget}; part.rows <= whole.rows; part.rows++) {
        assert_true(tfx_select_bundle_bytes(params, part) <= tfx_select_bundle_bytes(params, whole));
        check_segments(params, part, false);
        check_segments(params, part, tfx_select_overlap(params, hopper, part, 1));
    }
}

static void bundles_fit_their_scratch_space(void **state) {
    enum { ROW_BYTES = 40000 };
    static const char *const sets[] = {"4bit-fast", "2bit-group4", "6bit-group4"};
    for (size_t i = 0; i < COUNT(sets); i++) {
        tfhex_params *params = params_from(sets[i]);
        const tfx_pass most = tfx_select_pass(params, 132, 100000, ROW_BYTES, SIZE_MAX);
        assert_true(most.rows % 132 == 0 && most.rows < 1000 && most.budget == (size_t)2 << 30);
        assert_true(tfx_select_overlap(params, hopper, (tfx_pass){1, most.budget}, 8));
        assert_false(tfx_select_overlap(params, hopper, (tfx_pass){132, most.budget}, 1));
        check_pass(params, most);

        const size_t least = ROW_BYTES + tfhex_params_row_words(params, TFHEX_GGSW) * sizeof(uint64_t);
        for (size_t room = 0; room < 2 * most.budget; room = 3 * room + 1) {
            const tfx_pass pass = tfx_select_pass(params, 132, 100000, ROW_BYTES, room);
            const size_t bytes = tfx_select_bundle_bytes(params, pass);
            assert_in_range(bytes + pass.rows * ROW_BYTES, least, room > least ? room : least);
            assert_int_equal(bytes % 256, 0); /* the accumulators follow */
            check_pass(params, pass);
        }
        tfhex_params_free(params);
    }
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
        TEST(bundles_fit_their_scratch_space),
        TEST(staged_kernels_need_hopper_and_its_shared_memory),
        TEST(keyswitch_sums_fit_int32),
        TEST(chunks_are_even_and_within_budget),
        TEST(long_sums_get_a_guard_limb),
        TEST(a_batch_is_split_by_the_cost_of_waves_and_rows),
        TEST(slow_fp64_is_named),
        TEST(the_oldest_toolkit_loses_only_the_clusters),
    };
    return cmocka_run_group_tests_name("select", tests, NULL, NULL);
}
