/* From what a key's file says of its parameters to a set of ours. */
#ifndef TFX_FORMAT_TFHE_RS_SETS_H
#define TFX_FORMAT_TFHE_RS_SETS_H

#include "params/params.h"

/* What a client key and its server key both show. Key ids are a hash of these bytes. */
typedef struct tfx_rs_shape {
    unsigned lwe_dimension, glwe_dimension, polynomial_size;
    tfx_gadget bootstrap, keyswitch;
    unsigned grouping, message_modulus, carry_modulus;
} tfx_rs_shape;

tfx_rs_shape tfx_rs_shape_of(const tfhex_params *params);

/* A client key states its noise, and how often it may fail. */
tfhex_status tfx_rs_client_set(tfhex_params *params, tfx_rs_shape shape, tfx_rounding rounding,
                               tfx_distribution lwe_noise, tfx_distribution glwe_noise, double failure_log2);

/* A server key states only the `weight` that a lookup must bear. `given` is the caller's set for it, or null. */
tfhex_status tfx_rs_server_set(tfhex_params *params, tfx_rs_shape shape, tfx_rounding rounding, uint64_t weight,
                               const tfhex_params *given);

#endif
