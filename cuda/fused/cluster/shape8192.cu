// The classic cluster kernels for N = 8192, with their measured costs.
#include "cuda/fused/cluster/family.cuh"
#include "cuda/fused/cluster/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels classic_kernels(Shape8192) { return {{cluster_kernel<Eight8192, 2>(4400)}}; }

} // namespace tfx::fused
