/* The security curve: how much noise an LWE key of a given dimension needs. Every set that is not `insecure` is on it.
 */
#ifndef TFX_PARAMS_CURVE_H
#define TFX_PARAMS_CURVE_H

#include "params/params.h"

/* The least noise of that kind that reaches the curve, for a binary key of that dimension and q = 2^64. */
tfx_distribution tfx_least_secure_noise(size_t dimension, bool gaussian);

/* Whether the noise reaches the curve. */
bool tfx_noise_is_secure(tfx_distribution noise, size_t dimension);

#endif
