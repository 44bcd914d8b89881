/*
 * Words, and polynomials of them modulo X^N + 1. Host and device code share these definitions.
 *
 * A word w stands for the point w / 2^64 of the torus R/Z, so unsigned arithmetic is the torus's own. N is a power of
 * two, and X^N = -1: multiplying by a power of X rotates the coefficients, and negates those that wrap around.
 */
#ifndef TFX_MATH_TORUS_H
#define TFX_MATH_TORUS_H

#include "base/integers.h"

#include <string.h>

#ifdef __FAST_MATH__
#error "tfhex rounds by adding constants, which -ffast-math optimises away"
#endif

enum { TFX_MAX_SIZE_LOG = 17 }; /* the largest polynomial has 2^17 coefficients */

/* The word that encodes 1 in a message space. The top bit is left as padding. */
TFX_INLINE uint64_t torus_delta(uint64_t space) { return (UINT64_C(1) << 63) / space; }

/* The nearest multiple of a power of two; halves round up. */
TFX_INLINE uint64_t torus_round(uint64_t x, uint64_t unit) { return (x + unit / 2) & (0 - unit); }

/* The integer nearest to x, for |x| < 2^51, without a branch: adding 1.5 * 2^52 leaves it in the low mantissa bits. */
TFX_INLINE uint64_t torus_from_integer(double x) {
    const double shifted = x + 0x1.8p52;
    uint64_t bits = 0;
    memcpy(&bits, &shifted, sizeof bits);
    return bits - UINT64_C(0x4338000000000000);
}

/* The fractional part of x as a word, for |x| < 2^51. Scaling by 2^63 keeps a half within int64_t. */
TFX_INLINE uint64_t torus_from_real(double x) {
    const double fraction = x - ((x + 0x1.8p52) - 0x1.8p52);
    return (uint64_t)(int64_t)(fraction * 0x1p63) << 1;
}

/* Coefficient j of X^power * poly. Only power modulo 2 * size matters, so it may be a wrapped negative. */
TFX_INLINE uint64_t rotated_coefficient(const uint64_t *poly, size_t size, size_t power, size_t j) {
    const size_t from = j - power;
    const uint64_t word = poly[from & (size - 1)];
    return from & size ? 0 - word : word;
}

/*
 * Word i of the LWE row that holds one coefficient of a GLWE row with `dimension` = kN mask words. Coefficient c of A *
 * S is the sum of (X^j A)[c] * S[j], so those are the mask's words, and word kN is the body's coefficient c.
 */
TFX_INLINE uint64_t sample_extract_word(const uint64_t *glwe, size_t size, size_t dimension, size_t coefficient,
                                        size_t i) {
    return rotated_coefficient(glwe + (i & ~(size - 1)), size, i == dimension ? 0 : i & (size - 1), coefficient);
}

#endif
