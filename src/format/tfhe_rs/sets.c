/*
 * Finds the parameter set of a key from TFHE-rs. A client key states all of it. A server key states only its shape, yet
 * every noise bound and refusal rests on its noise. That comes from the caller, or else from the published set of that
 * shape, or else it is assumed, and the set's name says so.
 */
#include "format/tfhe_rs/sets.h"

#include "params/curve.h"
#include "params/names.h"
#include "params/noise.h"
#include "params/published.h"

#include <stdio.h>

static const double USUAL_FAILURE_LOG2 = -128;

tfx_rs_shape tfx_rs_shape_of(const tfhex_params *p) {
    return (tfx_rs_shape){p->lwe_dimension, p->glwe_dimension, p->polynomial_size, p->bootstrap,
                          p->keyswitch,     p->grouping,       p->message_modulus, p->carry_modulus};
}

static bool has_shape(const tfhex_params *params, tfx_rs_shape shape) {
    const tfx_rs_shape own = tfx_rs_shape_of(params);
    return memcmp(&own, &shape, sizeof shape) == 0;
}

/* Fails with the latest error, as the reason why the key is of no use. */
static tfhex_status unusable(void) {
    return FAIL(TFHEX_ERROR_PARAMS, "tfhex cannot use this key's parameters: %s", tfhex_last_error());
}

/* A set of that shape, whose noise is still to be filled in. It goes through the checks of any custom set. */
static tfhex_status shaped_set(tfhex_params *params, tfx_rs_shape shape, tfx_rounding rounding) {
    char text[TFX_MESSAGE_SIZE];
    (void)snprintf(text, sizeof text,
                   "name=" TFX_IMPORTED_NAME
                   "\nlwe_dimension=%u\nglwe_dimension=%u\npolynomial_size=%u\npbs_base_log=%u\n"
                   "pbs_level=%u\nks_base_log=%u\nks_level=%u\ngrouping=%u\nmessage_modulus=%u\ncarry_modulus=%u\n"
                   "lwe_noise=gaussian 0\nglwe_noise=gaussian 0\ninsecure=yes\nfailure_log2=-1",
                   shape.lwe_dimension, shape.glwe_dimension, shape.polynomial_size, shape.bootstrap.base_log,
                   shape.bootstrap.levels, shape.keyswitch.base_log, shape.keyswitch.levels, shape.grouping,
                   shape.message_modulus, shape.carry_modulus);
    const tfhex_status status = tfx_params_read(params, text, strlen(text), NULL, NULL);
    if (status == TFHEX_ERROR_MEMORY)
        return status;
    if (status != TFHEX_OK) {
        const char *after_line = strncmp(tfhex_last_error(), "line", 4) == 0 ? strchr(tfhex_last_error(), ':') : NULL;
        if (after_line)
            tfx_set_message("%s", after_line + 2);
        return unusable();
    }
    params->rounding = rounding;
    params->failure_log2 = USUAL_FAILURE_LOG2;
    return TFHEX_OK;
}

/* Published Gaussian deviations are rounded, so they need only agree to 1%. */
static bool alike(tfx_distribution a, tfx_distribution b) {
    return a.gaussian == b.gaussian && fabs(a.deviation - b.deviation) <= 0.01 * b.deviation;
}

static tfhex_status validate(tfhex_params *params) {
    params->insecure = !tfx_noise_is_secure(params->lwe_noise, params->lwe_dimension) ||
                       !tfx_noise_is_secure(params->glwe_noise, large_dimension(params));
    return tfx_params_validate(params) == TFHEX_OK ? TFHEX_OK : unusable();
}

/* Validates a set whose noise is known, and replaces it with the built-in one that it is, if any. */
static tfhex_status identify(tfhex_params *params) {
    TRY(validate(params));
    for (const char *const *text = tfx_builtin_texts; *text; text++) {
        tfhex_params set;
        TRY(tfx_params_read(&set, *text, strlen(*text), NULL, NULL));
        if (has_shape(params, tfx_rs_shape_of(&set)) && params->rounding == set.rounding &&
            alike(params->lwe_noise, set.lwe_noise) && alike(params->glwe_noise, set.glwe_noise))
            *params = set;
    }
    return TFHEX_OK;
}

tfhex_status tfx_rs_client_set(tfhex_params *params, tfx_rs_shape shape, tfx_rounding rounding,
                               tfx_distribution lwe_noise, tfx_distribution glwe_noise, double failure_log2) {
    TRY(shaped_set(params, shape, rounding));
    params->lwe_noise = lwe_noise;
    params->glwe_noise = glwe_noise;
    params->failure_log2 = fmin(-1, fmax(USUAL_FAILURE_LOG2, ceil(failure_log2)));
    return identify(params);
}

static double failure_at(const tfhex_params *params, uint64_t weight) {
    return tfx_failure_log2(message_space(params), tfx_lookup_variance(params, fmax(1, (double)weight)));
}

static tfhex_status check_published(const tfhex_params *params, uint64_t weight) {
    const double failure = failure_at(params, weight);
    REQUIRE(failure <= USUAL_FAILURE_LOG2, TFHEX_ERROR_PARAMS,
            "this key has the shape of a set of TFHE-rs whose lookups fail with probability 2^%.1f, over the limit of "
            "2^%g; make a key of another set, or accept that by giving its parameter set and `failure_log2 = %.0f`",
            failure, USUAL_FAILURE_LOG2, fmin(-1, ceil(failure)));
    return TFHEX_OK;
}

/* The least secure TUniform noise is larger than the Gaussian, so it is assumed wherever the key could bear it. */
static tfhex_status assume_noise(tfhex_params *params, uint64_t weight) {
    (void)snprintf(params->name, sizeof params->name, "%s", TFX_ASSUMED_NAME);
    for (int gaussian = 0; gaussian <= 1; gaussian++) {
        params->lwe_noise = tfx_least_secure_noise(params->lwe_dimension, gaussian);
        params->glwe_noise = tfx_least_secure_noise(large_dimension(params), gaussian);
        if (failure_at(params, weight) <= USUAL_FAILURE_LOG2)
            return validate(params);
    }
    return FAIL(TFHEX_ERROR_PARAMS,
                "this key is of none of TFHE-rs's 2M128 sets, and its file does not say how noisy it is; give its "
                "parameter set, as docs/tfhe-rs.md describes");
}

tfhex_status tfx_rs_server_set(tfhex_params *params, tfx_rs_shape shape, tfx_rounding rounding, uint64_t weight,
                               const tfhex_params *given) {
    if (given) {
        REQUIRE(has_shape(given, shape), TFHEX_ERROR_KEY,
                "this key is not of the set %s: it has n = %u, k = %u, N = %u, pbs %u x %u bits, ks %u x %u bits, "
                "grouping %u, and moduli %u and %u; give its own set",
                given->name, shape.lwe_dimension, shape.glwe_dimension, shape.polynomial_size, shape.bootstrap.levels,
                shape.bootstrap.base_log, shape.keyswitch.levels, shape.keyswitch.base_log, shape.grouping,
                shape.message_modulus, shape.carry_modulus);
        REQUIRE(!given->narrow_grouping, TFHEX_ERROR_KEY,
                "this key is not of the set %s, which has two bootstrap keys; give the set without narrow_grouping",
                given->name);
        *params = *given;
        return TFHEX_OK;
    }
    TRY(shaped_set(params, shape, rounding));
    if (!tfx_take_published_noise(params))
        return assume_noise(params, weight);
    TRY(check_published(params, weight));
    return identify(params);
}
