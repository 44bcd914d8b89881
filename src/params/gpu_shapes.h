/*
 * Which parameter sets the GPU's fast kernels take. The search for a set needs to know, and must find the same set in a
 * build without CUDA, so the list is here, and cuda/ derives its C++ shapes from it.
 */
#ifndef TFX_PARAMS_GPU_SHAPES_H
#define TFX_PARAMS_GPU_SHAPES_H

#include "params/params.h"

/*
 * Every shape of GGSW that has fused kernels, as
 *
 *     X(name, log2 of N, k, gadget levels, sum bits, least grouping, most grouping, whether it needs clusters)
 *
 * The kernels convert a product's coefficients to int64, which must hold 16 standard deviations. "Sum bits" is the
 * bound that follows on the bits of a digit, plus half a bit for each key bit of a step. A shape needs clusters if one
 * block's shared memory cannot hold a row.
 */
#define TFX_FUSED_SHAPES(X)                                                                                            \
    X(Shape512, 9, 4, 1, 24, 1, 1, false)                                                                              \
    X(Shape2048, 11, 1, 1, 24, 1, 5, false)                                                                            \
    X(Shape2048x2, 11, 1, 2, 16, 2, 4, true)                                                                           \
    X(Shape4096, 12, 1, 1, 23, 2, 4, true)                                                                             \
    X(Shape8192, 13, 1, 2, 16, 1, 4, true)

/* Whether fused kernels take the set's blind rotation, on a GPU that has thread block clusters or on one that has not.
 */
bool tfx_is_fused(const tfhex_params *params, bool clusters);

enum { TFX_HORNER_GROUPING = 3 };

/*
 * Whether wide batches take the kernels that keep bundles in registers. They need the shape of 4bit in groups of 3, and
 * mask words that are switched one by one. They must also be no noisier than the model says for the set, and their
 * products must overflow far more rarely than a lookup may fail.
 */
bool tfx_takes_horner_steps(const tfhex_params *params);

/* Whether a keyswitch runs on the tensor cores, which take int8. Digits reach half the base, with either sign. */
static inline bool is_tensor_keyswitch(tfx_gadget gadget) { return gadget.base_log <= 7; }

#endif
