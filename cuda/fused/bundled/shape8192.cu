// The kernels of the bundled family for N = 8192, with their measured costs.
#include "cuda/fused/bundled/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels bundled_kernels(Shape8192) { return {{bundled_kernel<Eight8192, 2>(4200)}}; }

} // namespace tfx::fused
