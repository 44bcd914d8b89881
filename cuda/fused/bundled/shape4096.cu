// The kernels of the bundled family for N = 4096, with their measured costs.
#include "cuda/fused/bundled/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels bundled_kernels(Shape4096) { return {{bundled_kernel<Two4096, 2>(3500), bundled_kernel<Eight4096, 2>(1900)}}; }

} // namespace tfx::fused
