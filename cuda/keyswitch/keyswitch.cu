// Every keyswitch, be it for a lookup, a cast or packing, as an exact matrix product on the tensor cores:
//
//     out[row][word] = (0, ..., 0, body)[word] - sum over k of digits[row][k] * key[k][word]     modulo 2^64
//
// Here k is slot * dimension + i, for the gadget digit `slot` of mask word i. The tensor cores multiply bytes, so each
// key word is eight uint8 entries, whose int32 sums are shifted back together at the end. That relies on two bounds:
// digits fit int8, and a block sums at most 2^17 products, each below 2^14. Wider digits take a plain kernel.
//
// A key that is rounded to 32 bits has two words in each column of eight bytes, and so takes half the work.
//
// A block makes 128 rows of 32 columns, and each of its eight warps 64 rows of 8 columns. A batch of 32 or 64 rows
// takes a quarter or a half of that, and is then bound by reading the key. A thread holds all eight bytes of its
// columns. Both matrices are stored in tiles of 64 values of k, already in the order that mma.sync wants its
// operands, so a tile is one contiguous copy and every read of shared memory is one 16-byte piece a lane.
#include "cuda/keyswitch/keyswitch.cuh"

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/ptx.cuh"
#include "cuda/runtime/transfer.cuh"
#include "cuda/runtime/upload.cuh"

#include <cuda_pipeline_primitives.h>

extern "C" {
#include "cuda/keyswitch/sizes.h"
#include "params/gpu_shapes.h"
}

namespace tfx {
namespace {

constexpr int STAGES = 6; // tiles on their way to shared memory

// Tiles between two barriers. The second one's loads from shared memory overlap the first one's products.
constexpr int TOGETHER = 2;

// Lane 4g + q has k = 4q to 4q + 3 and 16 + 4q to 16 + 4q + 3 of each half, for rows g and g + 8, or for column g.
struct DigitTile {
    uint4 pieces[TFX_KS_ROWS / 16][2][32]; // [16 rows][half of k][lane]
};
struct KeyTile {
    uint4 pieces[TFX_KS_COLUMNS / 8][8][32]; // [8 columns][byte][lane], with both halves of k in a piece
};
struct Stage {
    DigitTile digits;
    KeyTile key;
};

struct Shape : tfx_keyswitch {
    Shape(const tfx_queue *queue, tfx_role role) : tfx_keyswitch(queue->device->keyswitches[role]) {}
    __host__ __device__ size_t tiles_deep() const { return dimension * gadget.levels / TFX_KS_DEPTH; }
    __host__ __device__ size_t tiles_wide() const { return divide_up(keyswitch_columns(*this), TFX_KS_COLUMNS); }
};

// Moves one column of a row of the key, `key_row` = i * levels + slot, to its eight places.
__device__ void place_column(KeyTile *tiles, Shape shape, size_t key_row, size_t column, const uint64_t *words) {
    const auto word = [&](size_t i) { return i < shape.width ? keyswitch_key_word(shape, words[i]) : 0; };
    const uint64_t value = shape.key_bits == 64 ? word(column) : word(2 * column) >> 32 | word(2 * column + 1);
    const size_t k = key_row % shape.gadget.levels * shape.dimension + key_row / shape.gadget.levels;
    KeyTile &tile = tiles[column / TFX_KS_COLUMNS * shape.tiles_deep() + k / TFX_KS_DEPTH];
    for (int byte = 0; byte < 8; byte++) {
        uint4 &piece = tile.pieces[column % TFX_KS_COLUMNS / 8][byte][column % 8 * 4 + k % 16 / 4];
        reinterpret_cast<uint8_t *>(&piece)[k % TFX_KS_DEPTH / 16 * 4 + k % 4] = uint8_t(value >> 8 * byte);
    }
}

// A warp decomposes 32 words of 16 rows; each thread makes one piece for every slot. Rows past the end give zeros.
__device__ void decompose_piece(DigitTile *tiles, Shape shape, const uint64_t *in, size_t rows, size_t index) {
    const size_t lane = index % 32, i = index % shape.dimension - lane, row = index / shape.dimension * 16;
    int64_t states[4][4];
#pragma unroll
    for (int part = 0; part < 4; part++) {
        const size_t own = row + lane / 4 + size_t(part % 2 * 8);
        const uint64_t *words = in + own * (shape.dimension + 1) + i + size_t(part / 2 * 16) + lane % 4 * 4;
#pragma unroll
        for (int j = 0; j < 4; j++)
            states[part][j] = own < rows ? gadget_round(shape.gadget, words[j]) : 0;
    }
    for (size_t k = i; k < shape.gadget.levels * shape.dimension; k += shape.dimension) {
        unsigned packed[4] = {};
#pragma unroll
        for (int part = 0; part < 4; part++)
#pragma unroll
            for (int j = 0; j < 4; j++)
                packed[part] |= unsigned(uint8_t(gadget_next_digit(shape.gadget, &states[part][j]))) << 8 * j;
        DigitTile &tile = tiles[row / TFX_KS_ROWS * shape.tiles_deep() + k / TFX_KS_DEPTH];
        tile.pieces[row % TFX_KS_ROWS / 16][k / 32 % 2][lane] = {packed[0], packed[1], packed[2], packed[3]};
    }
}

// Starts to copy the first PIECES of a tile.
template <unsigned PIECES, class Tile>
__device__ void fetch_tile(Tile &to, const Tile &from) {
#pragma unroll
    for (unsigned first = 0; first < PIECES; first += BLOCK)
        if (PIECES % BLOCK == 0 || first + threadIdx.x < PIECES)
            __pipeline_memcpy_async(&to.pieces[0][0][0] + first + threadIdx.x,
                                    &from.pieces[0][0][0] + first + threadIdx.x, sizeof(uint4));
}

// A warp has GROUPS of 16 rows. Its sums are [group][byte][rows g and g + 8, columns 2q and 2q + 1].
template <unsigned GROUPS>
__device__ void multiply_stage(int (&sums)[GROUPS][8][4], const Stage &stage, unsigned warp, unsigned lane) {
    uint4 digits[GROUPS][2];
#pragma unroll
    for (unsigned m = 0; m < GROUPS; m++)
#pragma unroll
        for (int half = 0; half < 2; half++)
            digits[m][half] = stage.digits.pieces[warp / 4 * GROUPS + m][half][lane];
#pragma unroll
    for (int byte = 0; byte < 8; byte++) {
        const uint4 key = stage.key.pieces[warp % 4][byte][lane];
#pragma unroll
        for (unsigned m = 0; m < GROUPS; m++)
            ptx::multiply_bytes(sums[m][byte], digits[m][0], key.x, key.y);
#pragma unroll
        for (unsigned m = 0; m < GROUPS; m++)
            ptx::multiply_bytes(sums[m][byte], digits[m][1], key.z, key.w);
    }
}

// Subtracts a column's two halves from its word, or each from the top of a word of its own.
__device__ void subtract_column(uint64_t *row, Shape shape, size_t column, uint64_t low, uint64_t high) {
    const auto subtract = [&](size_t word, uint64_t value) {
        if (word < shape.width)
            atomicAdd(reinterpret_cast<unsigned long long *>(row + word), 0 - value);
    };
    if (shape.key_bits == 64) {
        subtract(column, low + (high << 32));
    } else {
        subtract(2 * column, low << 32);
        subtract(2 * column + 1, high << 32);
    }
}

// The grid is columns by rows by runs of `run` tiles. Runs meet in integer atomics, whose order changes no bit.
template <unsigned GROUPS>
__global__ void __launch_bounds__(BLOCK, 1)
    multiply_kernel(uint64_t *out, const DigitTile *digits, const KeyTile *key, Shape shape, size_t rows, size_t run) {
    extern __shared__ Stage stages[];
    const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const int count = int(smaller(run, shape.tiles_deep() - blockIdx.z * run));
    digits += blockIdx.y * shape.tiles_deep() + blockIdx.z * run;
    key += blockIdx.x * shape.tiles_deep() + blockIdx.z * run;
    const auto fetch = [&](int tile) {
        if (tile < count) {
            fetch_tile<2 * GROUPS * 2 * 32>(stages[tile % STAGES].digits, digits[tile]);
            fetch_tile<sizeof(KeyTile) / sizeof(uint4)>(stages[tile % STAGES].key, key[tile]);
        }
        __pipeline_commit();
    };

    int sums[GROUPS][8][4] = {};
    for (int tile = 0; tile < STAGES - TOGETHER; tile++)
        fetch(tile);
    for (int tile = 0; tile < count; tile += TOGETHER) {
        __pipeline_wait_prior(STAGES - 2 * TOGETHER);
        __syncthreads();
        if (tile + 1 < count) {
            multiply_stage(sums, stages[tile % STAGES], warp, lane);
            fetch(tile + STAGES - TOGETHER);
            fetch(tile + STAGES - TOGETHER + 1);
            multiply_stage(sums, stages[tile % STAGES + 1], warp, lane);
        } else {
            multiply_stage(sums, stages[tile % STAGES], warp, lane);
        }
    }

#pragma unroll
    for (unsigned m = 0; m < GROUPS; m++)
#pragma unroll
        for (unsigned part = 0; part < 4; part++) {
            const size_t row = blockIdx.y * TFX_KS_ROWS + (warp / 4 * GROUPS + m) * 16 + part / 2 * 8 + lane / 4;
            const size_t column = blockIdx.x * TFX_KS_COLUMNS + warp % 4 * 8 + lane % 4 * 2 + part % 2;
            uint64_t halves[2] = {};
#pragma unroll
            for (int byte = 0; byte < 8; byte++)
                halves[byte / 4] += uint64_t(int64_t(sums[m][byte][part])) << byte % 4 * 8;
            if (row < rows)
                subtract_column(out + row * shape.width, shape, column, halves[0], halves[1]);
        }
}

// The kernels for batches of up to 32, 64 and any number of rows.
constexpr decltype(&multiply_kernel<4>) MULTIPLY_KERNELS[] = {multiply_kernel<1>, multiply_kernel<2>,
                                                              multiply_kernel<4>};

// Word `index` of the rows before any digit is subtracted.
__device__ uint64_t starting_word(Shape shape, const uint64_t *in, size_t index) {
    const bool body = index % shape.width == shape.body;
    return body ? in[index / shape.width * (shape.dimension + 1) + shape.dimension] : 0;
}

tfhex_status tensor_keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows) {
    const Gpu &gpu = gpu_of(queue);
    const Shape shape(queue, role);
    auto *digits = static_cast<DigitTile *>(queue_of(queue).scratch.data);
    const size_t row_tiles = divide_up(rows, TFX_KS_ROWS);
    const size_t run = tfx_select_keyswitch_depth(shape, gpu.traits, rows) / TFX_KS_DEPTH;
    const size_t kernel = rows <= 32 ? 0 : rows <= 64 ? 1 : 2, pieces = (row_tiles * 2 << kernel) * shape.dimension;
    TRY(for_each(queue, pieces + rows * shape.width, [=] __device__(size_t index) {
        if (index < pieces)
            decompose_piece(digits, shape, in, rows, index);
        else
            out[index - pieces] = starting_word(shape, in, index - pieces);
    }));
    const dim3 grid(unsigned(shape.tiles_wide()), unsigned(row_tiles), unsigned(divide_up(shape.tiles_deep(), run)));
    return launch(MULTIPLY_KERNELS[kernel], {grid}, BLOCK, STAGES * sizeof(Stage), queue, out, digits,
                  static_cast<const KeyTile *>(gpu.keyswitch_keys[role].data), shape, rows, run);
}

// For digits too wide for int8: a thread a word, with the key as it came.
tfhex_status wide_keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows) {
    const Shape shape(queue, role);
    const auto *key = static_cast<const uint64_t *>(gpu_of(queue).keyswitch_keys[role].data);
    return for_each(queue, rows * shape.width, [=] __device__(size_t index) {
        const uint64_t *mask = in + index / shape.width * (shape.dimension + 1), *column = key + index % shape.width;
        uint64_t word = starting_word(shape, in, index);
        for (size_t i = 0; i < shape.dimension; i++) {
            int64_t state = gadget_round(shape.gadget, mask[i]);
            for (unsigned slot = 0; slot < shape.gadget.levels; slot++, column += shape.width)
                word -= uint64_t(gadget_next_digit(shape.gadget, &state)) * keyswitch_key_word(shape, *column);
        }
        out[index] = word;
    });
}

tfhex_status place_key_rows(tfx_queue *queue, tfx_role role, KeyChunk<uint64_t> chunk) {
    const Shape shape(queue, role);
    auto *tiles = static_cast<KeyTile *>(gpu_of(queue).keyswitch_keys[role].data);
    const size_t padded = shape.tiles_wide() * TFX_KS_COLUMNS;
    return for_each(queue, chunk.count * padded, [=] __device__(size_t index) {
        const size_t row = index / padded;
        place_column(tiles, shape, chunk.first + row, index % padded, chunk.words + row * shape.width);
    });
}

} // namespace

tfhex_status prepare_keyswitch(tfx_queue *queue, const tfhex_evalkey *key, tfx_role role) {
    Gpu &gpu = gpu_of(queue);
    const uint64_t *words = tfx_evalkey_keyswitch(&gpu.keyswitches[role], key, role);
    if (!words)
        return TFHEX_OK;
    const Shape shape(queue, role);
    tfx_buffer &prepared = gpu.keyswitch_keys[role];
    if (!is_tensor_keyswitch(shape.gadget)) {
        TRY(tfx_buffer_reserve(&gpu, &prepared, keyswitch_digits(shape) * shape.width, sizeof *words));
        return copy(queue, prepared.data, words, prepared.bytes);
    }
    for (const auto kernel : MULTIPLY_KERNELS)
        TRY(allow_shared_bytes(kernel, STAGES * sizeof(Stage)));
    TRY(tfx_buffer_reserve(&gpu, &prepared, shape.tiles_wide() * shape.tiles_deep(), sizeof(KeyTile)));
    return upload_keyswitch_key(queue, role, words, place_key_rows);
}

size_t keyswitch_bytes(tfx_keyswitch shape, size_t rows, size_t room) {
    return is_tensor_keyswitch(shape.gadget) ? tfx_select_keyswitch_rows(shape, rows, room) * keyswitch_digits(shape)
                                             : 0;
}

tfhex_status keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows) {
    const Shape shape(queue, role);
    if (!is_tensor_keyswitch(shape.gadget))
        return wide_keyswitch(queue, role, out, in, rows);
    const size_t chunk = tfx_select_keyswitch_rows(shape, rows, tfx_queue_room(queue));
    TRY(tfx_buffer_reserve(queue->device, &queue_of(queue).scratch, chunk, keyswitch_digits(shape)));
    for (size_t first = 0; first < rows; first += chunk)
        TRY(tensor_keyswitch(queue, role, out + first * shape.width, in + first * (shape.dimension + 1),
                             smaller(chunk, rows - first)));
    return TFHEX_OK;
}

} // namespace tfx
