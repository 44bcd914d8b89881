// The kernels that apply bundles for N = 2048 with one gadget level, with their measured costs.
#include "cuda/fused/bundled/family.cuh"
#include "cuda/fused/cluster/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels bundled_kernels(Shape2048) {
    return {{cluster_kernel<Block2048, true, 2>(2500), cluster_kernel<Block2048, true, 0>(3900),
             cluster_kernel<Two2048, true, 2>(1950), cluster_kernel<Four2048, true, 2>(1500),
             cluster_kernel<Eight2048, true, 2>(1250)}};
}

} // namespace tfx::fused
