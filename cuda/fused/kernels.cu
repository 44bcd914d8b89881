// Every fused kernel, with its measured cost.
#include "crew_kernel.cuh"
#include "engine.cuh"
#include "plans.cuh"

namespace tfx::fused {
namespace {

// crew_kernel<plan, bundled, steps of key in shared memory>(cost)
Kernels kernels_of(Shape2048, bool multibit) {
    if (multibit)
        return {{crew_kernel<Block2048, true, 2>(2500), crew_kernel<Block2048, true, 0>(3900),
                 crew_kernel<Two2048, true, 2>(1950), crew_kernel<Four2048, true, 2>(1500),
                 crew_kernel<Eight2048, true, 2>(1250)}};
    return {{team_kernel<2, 1>(6500), team_kernel<1, 0>(5300), team_kernel<1, 1>(4600),
             crew_kernel<Block2048, false, 2>(2500), crew_kernel<Block2048, false, 0>(3200),
             crew_kernel<Two2048, false, 2>(2000), crew_kernel<Four2048, false, 2>(1700),
             crew_kernel<Eight2048, false, 2>(1450)}};
}

Kernels kernels_of(Shape512, bool) {
    return {{crew_kernel<Wide512, false, 1>(6200), crew_kernel<Paired512, false, 1>(3750),
             crew_kernel<Paired512, false, 0>(5500), crew_kernel<Block512, false, 1>(2650),
             crew_kernel<Block512, false, 0>(4600)}};
}

Kernels kernels_of(Shape2048x2, bool) {
    return {{crew_kernel<Two2048x2, true, 2>(3000), crew_kernel<Eight2048x2, true, 2>(1700)}};
}

Kernels kernels_of(Shape4096, bool) {
    return {{crew_kernel<Two4096, true, 2>(3500), crew_kernel<Eight4096, true, 2>(1900)}};
}

Kernels kernels_of(Shape8192, bool multibit) {
    return {{multibit ? crew_kernel<Eight8192, true, 2>(4200) : crew_kernel<Eight8192, false, 2>(4400)}};
}

} // namespace

Kernels kernels_for(const tfhex_params &params) {
    return with_shape(params, [&](auto shape) { return kernels_of(shape, params.grouping > 1); });
}

} // namespace tfx::fused
