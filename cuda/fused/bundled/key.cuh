// What bundle.cuh reads, in the order that the tensor cores want it: the multi-bit key, and each row's powers of X.
#ifndef TFX_CUDA_FUSED_BUNDLED_KEY_CUH
#define TFX_CUDA_FUSED_BUNDLED_KEY_CUH

#include "cuda/fused/bundled/bundle.cuh"

namespace tfx::fused {

Prepare prepare_bundling;

// How many powers `start_bundling` writes for so many rows.
size_t powers_count(const tfhex_params &params, size_t rows);

// Queues what must precede a launch. For each row, step and pattern of key bits, it writes the power of X that
// multiplies the pattern's GGSW. It also clears the ring's counters.
tfhex_status start_bundling(tfx_queue *queue, const tfhex_params &params, uint16_t *powers, const Ring &ring,
                            const uint64_t *switched);

} // namespace tfx::fused

#endif
