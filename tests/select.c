/* The choice of GPU kernels, which needs no GPU. */
#include "support.h"

#include "../cuda/select.h"

static const tfx_gpu_traits hopper = {90, 132, 227 << 10, false};

static void fused_takes_only_its_shape(void **state) {
    static const struct {
        const char *set;
        tfx_engine engine;
    } cases[] = {{"4bit", TFX_ENGINE_FUSED}, {"4bit-gaussian", TFX_ENGINE_FUSED}, {"insecure-test", TFX_ENGINE_FUSED},
                 {"2bit", TFX_ENGINE_CUFFT}, {"6bit", TFX_ENGINE_CUFFT},          {"8bit", TFX_ENGINE_CUFFT}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tfhex_params *params = params_from(cases[i].set);
        tfx_engine chosen = TFX_ENGINE_AUTO, exact = TFX_ENGINE_EXACT, fused = TFX_ENGINE_FUSED;
        OK(tfx_select_engine(&chosen, params));
        OK(tfx_select_engine(&exact, params));
        assert_int_equal(chosen, cases[i].engine);
        assert_int_equal(exact, TFX_ENGINE_EXACT);
        assert_int_equal(tfx_select_shape(chosen, params).limbs.count, params->polynomial_size > 2048 ? 2 : 1);
        assert_int_equal(tfx_select_shape(exact, params).limbs.approximate_bits, 0);
        params->bootstrap.base_log += chosen == TFX_ENGINE_FUSED;
        REFUSED(UNSUPPORTED, "use engine=cufft", tfx_select_engine(&fused, params));
        tfhex_params_free(params);
    }
}

static void staged_kernels_need_hopper_and_its_shared_memory(void **state) {
    const tfx_gpu_traits others[] = {{80, 108, 163 << 10, false},
                                     {89, 128, 99 << 10, false},
                                     {120, 170, 99 << 10, false},
                                     {90, 132, 227 << 10, true}};
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_false(tfx_select_usable(others[i], true, 150 << 10));
        assert_true(tfx_select_usable(others[i], false, TFX_LEAST_SHARED_BYTES));
    }
    assert_true(tfx_select_usable(hopper, true, TFX_HOPPER_SHARED_BYTES));
}

static void keyswitch_sums_fit_int32(void **state) {
    for (size_t set = 0; tfhex_params_builtin(set); set++) {
        tfhex_params *params = params_from(tfhex_params_builtin(set));
        tfx_keyswitch shape = tfx_lookup_keyswitch(params);
        assert_true(tfx_select_tensor_keyswitch(shape));
        for (size_t rows = 1; rows < 100000; rows = 3 * rows + 1) {
            const size_t portion = tfx_select_keyswitch_rows(shape, rows);
            const size_t depth = tfx_select_keyswitch_depth(shape, hopper, smaller(rows, portion));
            assert_true(portion > 0 && portion % TFX_KS_ROWS == 0 && portion < rows + TFX_KS_ROWS);
            assert_true(depth > 0 && depth % TFX_KS_DEPTH == 0 && depth * 64 * 255 <= INT32_MAX);
        }
        shape.gadget.base_log = 8;
        assert_false(tfx_select_tensor_keyswitch(shape));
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
        TEST(fused_takes_only_its_shape),
        TEST(staged_kernels_need_hopper_and_its_shared_memory),
        TEST(keyswitch_sums_fit_int32),
        TEST(portions_are_even_and_within_budget),
    };
    return cmocka_run_group_tests_name("select", tests, NULL, NULL);
}
