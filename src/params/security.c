/*
 * Looks up each secret of a set among the estimates, and takes the weakest. The keys inside an evaluation key encrypt
 * each other's secrets, so whoever recovers one secret can decrypt the rest. A GLWE secret counts as an LWE one of
 * dimension kN, since no known attack gains from the ring.
 */
#include "params/security.h"

#include "params/keys.h"
#include "params/noise.h"

/* The secrets of packing keys, from the same estimator and with the same settings as the tables in params/. */
static const tfx_estimate PACKING_ESTIMATES[] = {
    {1024, false, 43, {144.3, 142.2, 142.2, 148.0, 138.0}},
    {1280, false, 36, {139.1, 137.5, 137.5, 142.2, 134.3}},
    {1536, false, 30, {139.7, 138.3, 138.3, 142.2, 135.5}},
    {1792, false, 24, {140.3, 138.9, 138.9, 142.5, 136.6}},
    {0},
};

/* An estimate also covers longer keys with the same noise: an attacker could lengthen a key with bits of their own. */
static double best_estimate(const tfx_estimate *rows, size_t dimension, tfx_distribution noise) {
    const double width = noise.gaussian ? noise.deviation : noise.bound_log;
    double best = 0;
    for (const tfx_estimate *row = rows; row->dimension; row++) {
        double cheapest = INFINITY;
        for (size_t i = 0; i < TFX_ATTACKS; i++)
            cheapest = fmin(cheapest, row->bits[i]);
        if (row->gaussian == noise.gaussian && row->width == width && row->dimension <= dimension && isfinite(cheapest))
            best = fmax(best, cheapest);
    }
    return best;
}

static double estimated_bits(size_t dimension, tfx_distribution noise) {
    return fmax(best_estimate(tfx_estimates, dimension, noise), best_estimate(PACKING_ESTIMATES, dimension, noise));
}

/* Of the secret that a role's key is encrypted under. It is infinite if the set can have no such key. */
static double role_security(const tfhex_params *params, tfx_role role) {
    tfx_key_spec spec = tfx_blank_key(params, role);
    if (tfx_roles[role].choose(&spec, params) != TFHEX_OK)
        return INFINITY;
    if (spec.destination == TFHEX_PACKED)
        return estimated_bits(list_dimension(spec.list), spec.noise);
    return spec.destination == TFHEX_LWE_SMALL ? estimated_bits(params->lwe_dimension, params->lwe_noise)
                                               : estimated_bits(large_dimension(params), params->glwe_noise);
}

/* No role has the secret of a dedicated public key as its destination, so that is counted apart. */
double tfx_security_bits(const tfhex_params *params) {
    double bits = estimated_bits(TFX_DEDICATED_DIMENSION, tfx_tuniform(TFX_DEDICATED_BOUND_LOG));
    for (tfx_role role = 0; role < TFX_ROLES; role++)
        bits = fmin(bits, role_security(params, role));
    return bits;
}
