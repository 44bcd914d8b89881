/* The sizes of passes and segments. */
#include "cuda/fused/bundled/segments.h"

static const size_t BUNDLE_BYTES = (size_t)2 << 30;

enum {
    LEAST_SEGMENT = 60,  /* steps: a shorter one spends its time starting and stopping */
    CRAMPED_SEGMENT = 8, /* the same, under a memory cap */
    FIRST_SEGMENT_DIVISOR = 12,
    SEGMENT_GROWTH = 2,
};

static size_t bundle_bytes(const tfhex_params *params) {
    return product_key_doubles(external_product_shape(params, false)) * sizeof(double);
}

/* Short of room, segments shrink before passes do, since a narrow pass leaves multiprocessors idle. */
tfx_pass tfx_select_pass(const tfhex_params *params, size_t wave, size_t rows, size_t row_bytes, size_t room) {
    const size_t bundle = bundle_bytes(params), waves = at_least_one(BUNDLE_BYTES / (LEAST_SEGMENT * bundle * wave));
    const size_t fitting = room / (row_bytes + smaller(CRAMPED_SEGMENT, rotation_steps(params)) * bundle);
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

size_t tfx_select_segment(const tfhex_params *params, tfx_pass pass, size_t done, bool overlap) {
    const size_t steps = rotation_steps(params), left = steps - done;
    if (overlap) /* nothing hides the first segment's bundling, and each segment hides that of a longer one */
        return smaller(left, SEGMENT_GROWTH * done + divide_up(steps, FIRST_SEGMENT_DIVISOR));
    return tfx_select_chunk(left, pass.rows * bundle_bytes(params), pass.budget, 1);
}
