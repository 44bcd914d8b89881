// The kernels that apply bundles for N = 2048 with two gadget levels, with their measured costs.
#include "cuda/fused/bundled/family.cuh"
#include "cuda/fused/cluster/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels bundled_kernels(Shape2048x2) {
    return {{cluster_kernel<Two2048x2, true, 2>(3000), cluster_kernel<Eight2048x2, true, 2>(1700)}};
}

} // namespace tfx::fused
