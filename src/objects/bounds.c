/* The arithmetic of bounds, and the checks on them. bounds.h says why they are kept. */
#include "objects/bounds.h"

#include "params/noise.h"

#include <inttypes.h>

tfhex_status tfx_check_kind(tfhex_kind kind, unsigned kinds, const char *name) {
    static const char *const names[] = {"TFHEX_LWE",  "TFHEX_LWE_SMALL",  "TFHEX_LWE_SWITCHED", "TFHEX_GLWE",
                                        "TFHEX_GGSW", "TFHEX_POLYNOMIAL", "TFHEX_COMPACT",      "TFHEX_PACKED"};
    if (kind_in(kind, kinds))
        return TFHEX_OK;
    tfx_set_message("`%s` is %s, but this call needs", name, kind_in(kind, TFX_ANY_KIND) ? names[kind] : "no kind");
    const char *separator = " ";
    for (unsigned other = 0; other <= TFHEX_PACKED; other++)
        if (kinds >> other & 1) {
            tfx_set_message("%s%s%s", tfhex_last_error(), separator, names[other]);
            separator = " or ";
        }
    return TFHEX_ERROR_ARGUMENT;
}

tfhex_status tfx_check_space(uint64_t space) {
    REQUIRE(is_power_of_two(space) && space >= 2 && floor_log2(space) <= TFX_MAX_SPACE_LOG, TFHEX_ERROR_ARGUMENT,
            "a message space is a power of two from 2 to 2^%d, not %" PRIu64, TFX_MAX_SPACE_LOG, space);
    return TFHEX_OK;
}

tfhex_status tfx_check_same_space(tfhex_bounds a, tfhex_bounds b, size_t row) {
    REQUIRE(a.space == b.space, TFHEX_ERROR_RANGE,
            "row %zu would mix the message spaces %" PRIu64 " and %" PRIu64
            "; move one into the other with a table from tfhex_table_new_with",
            row, a.space, b.space);
    return TFHEX_OK;
}

tfhex_status tfx_check_bounds(const tfhex_params *params, tfhex_kind kind, tfhex_bounds bounds) {
    REQUIRE(bounds.min <= bounds.max, TFHEX_ERROR_ARGUMENT, "the range from %" PRId64 " to %" PRId64 " is empty",
            bounds.min, bounds.max);
    REQUIRE(bounds.noise >= 0, TFHEX_ERROR_ARGUMENT, "a noise bound is 0 or more, not %g", bounds.noise);
    REQUIRE(bounds.entries == 0 || (kind == TFHEX_GLWE && is_power_of_two(bounds.entries) && bounds.entries >= 2 &&
                                    bounds.entries <= params->polynomial_size / 2),
            TFHEX_ERROR_ARGUMENT, "`entries` is 0, or for a GLWE table a power of two from 2 to N / 2");
    if (kind_in(kind, TFX_ENCODED))
        return tfx_check_space(bounds.space);
    REQUIRE(bounds.space == 0, TFHEX_ERROR_ARGUMENT, "rows of this kind have no message space; give 0");
    return TFHEX_OK;
}

tfhex_bounds tfx_bounds_zero(const tfhex_params *params, tfhex_kind kind) {
    return (tfhex_bounds){.space = kind_in(kind, TFX_ENCODED) ? tfhex_params_space(params) : 0};
}

static void make_unbounded(tfhex_bounds *bounds) {
    bounds->min = INT64_MIN;
    bounds->max = INT64_MAX;
}

void tfx_bounds_add_range(tfhex_bounds *sum, int64_t min, int64_t max) {
    if (__builtin_add_overflow(sum->min, min, &sum->min) || __builtin_add_overflow(sum->max, max, &sum->max))
        make_unbounded(sum);
}

tfhex_bounds tfx_bounds_scale(tfhex_bounds row, int64_t min, int64_t max) {
    tfhex_bounds scaled = row;
    const double largest = fmax(fabs((double)min), fabs((double)max));
    scaled.noise = largest == 0 ? 0 : largest * row.noise; /* zero times an infinite bound is still zero */
    scaled.min = INT64_MAX;
    scaled.max = INT64_MIN;
    for (unsigned corner = 0; corner < 4; corner++) {
        int64_t product = 0;
        if (__builtin_mul_overflow(corner & 1 ? row.max : row.min, corner & 2 ? max : min, &product))
            make_unbounded(&scaled);
        scaled.min = product < scaled.min ? product : scaled.min;
        scaled.max = product > scaled.max ? product : scaled.max;
    }
    return scaled;
}

/* The `entries` of a sum or a choice of two rows. A row whose values are all equal is a table of any size. */
static uint64_t common_entries(tfhex_bounds a, tfhex_bounds b) {
    if (a.min == a.max && b.entries)
        return b.entries;
    return b.min == b.max || a.entries == b.entries ? a.entries : 0;
}

void tfx_bounds_add(tfhex_bounds *sum, tfhex_bounds row) {
    sum->entries = common_entries(*sum, row);
    tfx_bounds_add_range(sum, row.min, row.max);
    sum->noise += row.noise;
}

tfhex_bounds tfx_bounds_either(tfhex_bounds a, tfhex_bounds b) {
    return (tfhex_bounds){.min = a.min < b.min ? a.min : b.min,
                          .max = a.max > b.max ? a.max : b.max,
                          .space = a.space,
                          .entries = common_entries(a, b),
                          .noise = fmax(a.noise, b.noise)};
}

tfhex_status tfx_check_noise(const tfhex_params *params, uint64_t space, double variance, size_t row,
                             const char *action) {
    REQUIRE(variance <= tfx_variance_limit(params, space), TFHEX_ERROR_NOISE,
            "row %zu is too noisy: %s would fail with probability 2^%.1f, over the limit of 2^%g; refresh its terms "
            "with a lookup sooner, or use smaller weights or a smaller message space",
            row, action, tfx_failure_log2(space, variance), params->failure_log2);
    return TFHEX_OK;
}

tfhex_status tfx_check_decodable(const tfhex_params *params, tfhex_bounds bounds, size_t row) {
    REQUIRE(bounds_spread(bounds) < 2 * bounds.space, TFHEX_ERROR_RANGE,
            "row %zu ranges from %" PRId64 " to %" PRId64 ", but a ciphertext holds its value only modulo %" PRIu64
            "; keep the range narrower, or ask for the remainder with tfhex_batch_assume_range",
            row, bounds.min, bounds.max, 2 * bounds.space);
    return tfx_check_noise(params, bounds.space, bounds.noise * bounds.noise, row, "decryption");
}
