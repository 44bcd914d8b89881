// Sends keys to the GPU in chunks.
#include "cuda/runtime/upload.cuh"

namespace tfx {
namespace {

constexpr size_t CHUNK_BYTES = 16 << 20;

// source(first, count) gives a chunk in host memory, and place(chunk) takes its copy on the device.
template <class Word, class Source, class Place>
tfhex_status upload(tfx_queue *queue, size_t count, size_t item_bytes, Source source, Place place) {
    const size_t chunk = tfx_select_chunk(count, item_bytes, smaller(CHUNK_BYTES, tfx_queue_room(queue)), 1);
    tfx_buffer &scratch = queue_of(queue).scratch;
    TRY(tfx_buffer_reserve(queue->device, &scratch, chunk, item_bytes));
    for (size_t first = 0; first < count; first += chunk) {
        const size_t items = smaller(chunk, count - first);
        TRY(copy(queue, scratch.data, source(first, items), items * item_bytes));
        TRY(place(KeyChunk<Word>{static_cast<const Word *>(scratch.data), first, items}));
    }
    if (queue->device->cap) // the next key may need the room
        tfx_buffer_release(queue->device, &scratch);
    return TFHEX_OK;
}

} // namespace

tfhex_status upload_keyswitch_key(tfx_queue *queue, tfx_role role, const uint64_t *key, PlaceKeyRows *place) {
    const tfx_keyswitch shape = queue->device->keyswitches[role];
    const auto rows = [&](size_t first, size_t) { return key + first * shape.width; };
    return upload<uint64_t>(queue, keyswitch_digits(shape), shape.width * sizeof *key, rows,
                            [&](KeyChunk<uint64_t> chunk) { return place(queue, role, chunk); });
}

tfhex_status upload_bootstrap_key(tfx_queue *queue, tfx_buffer &prepared, size_t values, const BootstrapKey &key,
                                  PlaceSpectra *place) {
    Gpu &gpu = gpu_of(queue);
    TRY(tfx_buffer_reserve(&gpu, &prepared, values, sizeof(double2)));
    const tfx_product_shape shape = tfx_select_shape(gpu.engine, &key.params);
    const size_t size = shape.size, item_bytes = shape.limbs.count * size * sizeof(double);
    double *memory = nullptr;
    TRY(ALLOCATE(memory, fft_twiddle_count(size) + (CHUNK_BYTES + item_bytes) / sizeof(double)));
    const tfx_fft fft = tfx_fft_setup(memory, size);
    const auto spectra = [&](size_t first, size_t count) {
        double *chunk = memory + fft_twiddle_count(size);
        tfx_prepare_polys(gpu.threads, fft, shape.limbs, chunk, key.words + first * size, count);
        return chunk;
    };
    const tfhex_status status = upload<double>(
        queue, bootstrap_key_ggsws(&key.params) * product_key_polys(shape), item_bytes, spectra,
        [&](KeyChunk<double> chunk) { return place(queue, key.params, static_cast<double2 *>(prepared.data), chunk); });
    free(memory);
    return status;
}

} // namespace tfx
