/* Turns what a TFHE-rs key's file says of its parameters into a validated set. */
#ifndef TFX_FORMAT_TFHE_RS_SETS_H
#define TFX_FORMAT_TFHE_RS_SETS_H

#include "params/params.h"

/* What a client key and its server key both show. Key ids are a hash of these bytes. */
typedef struct tfx_rs_shape {
    unsigned lwe_dimension, glwe_dimension, polynomial_size;
    tfx_gadget bootstrap, keyswitch;
    unsigned grouping, message_modulus, carry_modulus;
} tfx_rs_shape;

/* The shape that a key of that set shows. */
tfx_rs_shape tfx_rs_shape_of(const tfhex_params *params);

/*
 * Gives the set of a client key, which states its noise and how often it may fail. That is a built-in set if one
 * matches.
 */
tfhex_status tfx_rs_client_set(tfhex_params *params, tfx_rs_shape shape, tfx_rounding rounding,
                               tfx_distribution lwe_noise, tfx_distribution glwe_noise, double failure_log2);

/*
 * Gives the set of a server key, which states no noise, but the `weight` that a lookup must bear. If the caller has
 * `given` a set, it must have that shape. If `given` is null, a key that would miss 2^-128 at that weight is refused.
 */
tfhex_status tfx_rs_server_set(tfhex_params *params, tfx_rs_shape shape, tfx_rounding rounding, uint64_t weight,
                               const tfhex_params *given);

#endif
