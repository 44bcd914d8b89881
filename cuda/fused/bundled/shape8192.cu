// The kernels that apply bundles for N = 8192, with their measured costs.
#include "cuda/fused/bundled/family.cuh"
#include "cuda/fused/cluster/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels bundled_kernels(Shape8192) { return {{cluster_kernel<Eight8192, true, 2>(4200)}}; }

} // namespace tfx::fused
