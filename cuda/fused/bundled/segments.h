/*
 * How a multi-bit batch is cut so that its bundles fit device memory: its rows into passes over the key, and a pass's
 * steps into segments, each of which is one launch.
 */
#ifndef TFX_CUDA_FUSED_BUNDLED_SEGMENTS_H
#define TFX_CUDA_FUSED_BUNDLED_SEGMENTS_H

#include "cuda/runtime/select.h"

typedef struct tfx_pass {
    size_t rows;   /* that share one pass over the key */
    size_t budget; /* the most bytes for their bundles, which is enough for one step's */
} tfx_pass;

/* The widest kernel runs `wave` rows at once. `room` is for the bundles, and for `row_bytes` more for each row. */
tfx_pass tfx_select_pass(const tfhex_params *params, size_t wave, size_t rows, size_t row_bytes, size_t room);

/* The scratch space for a pass's bundles. It never grows if the pass has fewer rows. */
size_t tfx_select_bundle_bytes(const tfhex_params *params, tfx_pass pass);

/* Whether to bundle while rotating, which takes idle multiprocessors, and room for the bundles of every step. */
bool tfx_select_overlap(const tfhex_params *params, tfx_gpu_traits gpu, tfx_pass pass, unsigned cluster);

/* How many steps to bundle and run next, after `done`. */
size_t tfx_select_segment(const tfhex_params *params, tfx_pass pass, size_t done, bool overlap);

#endif
