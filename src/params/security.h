/* A set's security in bits, from recorded runs of the lattice estimator. curve.h has the rule that all sets must pass.
 */
#ifndef TFX_PARAMS_SECURITY_H
#define TFX_PARAMS_SECURITY_H

#include "params/params.h"

/* uSVP, BDD, primal hybrid, dual and dual hybrid. */
enum { TFX_ATTACKS = 5 };

/* One run of the estimator, for a uniform binary secret, q = 2^64 and unlimited samples. */
typedef struct tfx_estimate {
    size_t dimension;
    bool gaussian;
    double width;             /* the noise: a Gaussian's deviation, or log2 of a TUniform bound */
    double bits[TFX_ATTACKS]; /* log2 of each attack's cost; infinite for an attack that has no result */
} tfx_estimate;

/* The rows of the tables in params/, with dimension 0 last. The build generates this. */
extern const tfx_estimate tfx_estimates[];

/*
 * log2 of the cost of the cheapest attack on any secret that the library makes for the set, those of optional keys
 * included, or 0 unless estimates cover them all. What a set's own text claims counts for nothing.
 */
double tfx_security_bits(const tfhex_params *params);

#endif
