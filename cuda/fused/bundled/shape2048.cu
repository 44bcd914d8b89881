// The kernels of the bundled family for N = 2048 with one gadget level, with their measured costs.
#include "cuda/fused/bundled/kernel.cuh"
#include "cuda/fused/cluster/tilings.cuh"

namespace tfx::fused {

Kernels bundled_kernels(Shape2048) {
    return {{bundled_kernel<Block2048, 2, 12>(2830, Arithmetic::CANONICAL),
             bundled_kernel<Block2048, 0>(3900, Arithmetic::CANONICAL), bundled_kernel<Two2048, 2>(1900),
             bundled_kernel<Four2048, 2>(1380), bundled_kernel<Eight2048, 2>(1200)}};
}

} // namespace tfx::fused
