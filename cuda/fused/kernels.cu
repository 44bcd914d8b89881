// Every fused kernel, with its measured cost.
#include "crew_kernel.cuh"
#include "engine.cuh"
#include "plans.cuh"

namespace tfx::fused {

Kernels kernels_for(const tfhex_params &params) {
    const bool multibit = params.grouping > 1;
    if (params.polynomial_size == Shape512::SIZE)
        return {{crew_kernel<Wide512, false, 1>(5500), crew_kernel<Paired512, false, 0>(5000),
                 crew_kernel<Block512, false, 1>(2000), crew_kernel<Block512, false, 0>(4000)}};
    if (params.polynomial_size == Shape8192::SIZE)
        return {{multibit ? crew_kernel<Eight8192, true, 2>(4000) : crew_kernel<Eight8192, false, 2>(4000)}};
    if (multibit)
        return {{crew_kernel<Block2048, true, 2>(2300), crew_kernel<Block2048, true, 0>(4000),
                 crew_kernel<Two2048, true, 2>(1600), crew_kernel<Four2048, true, 2>(1300),
                 crew_kernel<Eight2048, true, 2>(1100)}};
    return {{team_kernel<2, 1>(6800), team_kernel<1, 0>(9800), team_kernel<1, 1>(4700),
             crew_kernel<Block2048, false, 2>(2400), crew_kernel<Block2048, false, 0>(4000),
             crew_kernel<Two2048, false, 2>(1700), crew_kernel<Four2048, false, 2>(1500),
             crew_kernel<Eight2048, false, 2>(1300)}};
}

} // namespace tfx::fused
