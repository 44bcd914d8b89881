// The Horner family: multi-bit rotations in groups of 3 for wide batches, whose bundles never leave the registers.
#ifndef TFX_CUDA_FUSED_HORNER_FAMILY_CUH
#define TFX_CUDA_FUSED_HORNER_FAMILY_CUH

#include "cuda/fused/common/family.cuh"

namespace tfx::fused {

extern const Family HORNER_FAMILY;

// Its kernels, from the widest to the narrowest, with their measured costs.
Kernels horner_kernels();

} // namespace tfx::fused

#endif
