// The classic cluster kernels for N = 512 and k = 4, with their measured costs.
#include "cuda/fused/cluster/family.cuh"
#include "cuda/fused/cluster/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels classic_kernels(Shape512) {
    return {{cluster_kernel<Wide512, 1>(6200), cluster_kernel<Paired512, 1>(3750, Arithmetic::CANONICAL),
             cluster_kernel<Paired512, 0>(5500, Arithmetic::CANONICAL), cluster_kernel<Block512, 1>(2650),
             cluster_kernel<Block512, 0>(4600)}};
}

} // namespace tfx::fused
