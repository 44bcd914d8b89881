// The tilings in use: the fastest of those that were tried on an H100.
#ifndef TFX_CUDA_FUSED_CLUSTER_TILINGS_CUH
#define TFX_CUDA_FUSED_CLUSTER_TILINGS_CUH

#include "cuda/fused/cluster/tiling.cuh"

namespace tfx::fused {

// Tiling<shape, blocks, rows, bits a field, passes on the outer side, gaps...>
using Block2048 = Tiling<Shape2048, 1, 1, 3, 0, 1, 1>;
using Two2048 = Tiling<Shape2048, 2, 1, 3, 1, 1, 1>;
using Four2048 = Tiling<Shape2048, 4, 1, 2, 1, 1, 1, 1>;
using Eight2048 = Tiling<Shape2048, 8, 1, 2, 2, 1, 1, 1>;

using Wide512 = Tiling<Shape512, 1, 4, 4, 0, 0, 0>;
using Paired512 = Tiling<Shape512, 1, 2, 3, 0, 1, 1>;
using Block512 = Tiling<Shape512, 1, 1, 3, 0, 0, 1>;

using Two2048x2 = Tiling<Shape2048x2, 2, 1, 3, 1, 1, 1>;
using Eight2048x2 = Tiling<Shape2048x2, 8, 1, 2, 2, 1, 1, 1>;

using Two4096 = Tiling<Shape4096, 2, 1, 3, 1, 0, 0, 0>;
using Eight4096 = Tiling<Shape4096, 8, 1, 2, 2, 1, 1, 0, 0>;

using Eight8192 = Tiling<Shape8192, 8, 1, 3, 1, 0, 1, 0>;

} // namespace tfx::fused

#endif
