// Moves a classic key's spectra into their layout.
#include "cuda/fused/common/classic_key.cuh"

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/upload.cuh"

namespace tfx::fused {
namespace {

template <class Shape>
tfhex_status place_spectra(tfx_queue *queue, const tfhex_params &, double2 *keys, KeyChunk<double> chunk) {
    using Layout = KeyLayout<Shape, false>;
    return for_each(queue, chunk.count * Shape::POINTS, [=] __device__(size_t index) {
        const size_t poly = chunk.first + index / Shape::POINTS, p = index % Shape::POINTS;
        Layout::at(keys + poly / Shape::KEY_POLYS * Layout::VALUES, 0, unsigned(p), int(poly % Shape::KEY_POLYS)) =
            key_value<Shape>(chunk.words + index / Shape::POINTS * Shape::SIZE, p);
    });
}

} // namespace

tfhex_status prepare_classic_key(tfx_queue *queue, tfx_buffer &prepared, const BootstrapKey &key) {
    return with_shape(key.params, [&](auto shape) {
        const size_t values = rotation_steps(&key.params) * KeyLayout<decltype(shape), false>::VALUES;
        return upload_bootstrap_key(queue, prepared, values, key, place_spectra<decltype(shape)>);
    });
}

} // namespace tfx::fused
