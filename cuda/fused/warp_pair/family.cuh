// The warp-pair family: classic rotations of the commonest shape, for wide batches.
#ifndef TFX_CUDA_FUSED_WARP_PAIR_FAMILY_CUH
#define TFX_CUDA_FUSED_WARP_PAIR_FAMILY_CUH

#include "cuda/fused/common/family.cuh"

namespace tfx::fused {

extern const Family WARP_PAIR_FAMILY;

} // namespace tfx::fused

#endif
