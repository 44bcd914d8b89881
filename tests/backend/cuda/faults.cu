// The part of tests/backend/faults/ that needs CUDA: its allocations for the ledger, the current device, and a real
// fault.
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

extern "C" {
#include "backend/faults/faults.h"
}

namespace {

template <class Handle, class... Arguments>
cudaError_t watch(cudaError_t (*make)(Handle *, Arguments...), Handle *made, Arguments... arguments) {
    if (ledger_refuses())
        return cudaErrorMemoryAllocation;
    const cudaError_t error = make(made, arguments...);
    if (error == cudaSuccess)
        ledger_enter(*made, 0);
    return error;
}

} // namespace

// The linker sends these calls through here.
extern "C" {
cudaError_t __real_cudaMalloc(void **memory, size_t bytes);
cudaError_t __real_cudaHostAlloc(void **memory, size_t bytes, unsigned flags);
cudaError_t __real_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t __real_cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);

cudaError_t __wrap_cudaMalloc(void **memory, size_t bytes) { return watch(__real_cudaMalloc, memory, bytes); }

cudaError_t __wrap_cudaHostAlloc(void **memory, size_t bytes, unsigned flags) {
    return watch(__real_cudaHostAlloc, memory, bytes, flags);
}

cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return watch(__real_cudaStreamCreateWithFlags, stream, flags);
}

cudaError_t __wrap_cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return watch(__real_cudaEventCreateWithFlags, event, flags);
}

#define WATCH_RELEASE(name)                                                                                            \
    cudaError_t __real_##name(void *held);                                                                             \
    cudaError_t __wrap_##name(void *held) { return __real_##name(ledger_strike(held)); }

WATCH_RELEASE(cudaFree)
WATCH_RELEASE(cudaFreeHost)
WATCH_RELEASE(cudaStreamDestroy)
WATCH_RELEASE(cudaEventDestroy)
}

namespace {

__global__ void trap_kernel() { __trap(); }

template <class... Arguments>
void call_driver(const char *name, Arguments... arguments) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(driver);
    assert_int_equal(reinterpret_cast<CUresult (*)(Arguments...)>(dlsym(driver, name))(arguments...), CUDA_SUCCESS);
    dlclose(driver);
}

// A call gives back the context that it found, so one that fails to is not covered up by a later one.
void use_the_library_within(CUcontext callers) {
    call_driver("cuCtxSetCurrent", callers);
    assert_true(tfhex_gpu_count() > 0);
    party outer = us;
    REFUSED(MEMORY, "cap", tfhex_context_new_with(&us.context, us.key, "cuda", "memory=1K"));
    party_open(&us, engine->device, engine->options);
    tfhex_batch *x = encrypt(TFHEX_LWE, successors, 16, 15);
    OK(tfhex_lookup(us.stream, x, x, table_of(successors, 16)));
    OK(tfhex_stream_sync(us.stream));
    HOLDS(x, applied(successors, successors, 16), 16);
    end_test(nullptr);
    tfhex_stream_free(us.stream);
    tfhex_context_free(us.context);
    us = outer;

    CUcontext current = nullptr;
    call_driver("cuCtxGetCurrent", &current);
    assert_ptr_equal(current, callers);
}

} // namespace

// A device is current by its context. The caller's own is on the last GPU, which is another one if there are two.
void the_current_device_stays(void **) {
    CUcontext own = nullptr;
    CUdevice last = 0;
    call_driver("cuDeviceGet", &last, int(tfhex_gpu_count()) - 1);
    call_driver("cuCtxCreate_v2", &own, 0U, last);
    use_the_library_within(own);
    call_driver("cuCtxDestroy_v2", own);
    use_the_library_within(nullptr);
}

void a_real_fault_is_reported(void **) {
    tfhex_batch *x = encrypt(TFHEX_LWE, successors, 16, 15);
    const tfhex_table *table = table_of(successors, 16);
    tfhex_ciphertext *rows = nullptr;
    tfhex_stream *stream = nullptr;
    cudaStream_t own = nullptr;
    assert_int_equal(cudaSetDevice(0), cudaSuccess);
    assert_int_equal(cudaStreamCreate(&own), cudaSuccess);
    OK(tfhex_stream_from_cuda(&stream, us.context, own));
    OK(tfhex_lookup(stream, x, x, table));
    OK(tfhex_stream_sync(stream));

    trap_kernel<<<1, 1, 0, own>>>();
    const tfhex_status queued = tfhex_lookup(stream, x, x, table); // the fault may have struck by now, or not
    assert_true(queued == TFHEX_OK || queued == TFHEX_ERROR_DEVICE);
    REFUSED(DEVICE, "", tfhex_stream_sync(stream));
    REFUSED(DEVICE, "earlier fault", tfhex_negate(stream, x, x));
    REFUSED(DEVICE, "", tfhex_batch_download(us.stream, &rows, x));
    assert_null(rows);
    tfhex_stream_free(stream);
    (void)cudaStreamDestroy(own);
}
