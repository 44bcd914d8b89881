// The kernels of the bundled family for N = 2048 with two gadget levels, with their measured costs.
#include "cuda/fused/bundled/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels bundled_kernels(Shape2048x2) {
    return {{bundled_kernel<Two2048x2, 2>(3000), bundled_kernel<Eight2048x2, 2>(1700)}};
}

} // namespace tfx::fused
