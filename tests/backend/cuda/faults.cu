// The part of tests/backend/faults/ that needs CUDA: its allocations for the ledger, the current device, a GPU that has
// no room for clusters, and a real fault.
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

extern "C" {
#include "backend/faults/faults.h"
}

namespace {

// While this is set, cudaFree counts its calls, and those that come before the stream's work is done.
cudaStream_t watched_stream;
size_t frees, early_frees;

// While this is set, the GPU has room for no cluster, and the question gets this answer.
const cudaError_t *cluster_answer;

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

WATCH_RELEASE(cudaFreeHost)
WATCH_RELEASE(cudaStreamDestroy)
WATCH_RELEASE(cudaEventDestroy)

cudaError_t __real_cudaFree(void *held);
cudaError_t __wrap_cudaFree(void *held) {
    if (watched_stream) {
        frees++;
        early_frees += cudaStreamQuery(watched_stream) != cudaSuccess;
    }
    return __real_cudaFree(ledger_strike(held));
}

cudaError_t __real_cudaOccupancyMaxActiveClusters(int *count, const void *kernel, const cudaLaunchConfig_t *config);
cudaError_t __wrap_cudaOccupancyMaxActiveClusters(int *count, const void *kernel, const cudaLaunchConfig_t *config) {
    *count = 0;
    return cluster_answer ? *cluster_answer : __real_cudaOccupancyMaxActiveClusters(count, kernel, config);
}
}

namespace {

__global__ void trap_kernel() { __trap(); }

// Takes about a tenth of a second.
__global__ void slow_kernel() {
    const long long start = clock64();
    while (clock64() - start < 200'000'000) {
    }
}

void look_up_one_row(const char *set, const char *expected_engine) {
    const party outer = us;
    us = {};
    us.params = params_from(set);
    OK(tfhex_secret_generate(&us.secret, us.params));
    OK(tfhex_evalkey_generate(&us.key, us.secret));
    party_open(&us, "cuda", "");
    assert_string_equal(tfhex_context_engine(us.context), expected_engine);
    tfhex_batch *x = encrypt(TFHEX_LWE, successors, 1, 15);
    OK(tfhex_lookup(us.stream, x, x, table_of(successors, 16)));
    HOLDS(x, applied(successors, successors, 1), 1);
    party_free(&us);
    us = outer;
}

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
// Creating a context pushes it on the thread's stack, and destroying it pops it, which must uncover the one below.
void the_current_device_stays(void **) {
    CUcontext below = nullptr, own = nullptr, current = nullptr;
    CUdevice last = 0;
    call_driver("cuDeviceGet", &last, int(tfhex_gpu_count()) - 1);
    call_driver("cuCtxCreate_v2", &below, 0U, last);
    call_driver("cuCtxCreate_v2", &own, 0U, last);
    use_the_library_within(own);
    call_driver("cuCtxDestroy_v2", own);
    call_driver("cuCtxGetCurrent", &current);
    assert_ptr_equal(current, below);
    call_driver("cuCtxDestroy_v2", below);
    use_the_library_within(nullptr);
}

// Freeing the batch waits for nothing. Its memory goes when any stream is freed, and that waits for the batch's work.
void memory_is_freed_when_idle(void **) {
    tfhex_stream *stream = nullptr, *idle = nullptr;
    tfhex_batch *x = nullptr;
    cudaStream_t own = nullptr;
    assert_int_equal(cudaSetDevice(0), cudaSuccess);
    assert_int_equal(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking), cudaSuccess);
    OK(tfhex_stream_new(&idle, us.context));
    tfhex_stream_free(idle); // so that the context keeps nothing of earlier tests
    OK(tfhex_stream_new(&idle, us.context));
    OK(tfhex_stream_from_cuda(&stream, us.context, own));
    OK(tfhex_batch_new(stream, &x, TFHEX_LWE, 16));
    OK(tfhex_negate(stream, x, x)); // the scratch space grows now, since that waits
    slow_kernel<<<1, 1, 0, own>>>();
    OK(tfhex_negate(stream, x, x));

    frees = early_frees = 0;
    watched_stream = own;
    tfhex_batch_free(x);
    const size_t at_once = frees;
    const cudaError_t state = cudaStreamQuery(own);
    tfhex_stream_free(idle);
    watched_stream = nullptr;
    assert_int_equal(at_once, 0);
    assert_int_equal(state, cudaErrorNotReady);
    assert_true(frees > 0);
    assert_int_equal(early_frees, 0);
    tfhex_stream_free(stream);
    assert_int_equal(cudaStreamDestroy(own), cudaSuccess);
}

// One row would take a cluster of 8. N = 2048 has kernels of one block too, and N = 8192 has none.
void a_gpu_without_clusters_falls_back(void **) {
    static const cudaError_t answers[] = {cudaSuccess, cudaErrorInvalidClusterSize};
    const char *large = SMALL_SET(1, 4, 1, 8192, 15, 2);
    for (const cudaError_t &answer : answers) {
        cluster_answer = &answer;
        look_up_one_row(SMALL_SET(1, 5, 1, 2048, 23, 1), "fused");
        look_up_one_row(SMALL_SET(4, 16, 1, 2048, 22, 1), "fused");
        look_up_one_row(large, "cufft");
        assert_int_equal(open_status(large, "cuda", "engine=fused"), TFHEX_ERROR_UNSUPPORTED);
    }
    cluster_answer = nullptr;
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
