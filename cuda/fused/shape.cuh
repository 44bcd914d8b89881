// The shapes that have fused kernels, and where a step's key lies for each.
//
// A polynomial is N/2 complex values, as in math/fft.h, and z is exp(i pi / N).
#ifndef TFX_CUDA_FUSED_SHAPE_CUH
#define TFX_CUDA_FUSED_SHAPE_CUH

#include "../complex.cuh"

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tfx::fused {

// The accumulator keeps the top FRACTION bits of each word.
template <int LOG_SIZE, int POLYS_, int LEVELS_, int FRACTION_>
struct Shape {
    static constexpr int SIZE = 1 << LOG_SIZE, POINTS = SIZE / 2, BITS = LOG_SIZE - 1;
    static constexpr int POLYS = POLYS_, LEVELS = LEVELS_, TERMS = POLYS * LEVELS, KEY_POLYS = TERMS * POLYS;
    static constexpr int FRACTION = FRACTION_;
    using Word = std::conditional_t<(FRACTION > 32), uint64_t, uint32_t>;
};

using Shape512 = Shape<9, 5, 1, 32>;
using Shape2048 = Shape<11, 2, 1, 32>;
using Shape8192 = Shape<13, 2, 2, 38>;

TFX_EVERYWHERE constexpr unsigned field(unsigned x, int low, int bits) { return x >> low & ((1U << bits) - 1); }

// The lowest `bits` bits, up to 16, in reverse. With no loop, it folds into a constant wherever an index needs one.
TFX_EVERYWHERE constexpr unsigned reversed(unsigned x, int bits) {
    x = (x & 0x5555) << 1 | (x >> 1 & 0x5555);
    x = (x & 0x3333) << 2 | (x >> 2 & 0x3333);
    x = (x & 0x0F0F) << 4 | (x >> 4 & 0x0F0F);
    return ((x & 0xFF) << 8 | x >> 8) >> (16 - bits);
}

// Shared memory serves eight complex values at once, if their places differ modulo 8. Each bit of an index has one of
// three colours, and moves a value by an odd multiple of 2^colour. So eight lanes that span one bit of each colour
// never conflict.
TFX_EVERYWHERE constexpr int colour(int bit) { return (bit + 2) % 3; }

// Places that are sums of a stride for each bit, so that a constant part of an index costs no instruction.
struct Strides {
    int of_bit[16] = {}, extent = 1;

    // Makes this bit the most significant so far.
    TFX_EVERYWHERE constexpr void append(int bit, bool coloured = true) {
        int stride = extent;
        while (coloured && stride % (2 << colour(bit)) != 1 << colour(bit))
            stride++;
        of_bit[bit] = stride;
        extent += stride;
    }

    TFX_EVERYWHERE constexpr unsigned place(unsigned index) const {
        unsigned sum = 0;
#pragma unroll
        for (int bit = 0; bit < 16; bit++)
            sum += field(index, bit, 1) * unsigned(of_bit[bit]);
        return sum;
    }
};

// A step's key is the spectra of one GGSW, scaled so that products come out in the accumulator's units. Each eighth of
// the positions is contiguous, so that a block of a cluster fetches its share in one copy. `at` takes the place of a
// thread's first position, and a position and polynomial that are constants.
template <class Shape, bool BUNDLED>
struct KeyLayout;

// A classic key, which both kinds of kernel read.
template <class Shape>
struct KeyLayout<Shape, false> {
    TFX_EVERYWHERE static constexpr Strides strides() {
        Strides strides;
        for (int bit = 4; bit < 7; bit++)
            strides.append(bit);
        strides.extent *= Shape::KEY_POLYS;
        for (int bit = 0; bit < Shape::BITS; bit++)
            if (bit < 4 || bit >= 7)
                strides.append(bit, bit < 4);
        return strides;
    }

    static constexpr unsigned VALUES = strides().extent;

    TFX_EVERYWHERE static constexpr unsigned place(unsigned position) {
        constexpr Strides STRIDES = strides();
        return STRIDES.place(position);
    }

    TFX_EVERYWHERE static constexpr unsigned at(unsigned first, unsigned position, unsigned poly) {
        return first + place(position) + 8 * poly;
    }
};

// A bundle. Memory bandwidth limits its kernels, so it has no padding, and a position's polynomials fill whole sectors.
// Its bits take their colours by exclusive or.
template <class Shape>
struct KeyLayout<Shape, true> {
    static constexpr unsigned VALUES = Shape::POINTS * Shape::KEY_POLYS;

    TFX_EVERYWHERE static constexpr unsigned place(unsigned position) {
        unsigned place = position * Shape::KEY_POLYS;
#pragma unroll
        for (int bit = Shape::KEY_POLYS == 4 ? 1 : 0; bit < 7; bit++)
            place ^= field(position, bit, 1) << colour(bit);
        return place;
    }

    TFX_EVERYWHERE static constexpr unsigned at(unsigned first, unsigned position, unsigned poly) {
        const unsigned offset = place(position) ^ poly;
        return (first ^ offset % 8) + offset / 8 * 8;
    }
};

// Position p of a spectrum of math/fft.h, as a key holds it.
template <class Shape>
TFX_EVERYWHERE double2 key_value(const double *spectrum, size_t p) {
    constexpr auto SCALE = double(uint64_t(1) << Shape::FRACTION);
    return {spectrum[p] * SCALE, spectrum[Shape::POINTS + p] * SCALE};
}

} // namespace tfx::fused

#endif
