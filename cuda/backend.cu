// The CUDA backend's table of operations, and how a GPU is opened with a key.
//
// A folder here includes only from those before it:
//
//   runtime/     the GPU, its queues, launches and copies
//   words/       linear maps, the modulus switch and the other work that is done a word at a time
//   keyswitch/   keyswitches, on the tensor cores
//   cufft/       gadget products and blind rotations of any shape, around cuFFT
//   fused/       blind rotations of the common shapes, each in one kernel
#include "cuda/cufft/plans.cuh"
#include "cuda/cufft/products.cuh"
#include "cuda/fused/engine.cuh"
#include "cuda/keyswitch/keyswitch.cuh"
#include "cuda/runtime/device.cuh"
#include "cuda/runtime/queue.cuh"
#include "cuda/runtime/transfer.cuh"
#include "cuda/words/words.cuh"

// NVTX only labels the work for profilers, and some packages of the toolkit leave it out.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop() (void)0
#endif

namespace tfx {
namespace {

// A backend entry, run with the GPU of its first argument current.
template <auto entry, class Result, class Handle, class... Arguments>
Result on_gpu(Handle *handle, Arguments... arguments) {
    const CurrentDevice current(gpu_of(handle));
    return entry(handle, arguments...);
}

// A backend entry, run with its GPU current and as a range that profilers show with the kernels and copies that it
// queues.
template <auto entry, const char *name, class... Arguments>
tfhex_status phase(tfx_queue *queue, Arguments... arguments) {
    nvtxRangePushA(name);
    const tfhex_status status = on_gpu<entry, tfhex_status>(queue, arguments...);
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
    fused::close(gpu_of(device));
    free(&gpu_of(device));
}

void trim(tfx_queue *queue) {
    (void)cudaStreamSynchronize(queue_of(queue).stream);
    transforms_free(queue_of(queue));
    tfx_buffer_release(queue->device, &queue->scratch);
}

void queue_free(tfx_queue *queue) {
    trim(queue);
    queue_delete(queue);
}

bool is_fused(const tfx_queue *queue) { return queue->device->engine == TFX_ENGINE_FUSED; }

tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched, size_t rows) {
    return (is_fused(queue) ? fused::blind_rotate : cufft::blind_rotate)(queue, rotations, switched, rows);
}

// The stages share the scratch space. cuFFT may want as much again for its work area.
size_t lookup_bytes(tfx_device *device, size_t rows, size_t room) {
    const bool own_fft = device->engine == TFX_ENGINE_FUSED;
    const size_t digits = keyswitch_bytes(device->keyswitches[TFX_FOR_LOOKUP], rows, room);
    const size_t rotation = (own_fft ? fused::rotation_bytes : cufft::rotation_bytes)(gpu_of(device), rows, room);
    return (own_fft ? 1 : 2) * (digits > rotation ? digits : rotation);
}

// cuFFT plans each width as it comes, so there is nothing to take ahead for it.
tfhex_status expect_lookups(tfx_queue *queue, size_t rows) {
    const size_t bytes = is_fused(queue) ? lookup_bytes(queue->device, rows, tfx_queue_room(queue)) : 0;
    return tfx_buffer_reserve(queue->device, &queue->scratch, bytes, 1);
}

// For the fused engine this is in nanoseconds. With cuFFT, a step's launches take about as long as the work of a row on
// each multiprocessor.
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
    backend.products = phase<cufft::products, PRODUCTS>;
    backend.lookup_bytes = lookup_bytes;
    backend.expect_lookups = expect_lookups;
    backend.lookup_cost = lookup_cost;
    return backend;
}();

// Settles the engine. A GPU may run none of the fused kernels that its kind should, as when MIG leaves a slice of it
// too few multiprocessors for a cluster.
tfhex_status choose_engine(Gpu &gpu, const BootstrapKeys &keys, tfx_engine wanted) {
    gpu.engine = wanted;
    TRY(limit_to_build(gpu.traits));
    if (gpu.reproducible)
        TRY(tfx_select_reproducible(&gpu.engine, &gpu.params));
    TRY(tfx_select_engine(&gpu.engine, &gpu.params, gpu.traits));
    if (gpu.engine == TFX_ENGINE_FUSED) {
        TRY(fused::open(gpu, keys));
        REQUIRE(gpu.fused || (wanted == TFX_ENGINE_AUTO && !gpu.reproducible), TFHEX_ERROR_UNSUPPORTED,
                "no fused kernel for %s fits on the %s; use engine=cufft", gpu.params.name, gpu.hardware);
        gpu.engine = gpu.fused ? TFX_ENGINE_FUSED : TFX_ENGINE_CUFFT;
    }
    gpu.shape = tfx_select_shape(gpu.engine, &gpu.params);
    return TFHEX_OK;
}

tfhex_status load_key(tfx_queue *queue, const tfhex_evalkey *key, const BootstrapKeys &keys) {
    TRY(is_fused(queue) ? fused::prepare(queue, keys) : cufft::prepare(queue, keys.at[0]));
    for (int role = 0; role < TFX_ROLES; role++)
        TRY(prepare_keyswitch(queue, key, tfx_role(role)));
    return sync_queue(queue);
}

tfhex_status open_gpu(Gpu &gpu, const tfhex_evalkey *key, const tfx_options &options) {
    gpu.backend = &BACKEND;
    gpu.params = key->owner.params;
    gpu.reproducible = options.reproducible;
    gpu.threads = options.threads;
    gpu.cap = options.cap;
    gpu.first = options.first;
    gpu.ordinal = options.ordinal;
    TRY(identify(gpu, options));
    gpu.wave = gpu.traits.multiprocessors;

    const CurrentDevice current(gpu);
    TRY(start(gpu));
    BootstrapKeys keys = {1, {{gpu.params, key->keys[TFX_FOR_BOOTSTRAP].words}}};
    if (gpu.params.narrow_grouping)
        keys.at[keys.count++] = {narrow_params(&gpu.params), key->keys[TFX_FOR_NARROW].words};
    TRY(choose_engine(gpu, keys, options.engine));
    tfx_queue *queue = nullptr;
    TRY(queue_new(&gpu, &queue, nullptr));
    const tfhex_status status = phase<load_key, KEY>(queue, key, keys);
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
