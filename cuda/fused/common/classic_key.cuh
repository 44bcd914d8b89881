// The bootstrap key of a classic set, which the warp-pair and the cluster kernels share.
#ifndef TFX_CUDA_FUSED_COMMON_CLASSIC_KEY_CUH
#define TFX_CUDA_FUSED_COMMON_CLASSIC_KEY_CUH

#include "cuda/fused/common/family.cuh"

namespace tfx::fused {

// One GGSW for each step, in the KeyLayout of its shape.
Prepare prepare_classic_key;

} // namespace tfx::fused

#endif
