/*
 * The modulus switch: rounding an LWE row (a, b) to multiples of `unit` = 2^64 / 2N.
 *
 * A blind rotation multiplies its table by X^-(b - <a, s>) / unit, and X has order 2N, so that exponent must be a whole
 * number. Rounding moves each mask word by up to unit / 2, and the phase by that times its key bit. This is the largest
 * part of a lookup's noise, so there are two ways to lessen it: the centred switch and the grouped one.
 */
#ifndef TFX_MATH_MODULUS_SWITCH_H
#define TFX_MATH_MODULUS_SWITCH_H

#include "math/torus.h"

/* The most key bits that one step of a blind rotation takes. */
enum { TFX_MAX_GROUPING = 5 };

typedef enum tfx_rounding {
    TFX_ROUNDING_UNSET,    /* only while a parameter set is being read */
    TFX_ROUNDING_STANDARD, /* each word is rounded on its own */
    TFX_ROUNDING_CENTRED,  /* the body also makes up for the expected error of the mask, which halves its variance */
    TFX_ROUNDING_GROUPED,  /* the mask stays whole, so that group_word rounds once a group rather than once a word */
} tfx_rounding;

/*
 * Half of the sum of the mask's rounding errors, as TFHE-rs computes it: each error is halved, and the remainders are
 * summed apart. It starts zeroed.
 */
typedef struct tfx_drift {
    uint64_t halves;
    int64_t remainders;
} tfx_drift;

/* Returns one word of the switched mask, and adds its rounding error to `drift`. */
TFX_INLINE uint64_t switch_mask_word(uint64_t word, uint64_t unit, tfx_rounding rounding, tfx_drift *drift) {
    const uint64_t rounded = rounding == TFX_ROUNDING_GROUPED ? word : torus_round(word, unit);
    const int64_t error = (int64_t)(rounded - word);
    drift->halves += (uint64_t)(error / 2);
    drift->remainders += error % 2;
    return rounded;
}

/*
 * Returns the switched body. Key bits are 1 half of the time, so half of the mask's error is expected in the phase, and
 * a centred switch adds that to the body. It also moves down half a unit, because a table's entry covers an even number
 * of positions.
 */
TFX_INLINE uint64_t switch_body(uint64_t body, uint64_t unit, tfx_rounding rounding, tfx_drift drift) {
    const uint64_t correction = drift.halves + (uint64_t)(drift.remainders / 2) - unit / 2;
    return torus_round(rounding == TFX_ROUNDING_CENTRED ? body + correction : body, unit);
}

/* Whether a pattern selects word i of its group. The first word has the most significant bit. */
TFX_INLINE uint64_t pattern_bit(unsigned grouping, unsigned pattern, unsigned i) {
    return pattern >> (grouping - 1 - i) & 1;
}

/* What a group of mask words takes from the phase if its key bits spell `pattern`, as a multiple of `unit`. */
TFX_INLINE uint64_t group_word(const uint64_t *words, unsigned grouping, unsigned pattern, uint64_t unit) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < grouping; i++)
        sum += words[i] & (0 - pattern_bit(grouping, pattern, i));
    return torus_round(sum, unit);
}

#endif
