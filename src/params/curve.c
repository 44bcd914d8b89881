/*
 * At a fixed cost of attack, the logarithm of the noise that a key needs falls in a straight line with its dimension.
 * These are the lines that TFHE-rs fitted to the lattice estimator at 132 bits, for binary keys of 450 bits or more.
 * Each has a floor of a few units, since noise that rounds to zero hides nothing.
 */
#include "params/curve.h"

#include "params/noise.h"

tfx_distribution tfx_least_secure_noise(size_t dimension, bool gaussian) {
    const double d = (double)dimension;
    if (!gaussian)
        return tfx_tuniform((unsigned)ceil(fmax(3, 64 + 4.100671 - 0.025167785 * d)));
    const double variance = 16 * 0x1p-128 + exp2(5.31469187675068 - 0.0497829131652661 * d);
    return (tfx_distribution){.gaussian = true, .deviation = sqrt(variance)};
}

/* Published deviations lie on the curve up to their rounding, for which 1% of the variance is allowed. */
bool tfx_noise_is_secure(tfx_distribution noise, size_t dimension) {
    const tfx_distribution least = tfx_least_secure_noise(dimension, noise.gaussian);
    return noise.gaussian ? noise.deviation * noise.deviation >= 0.99 * (least.deviation * least.deviation)
                          : noise.bound_log >= least.bound_log;
}
