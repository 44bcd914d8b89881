/*
 * The checks that every parameter set passes, be it built in, typed by a user or read from a stored key: its fields fit
 * each other, both secrets are secure, and a lookup can follow a lookup within the set's failure limit.
 *
 * Stored files pass through here too, so a set that these checks accept must be accepted by every later release.
 */
#include "params/curve.h"
#include "params/noise.h"

static tfhex_status check_gadget(tfx_gadget gadget, const char *prefix) {
    REQUIRE(gadget.base_log * gadget.levels <= 64, TFHEX_ERROR_PARAMS,
            "%s_base_log times %s_level is %u, more than the 64 bits of a word", prefix, prefix,
            gadget.base_log * gadget.levels);
    return TFHEX_OK;
}

static tfhex_status check_security(tfx_distribution noise, size_t dimension, const char *field) {
    REQUIRE(tfx_noise_is_secure(noise, dimension), TFHEX_ERROR_PARAMS,
            "%s is too small for 128-bit security in dimension %zu; raise the noise or the dimension, or add the line "
            "`insecure = yes`",
            field, dimension);
    return TFHEX_OK;
}

static tfhex_status check_products(const tfhex_params *params) {
    REQUIRE(external_product_shape(params, true).limbs.count, TFHEX_ERROR_PARAMS,
            "pbs_base_log is too large for double-precision products of this size; lower it");
    return TFHEX_OK;
}

/* Both bootstrap keys take the same switched row, and a grouped switch's noise holds for one grouping only. */
static tfhex_status check_narrow_key(const tfhex_params *params) {
    REQUIRE(params->narrow_grouping > params->grouping, TFHEX_ERROR_PARAMS,
            "narrow_grouping must be above grouping, and %u is not above %u", params->narrow_grouping,
            params->grouping);
    REQUIRE(params->lwe_dimension % params->narrow_grouping == 0, TFHEX_ERROR_PARAMS,
            "lwe_dimension must be a multiple of narrow_grouping, and %u is not a multiple of %u",
            params->lwe_dimension, params->narrow_grouping);
    REQUIRE(params->rounding != TFX_ROUNDING_GROUPED, TFHEX_ERROR_PARAMS,
            "the grouped modulus switch serves only one grouping; with narrow_grouping, use centred or standard");
    const tfhex_params narrow = narrow_params(params);
    return check_products(&narrow);
}

tfhex_status tfx_params_validate(tfhex_params *params) {
    const uint64_t space = tfhex_params_space(params);
    TRY(check_gadget(params->bootstrap, "pbs"));
    TRY(check_gadget(params->keyswitch, "ks"));
    REQUIRE(params->lwe_dimension % params->grouping == 0, TFHEX_ERROR_PARAMS,
            "lwe_dimension must be a multiple of grouping, and %u is not a multiple of %u", params->lwe_dimension,
            params->grouping);
    REQUIRE(params->grouping > 1 || params->rounding != TFX_ROUNDING_GROUPED, TFHEX_ERROR_PARAMS,
            "the grouped modulus switch needs a grouping of 2 or more; set one, or use centred or standard");
    REQUIRE(space <= params->polynomial_size / 2, TFHEX_ERROR_PARAMS,
            "message_modulus times carry_modulus must be at most half of polynomial_size");
    TRY(check_products(params));
    if (params->narrow_grouping)
        TRY(check_narrow_key(params));
    if (!params->insecure) {
        TRY(check_security(params->lwe_noise, params->lwe_dimension, "lwe_noise"));
        TRY(check_security(params->glwe_noise, large_dimension(params), "glwe_noise"));
    }
    params->margin = tfx_margin_for(params->failure_log2);
    const double failure = tfx_failure_log2(space, tfx_lookup_variance(params, 1));
    REQUIRE(failure <= params->failure_log2, TFHEX_ERROR_PARAMS,
            "a lookup of a lookup's result would fail with probability 2^%.1f, over the limit of 2^%g; lower the noise "
            "or the message space, or accept more with a line `failure_log2 = ...`",
            failure, params->failure_log2);
    return TFHEX_OK;
}
