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

// Shared memory serves eight complex values at once, if their places differ modulo 8. So each bit of an index has one
// of three colours, and moves a value by an odd multiple of 2^colour. Eight lanes that span a bit of each never
// conflict.
TFX_EVERYWHERE constexpr int colour(int bit) { return (bit + 2) % 3; }

// The places of indices in memory, built up from the least significant bit. A bit takes its colour by padding, or by
// exclusive or. Padding lets a constant part of an index cost no instruction, and exclusive or keeps lines aligned.
struct Places {
    bool padded;
    int extent = 1, strides[16] = {}, swizzles[16] = {};

    // A colour below 0 is none.
    TFX_EVERYWHERE constexpr void append(int bit, int colour) {
        int stride = extent;
        if (colour >= 0 && !padded && stride != 1 << colour)
            swizzles[bit] = 1 << colour;
        while (colour >= 0 && padded && stride % (2 << colour) != 1 << colour)
            stride++;
        strides[bit] = stride;
        extent += stride;
    }

    TFX_EVERYWHERE constexpr int of(unsigned index) const {
        int sum = 0, swizzle = 0;
#pragma unroll
        for (int bit = 0; bit < 16; bit++) {
            sum += int(field(index, bit, 1)) * strides[bit];
            swizzle ^= int(field(index, bit, 1)) * swizzles[bit];
        }
        return sum ^ swizzle;
    }

    // The value at two indices' bits together, from their own places.
    template <class Value>
    TFX_EVERYWHERE Value &at(Value *values, int first, int constant) const {
        return padded ? (values + first)[constant] : (values + (first ^ constant % 8))[constant / 8 * 8];
    }
};

// A step's key is the spectra of one GGSW, scaled so that products come out in the accumulator's units. Each eighth of
// the positions is contiguous, so that a block of a cluster fetches its share in one copy.
//
// A classic key suits teams as well as crews. A bundle's kernels are limited by memory bandwidth, so it has no padding,
// and a position's polynomials fill whole sectors.
template <class Shape, bool BUNDLED>
struct KeyLayout {
    TFX_EVERYWHERE static constexpr Places places() {
        Places places{!BUNDLED};
        for (int bit = 4; bit < 7 && !BUNDLED; bit++)
            places.append(bit, colour(bit));
        places.extent *= Shape::KEY_POLYS;
        for (int bit = 1; bit < 4 && !BUNDLED; bit++) // this order pads least
            places.append(bit, colour(bit));
        for (int bit = 0; bit < Shape::BITS; bit++)
            if (places.strides[bit] == 0)
                places.append(bit, bit < 7 ? colour(bit) : -1);
        return places;
    }

    static constexpr unsigned VALUES = places().extent;

    TFX_EVERYWHERE static constexpr int place(unsigned position) {
        constexpr Places PLACES = places();
        return PLACES.of(position);
    }

    // From the place of a thread's first position.
    template <class Value>
    TFX_EVERYWHERE static Value &at(Value *key, int first, unsigned position, int poly) {
        constexpr Places PLACES = places();
        return PLACES.at(key, first, BUNDLED ? PLACES.of(position) ^ poly : PLACES.of(position) + 8 * poly);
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
