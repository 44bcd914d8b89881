// Lays out the operands of bundle.cuh.
#include "cuda/fused/bundled/key.cuh"

#include "cuda/runtime/upload.cuh"

namespace tfx::fused {
namespace {

// The key is [step][task][pattern / 4][position % 4 / 2][lane][position % 2].
template <class Shape>
tfhex_status place_spectra(tfx_queue *queue, const tfhex_params &params, double2 *prepared, KeyChunk<double> chunk) {
    const size_t patterns = step_ggsws(&params);
    auto *key = reinterpret_cast<double *>(prepared);
    return for_each(queue, chunk.count * Shape::POINTS, [=] __device__(size_t index) {
        const size_t p = index % Shape::POINTS, poly = (chunk.first + index / Shape::POINTS) % Shape::KEY_POLYS;
        const size_t ggsw = (chunk.first + index / Shape::POINTS) / Shape::KEY_POLYS, pattern = ggsw % patterns;
        const size_t task = ggsw / patterns * TASKS<Shape> + p / 4 * (Shape::KEY_POLYS / 4) + poly / 4;
        const double2 value = key_value<Shape>(chunk.words + index / Shape::POINTS * Shape::SIZE, p);
        double *re = key + ((task * patterns / 2 + pattern / 4 * 2 + p / 2 % 2) * 32 + poly % 4 * 8 + pattern % 4) * 2;
        re[p % 2] = value.x;
        re[p % 2 + 8] = value.y;
    });
}

} // namespace

tfhex_status prepare_bundling(tfx_queue *queue, tfx_buffer &prepared, const BootstrapKey &key) {
    return with_shape(key.params, [&](auto shape) {
        using Shape = decltype(shape);
        const size_t values = bootstrap_key_ggsws(&key.params) * Shape::KEY_POLYS * Shape::POINTS;
        return upload_bootstrap_key(queue, prepared, values, key, place_spectra<Shape>);
    });
}

size_t powers_count(const tfhex_params &params, size_t rows) {
    return divide_up(rows, TILE_ROWS) * TILE_ROWS * bootstrap_key_ggsws(&params);
}

tfhex_status start_bundling(tfx_queue *queue, const tfhex_params &params, uint16_t *powers, const Ring &ring,
                            const uint64_t *switched) {
    const size_t rows = ring.rows, steps = rotation_steps(&params);
    const unsigned n = params.lwe_dimension, grouping = params.grouping, tiles = unsigned(divide_up(rows, TILE_ROWS));
    const uint64_t unit = switch_unit(&params);
    const unsigned shift = floor_log2(unit);
    return for_each(queue, powers_count(params, rows), [=] __device__(size_t index) {
        if (index < steps)
            ring.made[index] = ring.taken[index] = {};
        const auto own = unsigned(index), lane = field(own, int(grouping) - 2, 5), tile = own >> (grouping + 3);
        const unsigned pattern = field(own, 0, int(grouping) - 2) * 4 + lane % 4;
        const size_t row = smaller(tile % tiles * TILE_ROWS + lane / 4, rows - 1);
        powers[index] =
            uint16_t(group_word(switched + row * (n + 1) + tile / tiles * grouping, grouping, pattern, unit) >> shift);
    });
}

} // namespace tfx::fused
