/*
 * Signed gadget decomposition. For a base B and l levels, it writes a word as
 *
 *     word = sum over slots t of digit_t * 2^64 / B^(l - t)  +  error,   |digit_t| <= B/2,   |error| <= 2^63 / B^l.
 *
 * A product of a word with an encrypted value is then a sum of small digits times encryptions of that value times each
 * weight, so the noise grows with B and not with 2^64. Ties are broken so that digits have mean 0, which the noise
 * model relies on. The order of the digits and the ties are those of TFHE-rs, so that results agree bit for bit.
 */
#ifndef TFX_MATH_GADGET_H
#define TFX_MATH_GADGET_H

#include "math/torus.h"

/* Base B = 2^base_log. base_log is at most 62, and base_log * levels at most 64. */
typedef struct tfx_gadget {
    unsigned base_log, levels;
} tfx_gadget;

/* The weight of a slot, which is a gadget level counted from the smallest weight, as keys store them. */
TFX_INLINE uint64_t gadget_weight(tfx_gadget gadget, unsigned slot) {
    return UINT64_C(1) << (64 - gadget.base_log * (gadget.levels - slot));
}

/* The top base_log * levels bits of a word, rounded and signed: the state that gadget_next_digit consumes. */
TFX_INLINE int64_t gadget_round(tfx_gadget gadget, uint64_t word) {
    const unsigned bits = gadget.base_log * gadget.levels;
    if (bits == 64)
        return (int64_t)word;
    const uint64_t modulus = UINT64_C(1) << bits, up = (word >> (63 - bits)) & 1;
    const uint64_t rounded = ((word >> (64 - bits)) + up) & (modulus - 1);
    return (int64_t)(rounded - ((uint64_t)(rounded + up > modulus / 2) << bits));
}

/* Returns a word that gadget_round takes to the same number, except that an exact tie goes to the even neighbour. */
TFX_INLINE uint64_t gadget_tie_to_even(tfx_gadget gadget, uint64_t word) {
    const uint64_t weight = gadget_weight(gadget, 0);
    return word - (weight > 1 && (word & (2 * weight - 1)) == weight / 2);
}

/* The next slot's digit, from -B/2 to B/2. A tie takes the sign that spares the following digit a carry. */
TFX_INLINE int64_t gadget_next_digit(tfx_gadget gadget, int64_t *state) {
    const int64_t base = INT64_C(1) << gadget.base_log, digit = *state & (base - 1);
    const int64_t rest = *state >> gadget.base_log;
    const int64_t carry = digit + ((rest >> (gadget.base_log - 1)) & 1) > base / 2;
    *state = rest + carry;
    return digit - carry * base;
}

#endif
