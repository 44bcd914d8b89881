// The cluster family: classic rotations of every shape, with a block or a cluster of blocks to a row.
#ifndef TFX_CUDA_FUSED_CLUSTER_FAMILY_CUH
#define TFX_CUDA_FUSED_CLUSTER_FAMILY_CUH

#include "cuda/fused/common/family.cuh"
#include "cuda/fused/common/roots.cuh"

namespace tfx::fused {

extern const Family CLUSTER_FAMILY;

// The table of every root, from which a cluster kernel's threads pick their factors.
Prepare prepare_roots;

// That table, for a kernel whose family prepares it.
Roots roots_of(const LoadedKernel &kernel);

// Each shape with such kernels lists them in a file of its own, so that shapes compile side by side.
#define TFX_DECLARE_KERNELS(name, ...) Kernels classic_kernels(name);
TFX_FUSED_SHAPES(TFX_DECLARE_KERNELS)
#undef TFX_DECLARE_KERNELS

} // namespace tfx::fused

#endif
