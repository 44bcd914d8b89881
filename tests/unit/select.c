/* The choice of GPU kernels, which needs no GPU. */
#include "support.h"

#include "../../cuda/select.h"

static const tfx_gpu_traits hopper = {90, 132, 227 << 10, false}, ampere = {80, 108, 163 << 10, false};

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
    const tfx_gpu_traits others[] = {
        ampere, {89, 128, 99 << 10, false}, {120, 170, 99 << 10, false}, {90, 132, 227 << 10, true}};
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_false(tfx_select_usable(others[i], true, 150 << 10));
        assert_true(tfx_select_usable(others[i], false, TFX_LEAST_SHARED_BYTES));
    }
    assert_true(tfx_select_usable(hopper, true, TFX_HOPPER_SHARED_BYTES));
}

static void a_wider_batch_never_costs_less(void **state) {
    static const tfx_wave kernels[] = {{528, 65}, {528, 106}, {264, 46}, {132, 25}, {66, 20}, {30, 17}, {15, 14}};
    static const size_t first_launch[][3] = {{1, 6, 1},     {16, 5, 16},   {32, 4, 32},   {132, 3, 132},  {140, 3, 132},
                                             {256, 2, 256}, {500, 0, 500}, {529, 0, 528}, {8448, 0, 8448}};
    for (size_t i = 0; i < COUNT(first_launch); i++) {
        const tfx_share share = tfx_select_share(kernels, COUNT(kernels), first_launch[i][0]);
        assert_int_equal(share.kernel, first_launch[i][1]);
        assert_int_equal(share.rows, first_launch[i][2]);
    }
    for (size_t rows = 1, last = 0; rows < 2000; rows++) {
        size_t cost = 0;
        for (size_t left = rows; left;) {
            const tfx_share share = tfx_select_share(kernels, COUNT(kernels), left);
            assert_in_range(share.rows, 1, left);
            cost += divide_up(share.rows, kernels[share.kernel].rows) * kernels[share.kernel].cost;
            left -= share.rows;
        }
        assert_true(cost >= last);
        last = cost;
    }
}

/* An overlapping leg has a place of its own, and any other takes the same. */
static void check_legs(const tfhex_params *params, tfx_pass pass, bool overlap) {
    const size_t step_bytes = pass.rows * tfhex_params_row_words(params, TFHEX_GGSW) * sizeof(uint64_t);
    for (size_t done = 0; done < rotation_steps(params);) {
        const size_t leg = tfx_select_leg(params, pass, done, overlap);
        assert_in_range(leg, 1, rotation_steps(params) - done);
        done += leg;
        assert_true((overlap ? done : leg) * step_bytes <= tfx_select_bundle_bytes(params, pass));
    }
}

/* A launch may take any number of the pass's rows. */
static void check_pass(const tfhex_params *params, tfx_pass whole) {
    for (tfx_pass part = {1, whole.budget}; part.rows <= whole.rows; part.rows++) {
        assert_true(tfx_select_bundle_bytes(params, part) <= tfx_select_bundle_bytes(params, whole));
        check_legs(params, part, false);
        check_legs(params, part, tfx_select_overlap(params, hopper, part, 1));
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
            const size_t portion = tfx_select_keyswitch_rows(shape, rows, SIZE_MAX);
            assert_int_equal(tfx_select_keyswitch_rows(shape, rows, 0), TFX_KS_ROWS);
            const size_t depth = tfx_select_keyswitch_depth(shape, hopper, smaller(rows, portion));
            assert_true(portion > 0 && portion % TFX_KS_ROWS == 0 && portion < rows + TFX_KS_ROWS);
            assert_true(depth > 0 && depth % TFX_KS_DEPTH == 0 && depth * 64 * 255 <= INT32_MAX);
        }
        shape.gadget.base_log = 8;
        assert_false(is_tensor_keyswitch(shape.gadget));
        tfhex_params_free(params);
    }
}

static void portions_are_even_and_within_budget(void **state) {
    assert_int_equal(tfx_select_portion(10, 100, 1000, 1), 10);
    assert_int_equal(tfx_select_portion(11, 100, 1000, 1), 6);
    assert_int_equal(tfx_select_portion(30, 100, 1000, 3), 9);
    assert_int_equal(tfx_select_portion(30, 5000, 1000, 3), 3);
}

int select_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(fused_takes_only_its_shapes),     TEST(a_wider_batch_never_costs_less),
        TEST(bundles_fit_their_scratch_space), TEST(staged_kernels_need_hopper_and_its_shared_memory),
        TEST(keyswitch_sums_fit_int32),        TEST(portions_are_even_and_within_budget),
        TEST(long_sums_get_a_guard_limb),
    };
    return cmocka_run_group_tests_name("select", tests, NULL, NULL);
}
