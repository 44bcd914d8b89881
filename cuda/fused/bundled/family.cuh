// The bundled family: multi-bit rotations whose bundles pass through device memory.
#ifndef TFX_CUDA_FUSED_BUNDLED_FAMILY_CUH
#define TFX_CUDA_FUSED_BUNDLED_FAMILY_CUH

#include "cuda/fused/common/family.cuh"

namespace tfx::fused {

extern const Family BUNDLED_FAMILY;

// Each shape with such kernels lists them in a file of its own, so that shapes compile side by side.
#define TFX_DECLARE_KERNELS(name, ...) Kernels bundled_kernels(name);
TFX_FUSED_SHAPES(TFX_DECLARE_KERNELS)
#undef TFX_DECLARE_KERNELS

} // namespace tfx::fused

#endif
