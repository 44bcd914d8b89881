// A GPU as a device: finding and starting it, making it current, and its memory.
#ifndef TFX_CUDA_RUNTIME_DEVICE_CUH
#define TFX_CUDA_RUNTIME_DEVICE_CUH

#include "cuda/runtime/gpu.cuh"

namespace tfx {

// Fills in the name, description and traits of the GPU at options.ordinal, and finds the driver. No GPU need be
// current.
tfhex_status identify(Gpu &gpu, const tfx_options &options);

// Makes a GPU current, and gives the caller's back. It swaps the driver's contexts: going back with cudaSetDevice would
// start GPU 0, and take memory there, on behalf of a thread that had chosen none.
class CurrentDevice {
  public:
    explicit CurrentDevice(const Gpu &gpu) : set_context(gpu.set_context) {
        (void)gpu.get_context(&previous);
        if (gpu.context) // it has none before `start`, and setting none would pop the caller's stack of contexts
            (void)set_context(gpu.context);
    }
    ~CurrentDevice() { (void)set_context(previous); }
    CurrentDevice(const CurrentDevice &) = delete;
    CurrentDevice &operator=(const CurrentDevice &) = delete;

  private:
    decltype(&cuCtxSetCurrent) set_context; // a copy, since closing the device frees the Gpu
    CUcontext previous = nullptr;
};

// Starts the GPU's primary context, and opens a direct way to the first GPU of its list if there is one. It leaves the
// GPU current, so call it within a CurrentDevice.
tfhex_status start(Gpu &gpu);

// Lowers the capability to that of the library's code. A build for older GPUs alone reaches a newer one as PTX that
// lacks the staged kernels.
tfhex_status limit_to_build(tfx_gpu_traits &traits);

// These are as backend.h defines them.
tfhex_status allocate(tfx_device *device, void **memory, size_t bytes);
void release(tfx_device *device, void *memory);
tfhex_status store(tfx_device *device, void *to, const void *from, size_t bytes);
tfhex_status health(tfx_device *device);

} // namespace tfx

#endif
