// Batched complex transforms by cuFFT. The library is loaded on first use, so that tfhex starts without it.
#ifndef TFX_CUDA_CUFFT_PLANS_CUH
#define TFX_CUDA_CUFFT_PLANS_CUH

#include "cuda/runtime/gpu.cuh"

#include <cufft.h>

namespace tfx {

// Loads cuFFT for the queue, unless it has been. Without it, the status is TFHEX_ERROR_UNAVAILABLE.
tfhex_status transforms_load(Queue &queue);

// Finds or makes the queue's plan for `count` transforms of `points` points. It outlasts the next seven that are asked
// for, and running it needs no more memory.
tfhex_status transform_plan(Queue &queue, cufftHandle &plan, size_t points, size_t count);

// In place. `direction` is CUFFT_FORWARD or CUFFT_INVERSE, and neither scales.
tfhex_status transform(Queue &queue, cufftHandle plan, double2 *data, int direction);

// Frees an idle queue's plans and their work area.
void transforms_free(Queue &queue);

} // namespace tfx

#endif
