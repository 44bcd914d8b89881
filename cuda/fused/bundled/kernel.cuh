// A multi-bit rotation in one kernel. Its first blocks apply bundles, a cluster to a row, as cluster/kernel.cuh does
// for a classic key. The other blocks make those bundles a few steps ahead, and hand them over through ring.cuh.
#ifndef TFX_CUDA_FUSED_BUNDLED_KERNEL_CUH
#define TFX_CUDA_FUSED_BUNDLED_KERNEL_CUH

#include "cuda/fused/bundled/bundle.cuh"
#include "cuda/fused/bundled/family.cuh"
#include "cuda/fused/cluster/kernel.cuh"

namespace tfx::fused {

template <class Tiling, unsigned STAGES, unsigned WARPS>
__global__ void __launch_bounds__(32 * WARPS, 1)
    bundled_rotation(const __grid_constant__ Job job, const __grid_constant__ Constants constants,
                     const __grid_constant__ Bundling work) {
    using Shape = typename Tiling::Shape;
    // The tilings with two gadget levels have no register to spare for talking to a fetcher.
    constexpr bool FETCHER = STAGES > 0 && Shape::LEVELS == 1 && Tiling::THREADS < 32 * WARPS;
    static_assert(Tiling::THREADS <= 32 * WARPS);
    if constexpr (!CAN_RUN<Tiling, STAGES>)
        __trap(); // never chosen
    else if (blockIdx.x >= work.ring.readers)
        make_bundles<Shape, WARPS, STAGES != 0>(work, job.roots.plain);
    else if (threadIdx.x < Tiling::THREADS + (FETCHER ? 32 : 0))
        rotate_by_cluster<Tiling, STAGES, FETCHER>(job, constants, RingKeys<Shape>(work.ring));
}

// Describes a kernel that keeps STAGES steps of its bundles in shared memory, and whose steps take `cost` nanoseconds
// if they never wait for one. Bundles are made faster by more warps, as far as the tiling's registers allow.
template <class Tiling, unsigned STAGES, unsigned WARPS = 8>
Kernel bundled_kernel(unsigned cost, Arithmetic arithmetic = Arithmetic::OWN) {
    Kernel kernel = describe_tiling<Tiling, true, STAGES>(cost, arithmetic);
    BundledKernel *function = bundled_rotation<Tiling, STAGES, WARPS>;
    kernel.function = reinterpret_cast<void *>(function);
    kernel.threads = 32 * WARPS;
    kernel.shared_bytes = larger(kernel.shared_bytes, sizeof(BundlingShared<WARPS, STAGES != 0>));
    return kernel;
}

} // namespace tfx::fused

#endif
