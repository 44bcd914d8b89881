/* The shapes of lists and of their keys: choosing them, and checking those that come from outside. */
#include "params/lists.h"

#include "params/noise.h"

enum {
    LEAST_SIZE = 64,
    MOST_POLYS = 16,
    /* A value's keyswitch makes a whole GLWE row, so short polynomials keep the key and the work small. */
    PACKING_SIZE = 256,
    PACKING_BASE_LOG = 7, /* the widest digits that tensor cores take */
    LARGE_CAST_BASE_LOG = 24
};

/* The share of a decryption's variance that packing may take. */
static const double PACKING_SHARE = 0.25;

/* To the large key, as TFHE-rs does it. */
tfx_cast tfx_default_cast(const tfhex_params *params, unsigned dimension, tfhex_kind destination) {
    return (tfx_cast){dimension, destination == TFHEX_LWE ? (tfx_gadget){LARGE_CAST_BASE_LOG, 1} : params->keyswitch,
                      destination};
}

/* A level costs more key than a polynomial, and a polynomial more than a byte of each word. */
tfhex_status tfx_default_packing(tfx_packing *packing, const tfhex_params *params) {
    const double budget = PACKING_SHARE * tfx_variance_limit(params, tfhex_params_space(params));
    for (unsigned levels = 1; levels * PACKING_BASE_LOG <= 64; levels++)
        for (unsigned polys = 1; polys <= MOST_POLYS; polys++)
            for (unsigned bits = 16; bits <= 64; bits += 8) {
                const tfx_list list = {polys, PACKING_SIZE, bits, true};
                *packing = (tfx_packing){
                    list, {PACKING_BASE_LOG, levels}, tfx_least_secure_noise(list_dimension(list), false)};
                if (tfx_packing_variance(params, *packing) <= budget)
                    return TFHEX_OK;
            }
    return FAIL(TFHEX_ERROR_PARAMS, "no packing is precise enough for the set %s; use a smaller message space",
                params->name);
}

tfhex_status tfx_check_list(const tfhex_params *params, tfhex_kind kind, tfx_list list) {
    REQUIRE(is_power_of_two(list.size) && list.size >= LEAST_SIZE && floor_log2(list.size) <= TFX_MAX_SIZE_LOG,
            TFHEX_ERROR_PARAMS, "a list's polynomials have a power of two from %d to %d coefficients, not %u",
            LEAST_SIZE, 1 << TFX_MAX_SIZE_LOG, list.size);
    const bool compact = list.polys == 1 && list.bits == 64 && (list.dedicated || list.size == large_dimension(params));
    const bool packed = list.polys >= 1 && list.polys <= MOST_POLYS && list.bits >= 8 && list.bits <= 64 &&
                        list.bits % 8 == 0 && list.dedicated;
    REQUIRE(kind == TFHEX_COMPACT ? compact : packed, TFHEX_ERROR_PARAMS,
            "the set %s has no %s list with masks of %u by %u words of %u bits", params->name,
            kind == TFHEX_COMPACT ? "compact" : "packed", list.polys, list.size, list.bits);
    return TFHEX_OK;
}

static tfhex_status check_gadget(tfx_gadget gadget) {
    REQUIRE(gadget.base_log >= 1 && gadget.base_log <= 62 && gadget.levels >= 1 &&
                gadget.levels <= 64 / gadget.base_log,
            TFHEX_ERROR_PARAMS, "a keyswitch cannot have %u levels of %u bits", gadget.levels, gadget.base_log);
    return TFHEX_OK;
}

static tfhex_status check_noise(const tfhex_params *params, tfx_distribution noise, tfx_list list) {
    REQUIRE(noise.bound_log <= TFX_MAX_BOUND_LOG && noise.deviation >= 0 && noise.deviation < 1, TFHEX_ERROR_PARAMS,
            "a key's noise cannot be as large as the modulus, or negative");
    REQUIRE(params->insecure || tfx_noise_is_secure(noise, list_dimension(list)), TFHEX_ERROR_PARAMS,
            "the key's noise is too small for 128-bit security in dimension %zu; make a new key", list_dimension(list));
    return TFHEX_OK;
}

tfhex_status tfx_check_cast(const tfhex_params *params, tfx_cast cast) {
    TRY(tfx_check_list(params, TFHEX_COMPACT, compact_list(cast.dimension, true)));
    REQUIRE(cast.destination == TFHEX_LWE || cast.destination == TFHEX_LWE_SMALL, TFHEX_ERROR_PARAMS,
            "a cast key leads to the large key or the small one");
    return check_gadget(cast.gadget);
}

tfhex_status tfx_check_packing(const tfhex_params *params, tfx_packing packing) {
    TRY(tfx_check_list(params, TFHEX_PACKED, packing.list));
    TRY(check_gadget(packing.gadget));
    return check_noise(params, packing.noise, packing.list);
}

tfhex_status tfx_check_public(const tfhex_params *params, tfx_list list, tfx_distribution noise) {
    TRY(tfx_check_list(params, TFHEX_COMPACT, list));
    return check_noise(params, noise, list);
}
