/*
 * Arithmetic on radix integers, written as graphs. Nothing here knows of batches or devices.
 *
 * A digit that is passed around lies from 0 to base - 1. It may be noisier than a lookup's result, up to half the
 * budget. Public digits need no cases of their own, because the graph folds constants.
 */
#ifndef TFX_INTEGER_NUMBER_H
#define TFX_INTEGER_NUMBER_H

#include "program/graph.h"

typedef struct tfx_radix {
    tfx_graph *graph;
    unsigned digit_bits;
    int64_t base, space;
    double budget; /* the greatest weight of a lookup's input */
    bool tree;     /* carries take few levels, rather than few bootstraps */
} tfx_radix;

/* The least significant digit comes first. After an error in the graph there are none. */
typedef struct tfx_number {
    tfx_value *digits;
    size_t count;
} tfx_number;

static inline tfx_number number_new(const tfx_radix *on, size_t count) {
    tfx_value *digits = tfx_graph_array(on->graph, count);
    return (tfx_number){digits, digits ? count : 0};
}

/* Digits past the last are zero. */
static inline tfx_value digit_of(tfx_number x, size_t i) { return i < x.count ? x.digits[i] : TFX_ZERO; }

static inline tfx_value top_digit(tfx_number x) { return digit_of(x, x.count - 1); }

/* ---- digits.c ---- */

/* The same value, no noisier than a lookup's result. */
tfx_value tfx_clean(const tfx_radix *on, tfx_value x);

/* 2 digit + bit, for a clean bit. It spends a lookup only if the sum would be too noisy without. */
tfx_value tfx_append_bit(const tfx_radix *on, tfx_value digit, tfx_value bit);

/* Two values in one: (high - its min) * span + low - its min. */
typedef struct tfx_pair {
    tfx_value packed;
    int64_t span, min[2];
    bool second_is_high;
} tfx_pair;

/* It spends lookups only if the sum would be too noisy without. */
tfx_pair tfx_pack(const tfx_radix *on, tfx_value first, tfx_value second);

static inline int64_t pair_part(tfx_pair pair, int64_t packed, bool second) {
    return pair.min[second] + (second == pair.second_is_high ? packed / pair.span : packed % pair.span);
}

/* PAIR_LOOKUP(on, x, a, y, b, x & y) is a function of two values in one lookup. */
#define PAIR_LOOKUP(on, x, first, y, second, ...)                                                                      \
    __extension__({                                                                                                    \
        const tfx_pair pair = tfx_pack(on, first, second);                                                             \
        GRAPH_LOOKUP((on)->graph, both, pair.packed, __extension__({                                                   \
                         const int64_t x = pair_part(pair, both, false), y = pair_part(pair, both, true);              \
                         __VA_ARGS__;                                                                                  \
                     }));                                                                                              \
    })

/* 1 if any of these values, none of which is negative, is not 0. */
tfx_value tfx_any(const tfx_radix *on, const tfx_value *values, size_t count);

/* As many digits as `if_false` has. `condition` is 0 or 1. */
tfx_number tfx_choose(const tfx_radix *on, tfx_value condition, tfx_number if_true, tfx_number if_false);

/* ---- bits.c ---- */

tfx_value tfx_bit(const tfx_radix *on, tfx_number x, size_t place);

tfx_value tfx_sign(const tfx_radix *on, tfx_number x);

/* Cuts x to `count` digits, or extends it by zeros or by its sign. */
tfx_number tfx_resize(const tfx_radix *on, tfx_number x, size_t count, bool is_signed);

/* The same, into another base. */
tfx_number tfx_convert(const tfx_radix *to, const tfx_radix *from, tfx_number x, size_t count, bool is_signed);

tfx_number tfx_invert(const tfx_radix *on, tfx_number x);

typedef enum tfx_fill { TFX_ZEROS, TFX_SIGN, TFX_WRAP } tfx_fill;

/* Bit i of the result is bit i + offset of x. Zeros lie below x and `fill` above it, unless it wraps both ways. */
tfx_number tfx_slide(const tfx_radix *on, tfx_number x, int64_t offset, tfx_fill fill);

/* The same with an offset of `direction`, which is 1 or -1, times `amount` modulo the width of x. */
tfx_number tfx_shift(const tfx_radix *on, tfx_number x, tfx_number amount, int64_t direction, tfx_fill fill);

/* ---- columns.c and carries.c ---- */

/* The low `width` digits of a sum. Here alone, the digits of a term may have any range and weight that fit a lookup. */
tfx_number tfx_add_all(const tfx_radix *on, const tfx_number *terms, size_t count, size_t width);

/* Propagates carries in logarithmic depth. Each column is at most 2 base - 2, and the first may be one more. */
void tfx_carry_tree(const tfx_radix *on, tfx_number columns);

/* ---- arithmetic.c: a result has as many digits as the first operand ---- */

tfx_number tfx_add(const tfx_radix *on, tfx_number a, tfx_number b);
tfx_number tfx_subtract(const tfx_radix *on, tfx_number a, tfx_number b);
tfx_number tfx_multiply(const tfx_radix *on, tfx_number a, tfx_number b);

tfx_value tfx_differ(const tfx_radix *on, tfx_number a, tfx_number b);
tfx_value tfx_less(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed);

/* ---- division.c ---- */

typedef struct tfx_division {
    tfx_number quotient, remainder;
} tfx_division;

tfx_division tfx_divide(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed);

#endif
