/* The size of the ring of bundles, and what making them costs. */
#ifndef TFX_CUDA_FUSED_BUNDLED_SIZES_H
#define TFX_CUDA_FUSED_BUNDLED_SIZES_H

#include "cuda/fused/common/waves.h"
#include "cuda/runtime/select.h"

/* Of one row's bundle for one step. */
size_t tfx_bundle_bytes(const tfhex_params *params);

/* The nanoseconds that one multiprocessor of an H100 takes to make it. */
unsigned tfx_bundling_cost(const tfhex_params *params);

typedef struct tfx_ring_size {
    size_t rows;
    unsigned slots; /* from 2 to 16 */
    size_t bytes;   /* with the rows' powers and the counters, and enough for any ring of fewer rows too */
} tfx_ring_size;

/* The ring for up to `rows` rows. It is within `room` bytes, unless even one row with two slots is not. */
tfx_ring_size tfx_select_ring(const tfhex_params *params, size_t rows, size_t room);

#endif
