// The shapes that have fused kernels.
//
// A polynomial is N/2 complex values, as in math/fft.h, and z is exp(i pi / N).
#ifndef TFX_CUDA_FUSED_SHAPE_CUH
#define TFX_CUDA_FUSED_SHAPE_CUH

#include "../complex.cuh"

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tfx::fused {

// select.c lists these too, with the widest digits that each can take.
template <int LOG_SIZE, int POLYS_, int LEVELS_, int MAX_GROUPING_>
struct Shape {
    static constexpr int SIZE = 1 << LOG_SIZE, POINTS = SIZE / 2, BITS = LOG_SIZE - 1;
    static constexpr int POLYS = POLYS_, LEVELS = LEVELS_, TERMS = POLYS * LEVELS, KEY_POLYS = TERMS * POLYS;
    static constexpr int MAX_GROUPING = MAX_GROUPING_;
    static constexpr int FRACTION = LEVELS == 1 ? 32 : 38; // the accumulator keeps this many top bits of each word
    using Word = std::conditional_t<(FRACTION > 32), uint64_t, uint32_t>;
};

using Shape512 = Shape<9, 5, 1, 1>;
using Shape2048 = Shape<11, 2, 1, 5>;
using Shape2048x2 = Shape<11, 2, 2, 4>;
using Shape4096 = Shape<12, 2, 1, 4>;
using Shape8192 = Shape<13, 2, 2, 4>;

TFX_EVERYWHERE constexpr unsigned field(unsigned x, int low, int bits) { return x >> low & ((1U << bits) - 1); }

// The lowest `bits` bits, up to 16, in reverse. With no loop, it folds into a constant wherever an index needs one.
TFX_EVERYWHERE constexpr unsigned reversed(unsigned x, int bits) {
    x = (x & 0x5555) << 1 | (x >> 1 & 0x5555);
    x = (x & 0x3333) << 2 | (x >> 2 & 0x3333);
    x = (x & 0x0F0F) << 4 | (x >> 4 & 0x0F0F);
    return ((x & 0xFF) << 8 | x >> 8) >> (16 - bits);
}

} // namespace tfx::fused

#endif
