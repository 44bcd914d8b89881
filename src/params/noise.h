/*
 * The noise model: what each operation adds to the variance of a phase, and how often that much noise is fatal.
 * noise.c derives it. Variances are fractions of q^2 and deviations of q, with q = 2^64.
 */
#ifndef TFX_PARAMS_NOISE_H
#define TFX_PARAMS_NOISE_H

#include "params/keys.h"

/* ---- Fresh noise ---- */

/* The variance of TUniform noise: integers from -2^bound_log to 2^bound_log, the ends half as likely as the rest. */
double tfx_tuniform_variance(unsigned bound_log);

/* That distribution, with its deviation filled in. */
tfx_distribution tfx_tuniform(unsigned bound_log);

/* The variance of a fresh value from a public key of that dimension and noise. */
double tfx_public_variance(size_t dimension, tfx_distribution noise);

/* ---- What operations add, under the average key ---- */

/* What a lookup's keyswitch adds. */
double tfx_keyswitch_variance(const tfhex_params *params);

/* What a modulus switch adds. A grouped one counts the rounding of its mask's sums, which it leaves to the rotation. */
double tfx_switch_variance(const tfhex_params *params, tfx_rounding rounding);

/* The variance of a bootstrap's result, which does not depend on its input. */
double tfx_bootstrap_variance(const tfhex_params *params);

/* What the keyswitch from a dedicated public key adds. */
double tfx_cast_variance(const tfhex_params *params, tfx_key_spec cast);

/* What packing adds to each value of a full bin. */
double tfx_packing_variance(const tfhex_params *params, tfx_key_spec packing);

/* The FFT's part in a product with one GGSW: a fit to measurements, to which the tests hold every engine. */
double tfx_fft_variance(const tfhex_params *params);

/* A whole blind rotation by the multi-bit steps of cuda/fused/horner/, for a set with one gadget level. */
double tfx_horner_variance(const tfhex_params *params);

/* The FFT's error in one coefficient after one such step. */
double tfx_horner_fft_variance(const tfhex_params *params);

/* A bound on log2 of the chance that any product in such a rotation reaches 2^51 times the gadget's weight. */
double tfx_horner_overflow_log2(const tfhex_params *params);

/* What an external product adds, for a GGSW with that deviation whose value's square is at most `square_of_value`. */
double tfx_external_product_variance(const tfhex_params *params, double deviation, double square_of_value);

/* The variance that meets the table, for an input with `weight` times the deviation of a bootstrap's result. */
double tfx_lookup_variance(const tfhex_params *params, double weight);

/* ---- Under one particular key ---- */

/* All that a lookup's variance takes from the key that was drawn. Each figure is divided by its mean over all keys. */
typedef struct tfx_key_draw {
    double small_ones;        /* the small key's ones or, for a grouped switch, its groups that are not all zero */
    double large_ones;        /* the large key's ones */
    double keyswitch_squares; /* the sum of the squares of the noise in the keyswitch key */
} tfx_key_draw;

/* tfx_lookup_variance for that key, less the rounding of the body, which guarantee.c treats exactly. */
double tfx_key_lookup_variance(const tfhex_params *params, tfx_key_draw key, double weight);

/* ---- Failure ---- */

/* Values lie 1 / (2 space) apart, so noise beyond half of that carries one to its neighbour. */
static inline double half_gap(uint64_t space) { return 0.25 / (double)space; }

/* log2 of the probability that Gaussian noise of that variance passes half the gap, on either side. */
double tfx_failure_log2(uint64_t space, double variance);

/* The number of standard deviations that Gaussian noise exceeds with probability 2^failure_log2. */
double tfx_margin_for(double failure_log2);

/* The largest variance that stays within the set's failure limit. Noisier lookups and decryptions are refused. */
double tfx_variance_limit(const tfhex_params *params, uint64_t space);

/* The largest whole weight whose lookup is not refused. */
double tfx_max_weight(const tfhex_params *params);

#endif
