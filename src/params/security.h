/* What the lattice estimator said of the built-in sets' keys. */
#ifndef TFX_PARAMS_SECURITY_H
#define TFX_PARAMS_SECURITY_H

#include "params/params.h"

enum { TFX_ATTACKS = 5 };

typedef struct tfx_estimate {
    size_t dimension;
    bool gaussian;
    double width;             /* the number after the noise's kind */
    double bits[TFX_ATTACKS]; /* infinite for an attack that has no result */
} tfx_estimate;

/* The rows of the tables in params/, with dimension 0 last. The build generates this. */
extern const tfx_estimate tfx_estimates[];

/* The cheapest attack on either key, or 0 unless estimates cover both. What a set's own text claims counts for nothing.
 */
double tfx_security_bits(const tfhex_params *params);

#endif
