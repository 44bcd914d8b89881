// CUDA's errors as tfhex's, with advice on those that a user can mend.
#include "cuda/runtime/gpu.cuh"

namespace tfx {

tfhex_status check(cudaError_t error, const char *doing) {
    if (error == cudaSuccess)
        return TFHEX_OK;
    (void)cudaGetLastError(); // or the caller's own CUDA code would find it
    switch (error) {
    case cudaErrorMemoryAllocation:
        return FAIL(TFHEX_ERROR_MEMORY, "the GPU ran out of memory while %s; free some, or use a smaller batch", doing);
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorUnsupportedPtxVersion:
        return FAIL(TFHEX_ERROR_UNAVAILABLE,
                    "there is no working NVIDIA driver for CUDA %d.%d (%s); install one, or use \"cpu\"",
                    CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, cudaGetErrorName(error));
    case cudaErrorNoDevice:
    case cudaErrorDevicesUnavailable:
        return FAIL(TFHEX_ERROR_UNAVAILABLE,
                    "the NVIDIA driver offers no GPU (%s); check nvidia-smi and CUDA_VISIBLE_DEVICES, or use \"cpu\"",
                    cudaGetErrorName(error));
    case cudaErrorNoKernelImageForDevice:
        return FAIL(TFHEX_ERROR_UNAVAILABLE,
                    "this tfhex holds no code for the GPU; build it with that GPU in CMAKE_CUDA_ARCHITECTURES");
    case cudaErrorStreamCaptureImplicit:
        return FAIL(TFHEX_ERROR_UNSUPPORTED,
                    "CUDA's default stream takes no work during a graph's capture; end that first");
    default:
        return FAIL(TFHEX_ERROR_DEVICE, "CUDA failed while %s: %s (%s)", doing, cudaGetErrorString(error),
                    cudaGetErrorName(error));
    }
}

} // namespace tfx
