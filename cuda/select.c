#include "select.h"

static const size_t BUNDLE_BYTES = (size_t)2 << 30;

enum {
    LEAST_LEG = 60,  /* steps: a shorter one spends its time starting and stopping */
    CRAMPED_LEG = 8, /* the same, under a memory cap */
    FIRST_LEG_SHARE = 12,
    LEG_GROWTH = 2,
    /* Larger transforms can be less accurate than the noise model allows: 2.3 times its variance for N = 8192. */
    CUFFT_ACCURATE_SIZE = 2048,
    DIGIT_BYTES = 32 << 20,
    MAX_DEPTH = 1 << 17, /* 2^17 * 64 * 255 < 2^31 */
    MIN_DEPTH = 512,     /* shallower blocks spend their time filling the pipeline */
};

tfhex_status tfx_select_engine(tfx_engine *engine, const tfhex_params *params, tfx_gpu_traits gpu) {
    const bool fits = tfx_is_fused(params, tfx_select_usable(gpu, true, TFX_HOPPER_SHARED_BYTES));
    REQUIRE(fits || *engine != TFX_ENGINE_FUSED, TFHEX_ERROR_UNSUPPORTED,
            "the fused engine has no kernel for %s on this GPU (docs/api.md lists its shapes); use engine=cufft",
            params->name);
    if (*engine == TFX_ENGINE_AUTO)
        *engine = fits ? TFX_ENGINE_FUSED : TFX_ENGINE_CUFFT;
    return TFHEX_OK;
}

tfx_product_shape tfx_select_shape(tfx_engine engine, const tfhex_params *params) {
    const bool inaccurate = engine == TFX_ENGINE_CUFFT && params->polynomial_size > CUFFT_ACCURATE_SIZE;
    return step_shape(params, engine == TFX_ENGINE_EXACT, inaccurate);
}

bool tfx_select_usable(tfx_gpu_traits gpu, bool staged, size_t shared_bytes) {
    return shared_bytes <= gpu.shared_bytes && (!staged || (gpu.capability >= 90 && !gpu.portable));
}

/* Each kernel in turn takes all the rows, or its full waves and leaves the rest to narrower ones. */
tfx_share tfx_select_share(const tfx_wave *kernels, size_t count, size_t rows) { /* NOLINT(misc-no-recursion) */
    tfx_share best = {0, rows, SIZE_MAX};
    for (size_t i = 0; i < count; i++) {
        const size_t full = rows / kernels[i].rows, rest = rows % kernels[i].rows;
        tfx_share share = {i, rows, divide_up(rows, kernels[i].rows) * kernels[i].cost};
        if (full && rest && i + 1 < count) {
            const size_t split = full * kernels[i].cost + tfx_select_share(kernels + i + 1, count - i - 1, rest).cost;
            if (split < share.cost)
                share = (tfx_share){i, rows - rest, split};
        }
        if (share.cost < best.cost)
            best = share;
    }
    return best;
}

static size_t bundle_bytes(const tfhex_params *params) {
    return product_key_doubles(external_product_shape(params, false)) * sizeof(double);
}

static size_t at_least_one(size_t count) { return count ? count : 1; }

/* Short of room, legs shrink before passes do, since a narrow pass leaves multiprocessors idle. */
tfx_pass tfx_select_pass(const tfhex_params *params, size_t wave, size_t rows, size_t row_bytes, size_t room) {
    const size_t bundle = bundle_bytes(params), waves = at_least_one(BUNDLE_BYTES / (LEAST_LEG * bundle * wave));
    const size_t fitting = room / (row_bytes + smaller(CRAMPED_LEG, rotation_steps(params)) * bundle);
    rows = at_least_one(smaller(smaller(rows, waves * wave), fitting));
    const size_t steps = at_least_one((room / rows - smaller(room / rows, row_bytes)) / bundle);
    return (tfx_pass){rows, smaller(BUNDLE_BYTES, rows * steps * bundle)};
}

size_t tfx_select_bundle_bytes(const tfhex_params *params, tfx_pass pass) {
    return smaller(pass.budget, pass.rows * rotation_steps(params) * bundle_bytes(params));
}

bool tfx_select_overlap(const tfhex_params *params, tfx_gpu_traits gpu, tfx_pass pass, unsigned cluster) {
    return 2 * pass.rows * cluster <= gpu.multiprocessors &&
           pass.rows * rotation_steps(params) * bundle_bytes(params) <= pass.budget;
}

size_t tfx_select_leg(const tfhex_params *params, tfx_pass pass, size_t done, bool overlap) {
    const size_t steps = rotation_steps(params), left = steps - done;
    if (overlap) /* nothing hides the first leg's bundling, and each leg hides that of a longer one */
        return smaller(left, LEG_GROWTH * done + divide_up(steps, FIRST_LEG_SHARE));
    return tfx_select_portion(left, pass.rows * bundle_bytes(params), pass.budget, 1);
}

size_t tfx_select_keyswitch_rows(tfx_keyswitch shape, size_t rows, size_t room) {
    return tfx_select_portion(rows, keyswitch_digits(shape), smaller(DIGIT_BYTES, room), TFX_KS_ROWS);
}

size_t tfx_select_keyswitch_depth(tfx_keyswitch shape, tfx_gpu_traits gpu, size_t rows) {
    const size_t tiles = divide_up(rows, TFX_KS_ROWS) * divide_up(shape.width, TFX_KS_WORDS);
    const size_t digits = keyswitch_digits(shape);
    /* A narrow batch has fewer tiles than the GPU has multiprocessors, so several blocks share each tile's sum. */
    const size_t sharing = smaller(gpu.multiprocessors / tiles, digits / MIN_DEPTH);
    const size_t depth = divide_up(digits / TFX_KS_DEPTH, at_least_one(sharing)) * TFX_KS_DEPTH;
    return smaller(depth, MAX_DEPTH);
}

size_t tfx_select_portion(size_t count, size_t item_bytes, size_t budget, size_t multiple) {
    const size_t groups = divide_up(count, multiple), fitting = budget / item_bytes / multiple;
    return divide_up(groups, divide_up(groups, at_least_one(fitting))) * multiple;
}
