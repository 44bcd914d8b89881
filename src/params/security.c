#include "params/security.h"

/* An estimate also covers longer keys with the same noise: an attacker could lengthen a key with bits of their own. */
static double key_security(size_t dimension, tfx_distribution noise) {
    const double width = noise.gaussian ? noise.deviation : noise.bound_log;
    double best = 0;
    for (const tfx_estimate *row = tfx_estimates; row->dimension; row++) {
        double cheapest = INFINITY;
        for (size_t i = 0; i < TFX_ATTACKS; i++)
            cheapest = fmin(cheapest, row->bits[i]);
        if (row->gaussian == noise.gaussian && row->width == width && row->dimension <= dimension && isfinite(cheapest))
            best = fmax(best, cheapest);
    }
    return best;
}

double tfx_security_bits(const tfhex_params *params) {
    return fmin(key_security(params->lwe_dimension, params->lwe_noise),
                key_security(large_dimension(params), params->glwe_noise));
}
