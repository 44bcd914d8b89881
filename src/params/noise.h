/* The noise model, which is that of TFHE-rs. Variances are fractions of q^2, with q = 2^64. */
#ifndef TFX_PARAMS_NOISE_H
#define TFX_PARAMS_NOISE_H

#include "params/keys.h"

double tfx_tuniform_variance(unsigned bound_log);
tfx_distribution tfx_tuniform(unsigned bound_log);

/* Whether the noise reaches the curve that TFHE-rs fitted to the lattice estimator, at 132 bits, for binary keys. */
bool tfx_noise_is_secure(tfx_distribution noise, size_t dimension);

/* The least noise of that kind that does. */
tfx_distribution tfx_least_secure_noise(size_t dimension, bool gaussian);

/* What each stage adds. A grouped switch counts the rounding of its mask's sums, which it leaves to the rotation. */
double tfx_keyswitch_variance(const tfhex_params *params);
double tfx_switch_variance(const tfhex_params *params, tfx_rounding rounding);
double tfx_bootstrap_variance(const tfhex_params *params);

/* Of a fresh value from a public key of that dimension and noise. */
double tfx_public_variance(size_t dimension, tfx_distribution noise);

/* What a cast adds, and what packing adds to each value of a full bin. */
double tfx_cast_variance(const tfhex_params *params, tfx_key_spec cast);
double tfx_packing_variance(const tfhex_params *params, tfx_key_spec packing);

/* The FFT's share of a product with one GGSW: a fit to measurements, to which the tests hold every engine. */
double tfx_fft_variance(const tfhex_params *params);

/* What an external product adds, for a GGSW with that deviation and at most that squared value. */
double tfx_external_product_variance(const tfhex_params *params, double deviation, double square_of_value);

/* The variance that meets the table, for an input with `weight` times the deviation of a bootstrap's result. */
double tfx_lookup_variance(const tfhex_params *params, double weight);

/* The largest whole weight that stays within the set's failure limit. */
double tfx_max_weight(const tfhex_params *params);

/* log2 of the probability that Gaussian noise carries a value into its neighbour's half of the gap between them. */
double tfx_failure_log2(uint64_t space, double variance);

/* The number of standard deviations that Gaussian noise exceeds with probability 2^failure_log2. */
double tfx_margin_for(double failure_log2);

/* The largest variance that stays within the set's failure limit. */
double tfx_variance_limit(const tfhex_params *params, uint64_t space);

#endif
