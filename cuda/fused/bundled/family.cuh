// The bundled family: multi-bit rotations in which some multiprocessors make the bundles that the others apply.
#ifndef TFX_CUDA_FUSED_BUNDLED_FAMILY_CUH
#define TFX_CUDA_FUSED_BUNDLED_FAMILY_CUH

#include "cuda/fused/bundled/bundle.cuh"

namespace tfx::fused {

extern const Family BUNDLED_FAMILY;

using BundledKernel = void(Job job, Constants constants, Bundling work);

// Each shape with such kernels lists them in a file of its own, so that shapes compile side by side.
#define TFX_DECLARE_KERNELS(name, ...) Kernels bundled_kernels(name);
TFX_FUSED_SHAPES(TFX_DECLARE_KERNELS)
#undef TFX_DECLARE_KERNELS

} // namespace tfx::fused

#endif
