// Linear maps, the modulus switch, sample extraction, and the expansion and packing of lists.
//
// All are exact, modulo 2^64, and share with the CPU the function that gives one word of the result. Memory bandwidth
// limits them, so a thread makes one word, and consecutive threads make consecutive words.
#include "cuda/words/words.cuh"

#include "cuda/runtime/launch.cuh"
#include "math/modulus_switch.h"

namespace tfx {
namespace {

// A block a row, since the body needs a sum over the mask.
__global__ void __launch_bounds__(BLOCK)
    modulus_switch_kernel(uint64_t *out, const uint64_t *in, size_t n, uint64_t unit, tfx_rounding rounding) {
    __shared__ tfx_drift of_warp[BLOCK / 32];
    in += blockIdx.x * (n + 1);
    out += blockIdx.x * (n + 1);
    const uint64_t body = threadIdx.x == 0 ? in[n] : 0;
    tfx_drift drift{};
    for (size_t first = threadIdx.x; first < n; first += 4 * BLOCK) {
        uint64_t words[4]; // `out` may be `in`, so loads would otherwise wait for the stores before them
#pragma unroll
        for (unsigned j = 0; j < 4; j++)
            words[j] = first + j * BLOCK < n ? in[first + j * BLOCK] : 0;
#pragma unroll
        for (unsigned j = 0; j < 4; j++)
            if (first + j * BLOCK < n)
                out[first + j * BLOCK] = switch_mask_word(words[j], unit, rounding, &drift);
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        drift.halves += __shfl_xor_sync(~0U, drift.halves, distance);
        drift.remainders += __shfl_xor_sync(~0U, drift.remainders, distance);
    }
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = drift;
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    for (unsigned warp = 1; warp < BLOCK / 32; warp++) {
        drift.halves += of_warp[warp].halves;
        drift.remainders += of_warp[warp].remainders;
    }
    out[n] = switch_body(body, unit, rounding, drift);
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
    return launch(modulus_switch_kernel, {unsigned(rows)}, BLOCK, 0, queue, out, in, params->lwe_dimension,
                  switch_unit(params), rounding);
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

tfhex_status expand(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows) {
    const size_t width = list.size + 1, masks = list_mask_words(list, rows);
    return for_each(queue, rows * width, [=] __device__(size_t index) {
        out[index] = compact_word(list, in, masks, index / width, index % width);
    });
}

tfhex_status pack(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows) {
    const size_t masks = list_mask_words(list, rows);
    return for_each(queue, masks + rows,
                    [=] __device__(size_t index) { out[index] = packed_word(list, in, rows, masks, index); });
}

} // namespace tfx
