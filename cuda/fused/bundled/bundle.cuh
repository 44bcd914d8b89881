// The multi-bit key, and the bundles that stand for it in each row's steps.
#ifndef TFX_CUDA_FUSED_BUNDLED_BUNDLE_CUH
#define TFX_CUDA_FUSED_BUNDLED_BUNDLE_CUH

#include "cuda/fused/common/family.cuh"

namespace tfx::fused {

// Lays the key out for the tensor cores.
Prepare prepare_bundling;

// For each row, step and pattern of key bits, the power of X that multiplies the pattern's GGSW.
size_t powers_count(const tfhex_params &params, size_t rows);
tfhex_status list_powers(tfx_queue *queue, const tfhex_params &params, uint16_t *powers, const uint64_t *switched,
                         size_t rows);

struct Bundling {
    double2 *bundles;       // [step][row]
    const uint16_t *powers; // from list_powers, for all steps
    size_t rows, first_step, steps;
    unsigned busy; // if not 0, it starts beside the kernel before it, which has this many multiprocessors
};

// Queues the making of bundles for `kernel` to apply.
tfhex_status bundle(tfx_queue *queue, const LoadedKernel &kernel, const Bundling &work);

} // namespace tfx::fused

#endif
