/* Checks on the shapes and noise of lists, which may come from a file. */
#include "params/lists.h"

#include "params/curve.h"

enum { LEAST_SIZE = 64 };

tfhex_status tfx_check_list(const tfhex_params *params, tfhex_kind kind, tfx_list list) {
    REQUIRE(is_power_of_two(list.size) && list.size >= LEAST_SIZE && floor_log2(list.size) <= TFX_MAX_SIZE_LOG,
            TFHEX_ERROR_PARAMS, "a list's polynomials have a power of two from %d to %d coefficients, not %u",
            LEAST_SIZE, 1 << TFX_MAX_SIZE_LOG, list.size);
    const bool compact = list.polys == 1 && list.bits == 64 && (list.dedicated || list.size == large_dimension(params));
    const bool packed = list.polys >= 1 && list.polys <= TFX_MAX_LIST_POLYS && list.bits >= 8 && list.bits <= 64 &&
                        list.bits % 8 == 0 && list.dedicated;
    REQUIRE(kind == TFHEX_COMPACT ? compact : packed, TFHEX_ERROR_PARAMS,
            "the set %s has no %s list with masks of %u by %u words of %u bits", params->name,
            kind == TFHEX_COMPACT ? "compact" : "packed", list.polys, list.size, list.bits);
    return TFHEX_OK;
}

tfhex_status tfx_check_list_noise(const tfhex_params *params, tfx_list list, tfx_distribution noise) {
    REQUIRE(noise.bound_log <= TFX_MAX_BOUND_LOG && noise.deviation >= 0 && noise.deviation < 1, TFHEX_ERROR_PARAMS,
            "a key's noise cannot be as large as the modulus, or negative");
    REQUIRE(params->insecure || tfx_noise_is_secure(noise, list_dimension(list)), TFHEX_ERROR_PARAMS,
            "the key's noise is too small for 128-bit security in dimension %zu; make a new key", list_dimension(list));
    return TFHEX_OK;
}

tfhex_status tfx_check_public(const tfhex_params *params, tfx_list list, tfx_distribution noise) {
    TRY(tfx_check_list(params, TFHEX_COMPACT, list));
    return tfx_check_list_noise(params, list, noise);
}
