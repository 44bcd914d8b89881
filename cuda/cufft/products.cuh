// The cufft and exact engines' blind rotation, and every engine's gadget products.
#ifndef TFX_CUDA_CUFFT_PRODUCTS_CUH
#define TFX_CUDA_CUFFT_PRODUCTS_CUH

#include "cuda/runtime/gpu.cuh"

namespace tfx::cufft {

// Brings the bootstrap key to the GPU, as spectra in cuFFT's order.
tfhex_status prepare(tfx_queue *queue, const BootstrapKey &key);

// The scratch space that `blind_rotate` takes, if tfx_queue_room gives `room`. cuFFT's work area is not counted.
size_t rotation_bytes(const Gpu &gpu, size_t rows, size_t room);

// These are as backend.h defines them.
tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched, size_t rows);
tfhex_status products(tfx_queue *queue, const tfx_products *job);

} // namespace tfx::cufft

#endif
