// Brings an evaluation key to the GPU without holding a second copy of it on either side.
#include "gpu.cuh"

namespace tfx {
namespace {

constexpr size_t PORTION_BYTES = 16 << 20;

// source(first, count) gives a portion in host memory.
template <class Word, class Source, class... Which>
tfhex_status upload(tfx_queue *queue, size_t count, size_t item_bytes, Source source, Placer<Word, Which...> *place,
                    Which... which) {
    const size_t portion = tfx_select_portion(count, item_bytes, smaller(PORTION_BYTES, tfx_queue_room(queue)), 1);
    tfx_buffer &scratch = queue_of(queue).scratch;
    TRY(tfx_buffer_reserve(queue->device, &scratch, portion, item_bytes));
    for (size_t first = 0; first < count; first += portion) {
        const size_t items = smaller(portion, count - first);
        TRY(copy(queue, scratch.data, source(first, items), items * item_bytes));
        TRY(place(queue, static_cast<const Word *>(scratch.data), first, items, which...));
    }
    if (queue->device->cap) // the next key may need the room
        tfx_buffer_release(queue->device, &scratch);
    return TFHEX_OK;
}

} // namespace

tfhex_status upload_keyswitch_key(tfx_queue *queue, tfx_role role, const uint64_t *key,
                                  Placer<uint64_t, tfx_role> *place) {
    const tfx_keyswitch shape = queue->device->keyswitches[role];
    const auto rows = [&](size_t first, size_t) { return key + first * shape.width; };
    return upload(queue, keyswitch_digits(shape), shape.width * sizeof *key, rows, place, role);
}

tfhex_status upload_bootstrap_key(tfx_queue *queue, const uint64_t *key, Placer<double> *place) {
    const Gpu &gpu = gpu_of(queue);
    const size_t size = gpu.shape.size, item_bytes = gpu.shape.limbs.count * size * sizeof(double);
    double *memory = nullptr;
    TRY(ALLOCATE(memory, fft_twiddle_count(size) + (PORTION_BYTES + item_bytes) / sizeof(double)));
    const tfx_fft fft = tfx_fft_setup(memory, size);
    const auto spectra = [&](size_t first, size_t count) {
        double *portion = memory + fft_twiddle_count(size);
        tfx_prepare_polys(gpu.threads, fft, gpu.shape.limbs, portion, key + first * size, count);
        return portion;
    };
    const tfhex_status status =
        upload(queue, bootstrap_key_ggsws(&gpu.params) * product_key_polys(gpu.shape), item_bytes, spectra, place);
    free(memory);
    return status;
}

} // namespace tfx
