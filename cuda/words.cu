// The operations that memory bandwidth limits. Consecutive threads take consecutive words.
#include "gpu.cuh"

#include "math/modulus_switch.h"

namespace tfx {
namespace {

// A warp a row, since the body needs a sum over the mask.
__global__ void __launch_bounds__(BLOCK) modulus_switch_kernel(uint64_t *out, const uint64_t *in, size_t rows, size_t n,
                                                               uint64_t unit, tfx_rounding rounding) {
    const size_t row = (size_t(blockIdx.x) * BLOCK + threadIdx.x) / 32, first = row * (n + 1), lane = threadIdx.x % 32;
    if (row >= rows)
        return;
    tfx_drift drift{};
#pragma unroll 8
    for (size_t i = first + lane; i < first + n; i += 32)
        out[i] = switch_mask_word(in[i], unit, rounding, &drift);
    for (int distance = 16; distance > 0; distance /= 2) {
        drift.halves += __shfl_xor_sync(~0U, drift.halves, distance);
        drift.remainders += __shfl_xor_sync(~0U, drift.remainders, distance);
    }
    if (lane == 0)
        out[first + n] = switch_body(in[first + n], unit, rounding, drift);
}

} // namespace

tfhex_status linear(tfx_queue *queue, const tfx_linear *given) {
    return for_each(queue, given->rows * given->width, [map = *given] __device__(size_t index) {
        const tfx_sum sum = map.sums[index / map.width];
        const size_t j = index % map.width;
        uint64_t word = j >= map.body ? sum.constant : 0;
        for (size_t addend = sum.first; addend < sum.end; addend++)
            word += map.addends[addend].weight * map.addends[addend].source[j];
        sum.out[j] = word;
    });
}

tfhex_status modulus_switch(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows, tfx_rounding rounding) {
    const tfhex_params *params = &queue->device->params;
    return launch(modulus_switch_kernel, {unsigned(divide_up(rows, BLOCK / 32))}, BLOCK, 0, queue, out, in, rows,
                  params->lwe_dimension, switch_unit(params), rounding);
}

tfhex_status sample_extract(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                            const size_t *coefficients, size_t count) {
    const size_t size = queue->device->params.polynomial_size, dimension = large_dimension(&queue->device->params);
    return for_each(queue, rows * count * (dimension + 1), [=] __device__(size_t index) {
        const size_t sample = index / (dimension + 1);
        out[index] = sample_extract_word(in + sample / count * (dimension + size), size, dimension,
                                         coefficients[sample % count], index % (dimension + 1));
    });
}

} // namespace tfx
