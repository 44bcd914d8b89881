/* Looks a parameter set up in the list of shapes that have fused kernels. */
#include "params/gpu_shapes.h"

#include "params/noise.h"

enum { LEAST_BASE_LOG = 4 }; /* so that fewer than 32 of the accumulator's bits lie below its digits */

#define ENTRY(name, ...) {__VA_ARGS__},
static const struct {
    unsigned size_log, glwe_dimension, levels, sum_bits, least_grouping, most_grouping;
    bool needs_clusters;
} SHAPES[] = {TFX_FUSED_SHAPES(ENTRY)};

bool tfx_is_fused(const tfhex_params *params, bool clusters) {
    const unsigned grouping = params->grouping, base_log = params->bootstrap.base_log;
    for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++)
        if (params->polynomial_size == 1U << SHAPES[i].size_log && params->glwe_dimension == SHAPES[i].glwe_dimension &&
            params->bootstrap.levels == SHAPES[i].levels)
            return grouping >= SHAPES[i].least_grouping && grouping <= SHAPES[i].most_grouping &&
                   base_log >= LEAST_BASE_LOG && base_log + divide_up(grouping, 2) <= SHAPES[i].sum_bits &&
                   (clusters || !SHAPES[i].needs_clusters);
    return false;
}

bool tfx_takes_horner_steps(const tfhex_params *params) {
    const double rarer_log2 = 20;
    return params->polynomial_size == 2048 && params->bootstrap.levels == 1 && tfx_is_fused(params, false) &&
           params->grouping == TFX_HORNER_GROUPING && params->rounding != TFX_ROUNDING_GROUPED &&
           tfx_horner_variance(params) <= tfx_bootstrap_variance(params) &&
           tfx_horner_overflow_log2(params) <= fmin(params->failure_log2, -128) - rarer_log2;
}
