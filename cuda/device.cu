// A GPU as a device: finding it, its memory, queues and events, and the backend's table.
#include "transforms.cuh"

#include <cstdio>
#include <nvtx3/nvToolsExt.h>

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

namespace {

// Makes a GPU current, and gives the caller's back. It swaps the driver's contexts: going back with cudaSetDevice would
// start GPU 0, and take memory there, on behalf of a thread that had chosen none.
class CurrentDevice {
  public:
    explicit CurrentDevice(const Gpu &gpu) : set_context(gpu.set_context) {
        (void)gpu.get_context(&previous);
        (void)set_context(gpu.context);
    }
    ~CurrentDevice() { (void)set_context(previous); }
    CurrentDevice(const CurrentDevice &) = delete;
    CurrentDevice &operator=(const CurrentDevice &) = delete;

  private:
    decltype(&cuCtxSetCurrent) set_context; // a copy, since closing the device frees the Gpu
    CUcontext previous = nullptr;
};

// A backend entry, run with the GPU of its first argument current.
template <auto entry, class Handle, class... Arguments>
auto on_gpu(Handle *handle, Arguments... arguments) -> decltype(entry(handle, arguments...)) {
    const CurrentDevice current(gpu_of(handle));
    return entry(handle, arguments...);
}

// The same, as a range that profilers show with the kernels and copies that it queues.
template <auto entry, const char *name, class... Arguments>
tfhex_status phase(tfx_queue *queue, Arguments... arguments) {
    nvtxRangePushA(name);
    const tfhex_status status = on_gpu<entry>(queue, arguments...);
    nvtxRangePop();
    return status;
}

constexpr char WAIT[] = "tfhex wait", UPLOAD[] = "tfhex upload", DOWNLOAD[] = "tfhex download", COPY[] = "tfhex copy",
               LINEAR[] = "tfhex linear map", KEYSWITCH[] = "tfhex keyswitch", SWITCH[] = "tfhex modulus switch",
               ROTATION[] = "tfhex blind rotation", EXTRACTION[] = "tfhex sample extraction",
               PRODUCTS[] = "tfhex gadget products", KEY[] = "tfhex key preparation", EXPANSION[] = "tfhex expansion",
               PACKING[] = "tfhex packing";

void close_device(tfx_device *device) {
    for (tfx_buffer &key : gpu_of(device).keyswitch_keys)
        tfx_buffer_release(device, &key);
    tfx_buffer_release(device, &gpu_of(device).bootstrap_key);
    free(gpu_of(device).engine_state);
    free(&gpu_of(device));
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

// cudaFree waits for the device.
void release(tfx_device *, void *memory) { (void)cudaFree(memory); }

tfhex_status store(tfx_device *, void *to, const void *from, size_t bytes) {
    TRY(check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cudaStreamPerThread), "copying to the GPU"));
    return check(cudaStreamSynchronize(cudaStreamPerThread), "copying to the GPU");
}

tfhex_status sync_queue(tfx_queue *queue) {
    return check(cudaStreamSynchronize(queue_of(queue).stream), "running a stream's work");
}

// A replayed graph would skip the checks, and read row descriptions that later calls have overwritten.
tfhex_status ready(tfx_queue *queue) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    TRY(check(cudaStreamIsCapturing(queue_of(queue).stream, &capture), "looking at the caller's stream"));
    REQUIRE(capture == cudaStreamCaptureStatusNone, TFHEX_ERROR_UNSUPPORTED,
            "tfhex cannot be captured in a CUDA graph; end the capture first");
    return TFHEX_OK;
}

// A kernel's fault fails every later call on its GPU, so any stream will tell.
tfhex_status health(tfx_device *) {
    const cudaError_t error = cudaStreamQuery(cudaStreamPerThread);
    return check(error == cudaErrorNotReady ? cudaSuccess : error, "running a lookup's share");
}

void trim(tfx_queue *queue) {
    (void)cudaStreamSynchronize(queue_of(queue).stream);
    transforms_free(queue_of(queue));
    tfx_buffer_release(queue->device, &queue->scratch);
}

void queue_free(tfx_queue *handle) {
    Queue &queue = queue_of(handle);
    trim(handle);
    staging_free(queue.staging);
    if (queue.owns_stream)
        (void)cudaStreamDestroy(queue.stream);
    free(&queue);
}

tfhex_status queue_new(tfx_device *device, tfx_queue **handle, void *const *native) {
    REQUIRE(!native || *native != cudaStreamPerThread, TFHEX_ERROR_UNSUPPORTED,
            "cudaStreamPerThread is another stream on each thread; hand in one from cudaStreamCreate");
    Queue *queue = nullptr;
    TRY(ALLOCATE(queue, 1));
    queue->device = device;
    tfhex_status status = TFHEX_OK;
    if (native) {
        queue->stream = static_cast<cudaStream_t>(*native);
    } else {
        status = check(cudaStreamCreateWithFlags(&queue->stream, cudaStreamNonBlocking), "making a stream");
        queue->owns_stream = status == TFHEX_OK;
    }
    if (status == TFHEX_OK)
        status = staging_new(queue->staging);
    if (status == TFHEX_OK) // this fails if the caller's stream is on another GPU
        status =
            check(cudaEventRecord(queue->staging.done[0], queue->stream), "trying the stream on the context's GPU");
    if (status == TFHEX_OK)
        *handle = queue;
    else
        queue_free(queue);
    return status;
}

tfhex_status event_new(tfx_device *, void **event) {
    cudaEvent_t made = nullptr;
    TRY(check(cudaEventCreateWithFlags(&made, cudaEventDisableTiming), "making an event"));
    *event = made;
    return TFHEX_OK;
}

void event_free(tfx_device *, void *event) { (void)cudaEventDestroy(static_cast<cudaEvent_t>(event)); }

bool event_passed(tfx_device *, void *event) { return cudaEventQuery(static_cast<cudaEvent_t>(event)) == cudaSuccess; }

tfhex_status event_record(tfx_queue *queue, void *event) {
    return check(cudaEventRecord(static_cast<cudaEvent_t>(event), queue_of(queue).stream), "ordering streams");
}

tfhex_status event_wait(tfx_queue *queue, void *event) {
    return check(cudaStreamWaitEvent(queue_of(queue).stream, static_cast<cudaEvent_t>(event)), "ordering streams");
}

bool is_fused(const tfx_queue *queue) { return queue->device->engine == TFX_ENGINE_FUSED; }

tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched, size_t rows) {
    return (is_fused(queue) ? fused::blind_rotate : batched::blind_rotate)(queue, rotations, switched, rows);
}

// The stages share the scratch space. cuFFT may want as much again for its work area.
size_t lookup_bytes(tfx_device *device, size_t rows, size_t room) {
    const bool own_fft = device->engine == TFX_ENGINE_FUSED;
    const size_t digits = keyswitch_bytes(device->keyswitches[TFX_FOR_LOOKUP], rows, room);
    const size_t rotation = (own_fft ? fused::rotation_bytes : batched::rotation_bytes)(gpu_of(device), rows, room);
    return (own_fft ? 1 : 2) * (digits > rotation ? digits : rotation);
}

// cuFFT plans each width as it comes, so there is nothing to take ahead for it.
tfhex_status expect_lookups(tfx_queue *queue, size_t rows) {
    const size_t bytes = is_fused(queue) ? lookup_bytes(queue->device, rows, tfx_queue_room(queue)) : 0;
    return tfx_buffer_reserve(queue->device, &queue->scratch, bytes, 1);
}

// With cuFFT, a step's launches take about as long as the work of a row on each multiprocessor.
double lookup_cost(const tfx_device *device, size_t rows) {
    const Gpu &gpu = *static_cast<const Gpu *>(device);
    return double(gpu.engine == TFX_ENGINE_FUSED ? fused::rotation_cost(gpu, rows) : gpu.wave + rows);
}

constexpr tfx_backend BACKEND = [] {
    tfx_backend backend{};
    backend.close = on_gpu<close_device>;
    backend.allocate = on_gpu<allocate>;
    backend.release = on_gpu<release>;
    backend.store = on_gpu<store>;
    backend.queue_new = on_gpu<queue_new>;
    backend.queue_free = on_gpu<queue_free>;
    backend.trim = on_gpu<trim>;
    backend.sync = phase<sync_queue, WAIT>;
    backend.ready = on_gpu<ready>;
    backend.health = on_gpu<health>;
    backend.event_passed = on_gpu<event_passed>;
    backend.event_new = on_gpu<event_new>;
    backend.event_free = on_gpu<event_free>;
    backend.event_record = on_gpu<event_record>;
    backend.event_wait = on_gpu<event_wait>;
    backend.upload = phase<copy_in, UPLOAD>;
    backend.download = phase<copy_out, DOWNLOAD>;
    backend.copy = phase<copy, COPY>;
    backend.linear = phase<linear, LINEAR>;
    backend.keyswitch = phase<keyswitch, KEYSWITCH>;
    backend.expand = phase<expand, EXPANSION>;
    backend.pack = phase<pack, PACKING>;
    backend.modulus_switch = phase<modulus_switch, SWITCH>;
    backend.blind_rotate = phase<blind_rotate, ROTATION>;
    backend.sample_extract = phase<sample_extract, EXTRACTION>;
    backend.products = phase<batched::products, PRODUCTS>;
    backend.lookup_bytes = lookup_bytes;
    backend.expect_lookups = expect_lookups;
    backend.lookup_cost = lookup_cost;
    return backend;
}();

tfhex_status identify(Gpu &gpu, const tfx_options &options) {
    int count = 0;
    if (check(cudaGetDeviceCount(&count), "looking for a GPU") != TFHEX_OK)
        return TFHEX_ERROR_UNAVAILABLE;
    REQUIRE(options.ordinal < count, TFHEX_ERROR_UNAVAILABLE, "there is no cuda:%d; the GPUs here end at cuda:%d",
            options.ordinal, count - 1);
    cudaDeviceProp properties{};
    TRY(check(cudaGetDeviceProperties(&properties, options.ordinal), "looking at the GPU"));
    gpu.traits = {unsigned(10 * properties.major + properties.minor), unsigned(properties.multiProcessorCount),
                  properties.sharedMemPerBlockOptin, options.kernels == TFX_KERNELS_PORTABLE};
    REQUIRE(gpu.traits.capability >= TFX_OLDEST_CAPABILITY, TFHEX_ERROR_UNAVAILABLE,
            "the %s is sm_%u, and tfhex needs sm_%d or newer; use another GPU, or \"cpu\"", properties.name,
            gpu.traits.capability, TFX_OLDEST_CAPABILITY);
    (void)snprintf(gpu.name, sizeof gpu.name, "cuda:%d", options.ordinal);
    (void)snprintf(gpu.hardware, sizeof gpu.hardware, "%s, sm_%u, %u SMs%s", properties.name, gpu.traits.capability,
                   gpu.traits.multiprocessors, gpu.traits.portable ? ", portable kernels" : "");
    return TFHEX_OK;
}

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
bool reach(Gpu *gpu, int peer) {
    int offered = 0;
    cudaError_t error = cudaDeviceCanAccessPeer(&offered, gpu->ordinal, peer);
    if (error == cudaSuccess && offered)
        error = cudaDeviceEnablePeerAccess(peer, 0);
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    return offered && (error == cudaSuccess || error == cudaErrorPeerAccessAlreadyEnabled);
}

// Without such ways, the same copies still work: the driver takes them through the host.
void link_to_first(Gpu &gpu) {
    if (!gpu.first || gpu.first->backend != &BACKEND)
        return;
    Gpu &first = gpu_of(gpu.first);
    gpu.through_host =
        first.ordinal != gpu.ordinal && !(on_gpu<reach>(&gpu, first.ordinal) && on_gpu<reach>(&first, gpu.ordinal));
}

tfhex_status load_key(tfx_queue *queue, const tfhex_evalkey *key) {
    TRY((is_fused(queue) ? fused::prepare : batched::prepare)(queue, key->keys[TFX_FOR_BOOTSTRAP].words));
    for (int role = 0; role < TFX_ROLES; role++)
        TRY(prepare_keyswitch(queue, key, tfx_role(role)));
    return sync_queue(queue);
}

tfhex_status open_gpu(Gpu &gpu, const tfhex_evalkey *key, const tfx_options &options) {
    gpu.backend = &BACKEND;
    gpu.params = key->owner.params;
    gpu.engine = options.engine;
    gpu.threads = options.threads;
    gpu.cap = options.cap;
    gpu.reproducible = options.reproducible;
    gpu.first = options.first;
    gpu.ordinal = options.ordinal;
    TRY(identify(gpu, options));
    TRY(find_driver(gpu));
    gpu.wave = gpu.traits.multiprocessors;

    const CurrentDevice current(gpu);
    TRY(check(cudaSetDevice(options.ordinal), "starting the GPU"));
    (void)gpu.get_context(&gpu.context);
    link_to_first(gpu);
    TRY(fused::limit_to_build(gpu.traits));
    TRY(tfx_select_engine(&gpu.engine, &gpu.params, gpu.traits));
    gpu.shape = tfx_select_shape(gpu.engine, &gpu.params);
    tfx_queue *queue = nullptr;
    TRY(queue_new(&gpu, &queue, nullptr));
    const tfhex_status status = phase<load_key, KEY>(queue, key);
    queue_free(queue);
    return status;
}

} // namespace
} // namespace tfx

size_t tfx_cuda_count(void) {
    int count = 0;
    return tfx::check(cudaGetDeviceCount(&count), "looking for a GPU") == TFHEX_OK ? size_t(count) : 0;
}

tfhex_status tfx_cuda_open(tfx_device **device, const tfhex_evalkey *key, const tfx_options *options) {
    tfx::Gpu *gpu = nullptr;
    TRY(ALLOCATE(gpu, 1));
    const tfhex_status status = tfx::open_gpu(*gpu, key, *options);
    if (status == TFHEX_OK)
        *device = gpu;
    else
        tfx::close_device(gpu);
    return status;
}
