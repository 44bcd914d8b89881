// The fused engine: blind rotations that keep the accumulator on the chip from the first step to the last.
//
//   common/      what the families share, and how one describes itself (family.cuh)
//   warp_pair/   classic keys, wide batches: two warps to a row
//   cluster/     classic keys, narrow batches and large shapes: a block, or a cluster of blocks, to a row
//   horner/      multi-bit keys in groups of 3, wide batches: rows share the key, and bundles stay in registers
//   bundled/     multi-bit keys: some blocks make bundles on the tensor cores, and clusters of others apply them
#ifndef TFX_CUDA_FUSED_ENGINE_CUH
#define TFX_CUDA_FUSED_ENGINE_CUH

#include "cuda/runtime/gpu.cuh"

namespace tfx::fused {

// Finds the kernels that the GPU runs for these keys, and sets gpu.fused and gpu.wave. If there are none, gpu.fused
// stays null, which is no error.
tfhex_status open(Gpu &gpu, const BootstrapKeys &keys);

// Brings the keys that `open` was given to the GPU, in the layouts that those kernels read.
tfhex_status prepare(tfx_queue *queue, const BootstrapKeys &keys);

// Frees whatever `open` and `prepare` took, even if they failed or were never called.
void close(Gpu &gpu);

// The scratch space that `blind_rotate` takes, if tfx_queue_room gives `room`.
size_t rotation_bytes(const Gpu &gpu, size_t rows, size_t room);

// About how many nanoseconds `blind_rotate` takes, on an H100.
size_t rotation_cost(const Gpu &gpu, size_t rows);

// As backend.h defines it.
tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched, size_t rows);

} // namespace tfx::fused

#endif
