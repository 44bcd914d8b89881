// Complex products with explicit fused multiply-adds, so that host and device round alike.
#ifndef TFX_CUDA_RUNTIME_COMPLEX_CUH
#define TFX_CUDA_RUNTIME_COMPLEX_CUH

#include <cmath>
#include <cuda_runtime.h>

// A function of the kernels that tests also run on the host.
#define TFX_EVERYWHERE __host__ __device__ __forceinline__

namespace tfx {

TFX_EVERYWHERE double2 multiply(double2 a, double2 b) {
    return {fma(a.x, b.x, -(a.y * b.y)), fma(a.x, b.y, a.y * b.x)};
}

// a * b + c
TFX_EVERYWHERE double2 multiply_add(double2 a, double2 b, double2 c) {
    return {fma(a.x, b.x, fma(-a.y, b.y, c.x)), fma(a.x, b.y, fma(a.y, b.x, c.y))};
}

} // namespace tfx

#endif
