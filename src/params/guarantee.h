/* How often a lookup fails under one particular key, and what can therefore be assured to 999 keys in 1,000. */
#ifndef TFX_PARAMS_GUARANTEE_H
#define TFX_PARAMS_GUARANTEE_H

#include "params/noise.h"

/* log2 of the probability that a lookup of that weight, in the set's own space, is wrong under that key. */
double tfx_key_failure_log2(const tfhex_params *params, tfx_key_draw key, double weight);

/* A bound on that which holds for at least 999 keys in 1,000. */
double tfx_assured_failure_log2(const tfhex_params *params, double weight);

/* The largest whole weight at which that bound is within the set's limit, or 0 if it is not even at weight 1. */
double tfx_assured_weight(const tfhex_params *params);

#endif
