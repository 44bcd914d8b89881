// The kernels that apply bundles for N = 4096, with their measured costs.
#include "cuda/fused/bundled/family.cuh"
#include "cuda/fused/cluster/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels bundled_kernels(Shape4096) {
    return {{cluster_kernel<Two4096, true, 2>(3500), cluster_kernel<Eight4096, true, 2>(1900)}};
}

} // namespace tfx::fused
