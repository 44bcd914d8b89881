// Where values lie, so that lanes do not meet in a bank of shared memory.
#ifndef TFX_CUDA_FUSED_PLACES_CUH
#define TFX_CUDA_FUSED_PLACES_CUH

#include "shape.cuh"

namespace tfx::fused {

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
