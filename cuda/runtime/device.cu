// Finds and starts a GPU, and takes and gives back its memory.
#include "cuda/runtime/device.cuh"

#include "cuda/runtime/ptx.cuh"

#include <cstdio>

namespace tfx {
namespace {

// The runtime has loaded the driver by now, and keeps it.
tfhex_status find_driver(Gpu &gpu) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    const bool found = driver && find_symbol(driver, gpu.get_context, "cuCtxGetCurrent") &&
                       find_symbol(driver, gpu.set_context, "cuCtxSetCurrent");
    REQUIRE(found, TFHEX_ERROR_UNAVAILABLE, "the CUDA driver is not libcuda.so.1; reinstall it, or use \"cpu\"");
    (void)dlclose(driver);
    return TFHEX_OK;
}

// Opens a direct way to the peer's memory. It is never closed, since other contexts and the caller may use it too.
bool reach(const Gpu &gpu, int peer) {
    const CurrentDevice current(gpu);
    int offered = 0;
    cudaError_t error = cudaDeviceCanAccessPeer(&offered, gpu.ordinal, peer);
    if (error == cudaSuccess && offered)
        error = cudaDeviceEnablePeerAccess(peer, 0);
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    return offered && (error == cudaSuccess || error == cudaErrorPeerAccessAlreadyEnabled);
}

// Without direct ways, copies between the two GPUs still work: the driver takes them through the host.
void link_to_first(Gpu &gpu) {
    if (!gpu.first || gpu.first->backend != gpu.backend)
        return;
    Gpu &first = gpu_of(gpu.first);
    gpu.through_host = first.ordinal != gpu.ordinal && !(reach(gpu, first.ordinal) && reach(first, gpu.ordinal));
}

// Every file is compiled for the same GPUs, so this kernel tells which code all the others run.
__global__ void empty_kernel() {}

} // namespace

tfhex_status identify(Gpu &gpu, const tfx_options &options) {
    int count = 0;
    if (check(cudaGetDeviceCount(&count), "looking for a GPU") != TFHEX_OK)
        return TFHEX_ERROR_UNAVAILABLE;
    REQUIRE(options.ordinal < count, TFHEX_ERROR_UNAVAILABLE, "there is no cuda:%d; the GPUs here end at cuda:%d",
            options.ordinal, count - 1);
    cudaDeviceProp properties{};
    TRY(check(cudaGetDeviceProperties(&properties, options.ordinal), "looking at the GPU"));
    int fp64_ratio = 0;
    TRY(check(cudaDeviceGetAttribute(&fp64_ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, options.ordinal),
              "looking at the GPU"));
    gpu.traits = {unsigned(10 * properties.major + properties.minor),
                  unsigned(properties.multiProcessorCount),
                  properties.sharedMemPerBlockOptin,
                  options.kernels == TFX_KERNELS_PORTABLE,
                  !ptx::HAS_ASYNC_STORES,
                  unsigned(fp64_ratio),
                  properties.cooperativeLaunch != 0};
    REQUIRE(gpu.traits.capability >= TFX_OLDEST_CAPABILITY, TFHEX_ERROR_UNAVAILABLE,
            "the %s is sm_%u, and tfhex needs sm_%d or newer; use another GPU, or \"cpu\"", properties.name,
            gpu.traits.capability, TFX_OLDEST_CAPABILITY);
    (void)snprintf(gpu.name, sizeof gpu.name, "cuda:%d", options.ordinal);
    tfx_describe_gpu(gpu.hardware, sizeof gpu.hardware, properties.name, gpu.traits);
    return find_driver(gpu);
}

tfhex_status start(Gpu &gpu) {
    TRY(check(cudaSetDevice(gpu.ordinal), "starting the GPU"));
    (void)gpu.get_context(&gpu.context);
    link_to_first(gpu);
    return TFHEX_OK;
}

tfhex_status limit_to_build(tfx_gpu_traits &traits) {
    cudaFuncAttributes attributes{};
    TRY(check(cudaFuncGetAttributes(&attributes, empty_kernel), "loading a kernel"));
    traits.capability = unsigned(smaller(traits.capability, size_t(attributes.ptxVersion)));
    return TFHEX_OK;
}

tfhex_status allocate(tfx_device *device, void **memory, size_t bytes) {
    const tfhex_status status = check(cudaMalloc(memory, bytes), "allocating memory");
    size_t available = 0, total = 0;
    if (status == TFHEX_ERROR_MEMORY && cudaMemGetInfo(&available, &total) == cudaSuccess)
        tfx_set_message("the GPU %s is out of memory: %.1f MiB more are needed, and %zu of its %zu MiB are free; free "
                        "some, or use a smaller batch",
                        device->name, double(bytes) / 0x1p20, available >> 20, total >> 20);
    return status;
}

// Queued work may still use the memory, and cudaFree is not promised to wait for it.
void release(tfx_device *, void *memory) {
    (void)cudaDeviceSynchronize();
    (void)cudaFree(memory);
}

tfhex_status store(tfx_device *, void *to, const void *from, size_t bytes) {
    TRY(check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cudaStreamPerThread), "copying to the GPU"));
    return check(cudaStreamSynchronize(cudaStreamPerThread), "copying to the GPU");
}

// A kernel's fault fails every later call on its GPU, so any stream will tell.
tfhex_status health(tfx_device *) {
    const cudaError_t error = cudaStreamQuery(cudaStreamPerThread);
    return check(error == cudaErrorNotReady ? cudaSuccess : error, "running a lookup's share");
}

} // namespace tfx
