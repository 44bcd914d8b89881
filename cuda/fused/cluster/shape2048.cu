// The classic cluster kernels for N = 2048 with one gadget level, with their measured costs.
#include "cuda/fused/cluster/family.cuh"
#include "cuda/fused/cluster/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels classic_kernels(Shape2048) {
    return {{cluster_kernel<Block2048, 2>(2500), cluster_kernel<Block2048, 0>(3200), cluster_kernel<Two2048, 2>(2000),
             cluster_kernel<Four2048, 2>(1700), cluster_kernel<Eight2048, 2>(1450)}};
}

} // namespace tfx::fused
