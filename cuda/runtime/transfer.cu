// Copies. Host memory goes through a ring of pinned slots, so that an upload is queued rather than awaited, and the
// host fills or drains one slot while the GPU moves another.
#include "cuda/runtime/transfer.cuh"

#include "cuda/runtime/launch.cuh"

extern "C" {
#include "base/parallel.h"
}

namespace tfx {

tfhex_status staging_new(Staging &staging) {
    TRY(check(cudaMallocHost(&staging.memory, Staging::SLOTS * Staging::SLOT_BYTES), "pinning host memory"));
    for (cudaEvent_t &event : staging.done)
        TRY(check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event"));
    return TFHEX_OK;
}

void staging_free(Staging &staging) {
    for (cudaEvent_t event : staging.done)
        if (event)
            (void)cudaEventDestroy(event);
    (void)cudaFreeHost(staging.memory);
}

namespace {

// One core copies at a fraction of the bus's speed, and eight match it. A slice takes longer than starting a thread.
constexpr size_t COPYING_THREADS = 8, SLICE_BYTES = 1 << 20;

void copy_on_host(const Queue &queue, char *to, const char *from, size_t bytes) {
    const struct Job {
        char *to;
        const char *from;
        size_t bytes;
    } whole = {to, from, bytes};
    const auto copy_slice = [](const void *shared, size_t slice, size_t) {
        const Job &job = *static_cast<const Job *>(shared);
        const size_t first = slice * SLICE_BYTES;
        memcpy(job.to + first, job.from + first, smaller(SLICE_BYTES, job.bytes - first));
    };
    const size_t threads = smaller(smaller(queue.device->threads, COPYING_THREADS), bytes / SLICE_BYTES);
    tfx_parallel_for(threads, divide_up(bytes, SLICE_BYTES), copy_slice, &whole);
}

// The row descriptions of a narrow batch travel as a kernel's argument. The kernels that read them then follow
// another kernel, and need no hand-over from a copy engine.
struct Parcel {
    static constexpr size_t WORDS = 128;
    uint64_t words[WORDS];
};

__global__ void unpack_kernel(uint64_t *to, const __grid_constant__ Parcel parcel) {
    to[threadIdx.x] = parcel.words[threadIdx.x];
}

tfhex_status locate(cudaMemoryType &type, const void *pointer) {
    cudaPointerAttributes attributes{};
    TRY(check(cudaPointerGetAttributes(&attributes, pointer), "looking at a pointer"));
    type = attributes.type;
    return TFHEX_OK;
}

} // namespace

// Uploads share a slot while they fit. The host waits only when over a slot's worth is in the queue.
tfhex_status copy_in(tfx_queue *handle, void *to, const void *from, size_t bytes) {
    if (bytes <= sizeof(Parcel) && (bytes | reinterpret_cast<uintptr_t>(to)) % sizeof(uint64_t) == 0) {
        Parcel parcel{};
        memcpy(parcel.words, from, bytes);
        return launch(unpack_kernel, {1}, unsigned(bytes / sizeof(uint64_t)), 0, handle, static_cast<uint64_t *>(to),
                      parcel);
    }
    Queue &queue = queue_of(handle);
    Staging &ring = queue.staging;
    for (size_t done = 0; done < bytes;) {
        const size_t piece = smaller(bytes - done, Staging::SLOT_BYTES);
        if (ring.used + piece > Staging::SLOT_BYTES) {
            TRY(check(cudaEventRecord(ring.done[ring.slot], queue.stream), "uploading"));
            ring.slot = (ring.slot + 1) % Staging::SLOTS;
            ring.used = 0;
            TRY(check(cudaEventSynchronize(ring.done[ring.slot]), "running a stream's work"));
        }
        char *pinned = ring.memory + ring.slot * Staging::SLOT_BYTES + ring.used;
        copy_on_host(queue, pinned, static_cast<const char *>(from) + done, piece);
        TRY(check(cudaMemcpyAsync(static_cast<char *>(to) + done, pinned, piece, cudaMemcpyHostToDevice, queue.stream),
                  "uploading"));
        ring.used += piece;
        done += piece;
    }
    return TFHEX_OK;
}

// The stream runs earlier uploads before these copies overwrite their slots, and the ring is idle afterwards.
tfhex_status copy_out(tfx_queue *handle, void *to, const void *from, size_t bytes) {
    Queue &queue = queue_of(handle);
    Staging &ring = queue.staging;
    const size_t pieces = divide_up(bytes, Staging::SLOT_BYTES);
    const auto pinned = [&](size_t piece) { return ring.memory + piece % Staging::SLOTS * Staging::SLOT_BYTES; };
    const auto offset = [](size_t piece) { return piece * Staging::SLOT_BYTES; };
    const auto length = [&](size_t piece) { return smaller(Staging::SLOT_BYTES, bytes - offset(piece)); };
    for (size_t asked = 0, drained = 0; drained < pieces; drained++) {
        for (; asked < smaller(pieces, drained + Staging::SLOTS); asked++) {
            TRY(check(cudaMemcpyAsync(pinned(asked), static_cast<const char *>(from) + offset(asked), length(asked),
                                      cudaMemcpyDeviceToHost, queue.stream),
                      "downloading"));
            TRY(check(cudaEventRecord(ring.done[asked % Staging::SLOTS], queue.stream), "downloading"));
        }
        TRY(check(cudaEventSynchronize(ring.done[drained % Staging::SLOTS]), "running a stream's work"));
        copy_on_host(queue, static_cast<char *>(to) + offset(drained), pinned(drained), length(drained));
    }
    ring.used = 0;
    return TFHEX_OK;
}

// Earlier work on the stream may still be writing pinned memory, so that has to be read in the stream's order. The
// caller may reuse any host memory at once, so the call then waits.
tfhex_status copy(tfx_queue *handle, void *to, const void *from, size_t bytes) {
    cudaMemoryType source{}, target{};
    TRY(locate(source, from));
    TRY(locate(target, to));
    if (source == cudaMemoryTypeUnregistered)
        return copy_in(handle, to, from, bytes);
    if (target == cudaMemoryTypeUnregistered || target == cudaMemoryTypeHost)
        return copy_out(handle, to, from, bytes);
    cudaStream_t stream = queue_of(handle).stream;
    TRY(check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying on the GPU"));
    return source == cudaMemoryTypeHost ? check(cudaStreamSynchronize(stream), "running a stream's work") : TFHEX_OK;
}

} // namespace tfx
