/*
 * Arithmetic on radix integers, written as graphs. Nothing here knows of batches or devices.
 *
 * A number is x = the sum of x_i B^i, with a graph value for each digit x_i and the base B = 2^digit_bits. A lookup
 * tells apart `space` values, which is usually B^2, so it can take a pair of digits or a sum of a few. Noise is counted
 * as a weight, in units of the deviation of a lookup's result, and a value is *clean* if its weight is at most 1.
 *
 * Unless a function says otherwise, each digit that it takes or gives lies from 0 to B - 1 and weighs at most half the
 * budget, so that any two can be added and looked up. Should an algorithm pass a bound, the graph refuses that lookup
 * and no wrong result is computed. Public digits need no cases of their own, because the graph folds constants.
 */
#ifndef TFX_INTEGER_NUMBER_H
#define TFX_INTEGER_NUMBER_H

#include "program/graph.h"

/* The graph that is being written, and the digits and strategy to write it with. Its parameter is called `on`. */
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

/* A number of `count` zero digits, which lasts as long as the graph. */
static inline tfx_number number_new(const tfx_radix *on, size_t count) {
    tfx_value *digits = tfx_graph_array(on->graph, count);
    return (tfx_number){digits, digits ? count : 0};
}

/* Digits past the last are zero. */
static inline tfx_value digit_of(tfx_number x, size_t i) { return i < x.count ? x.digits[i] : TFX_ZERO; }

/* The most significant digit. */
static inline tfx_value top_digit(tfx_number x) { return digit_of(x, x.count - 1); }

/* ---- limits.c: each says whether work of that size may be planned, and otherwise fails the graph ---- */

/* A product with that many pairs of digits. */
bool tfx_may_multiply(const tfx_radix *on, size_t pairs);

/* A long division whose subtractions have that many digits in all. */
bool tfx_may_divide(const tfx_radix *on, size_t digits);

/* A product with a reciprocal, of a dividend with that many digits. */
bool tfx_may_divide_by_public(const tfx_radix *on, size_t digits);

/* A product of two numbers with that many digits each, and its division. */
bool tfx_may_multiply_divide(const tfx_radix *on, size_t digits, bool by_constant);

/* ---- digits.c ---- */

/* Whether every digit of x is a constant. */
bool tfx_is_constant(const tfx_radix *on, tfx_number x);

/* A public number of `count` digits, in two's complement. */
tfx_number tfx_public(const tfx_radix *on, int64_t value, size_t count);

/* x with a weight of at most 1. It takes a lookup unless x is clean already. */
tfx_value tfx_clean(const tfx_radix *on, tfx_value x);

/* 2 digit + bit, for a clean bit. It spends a lookup only if the sum would be too noisy without. */
tfx_value tfx_append_bit(const tfx_radix *on, tfx_value digit, tfx_value bit);

/*
 * Two values packed into one for a lookup: (high - its min) * span + (low - its min), where `span` is the number of
 * values that the low one can take. `min` is of the first and the second, whichever is high.
 */
typedef struct tfx_pair {
    tfx_value packed;
    int64_t span, min[2];
    bool second_is_high;
} tfx_pair;

/* Packs two values. It spends lookups on them only if their sum would otherwise be too noisy. */
tfx_pair tfx_pack(const tfx_radix *on, tfx_value first, tfx_value second);

/* The first or the second value of a pair, given what the packed value is in the clear. */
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

/* `if_true` or `if_false`, with as many digits as the latter has. `condition` is 0 or 1. */
tfx_number tfx_choose(const tfx_radix *on, tfx_value condition, tfx_number if_true, tfx_number if_false);

/* ---- bits.c and shifts.c ---- */

/* Bit `place` of x, counted from the least significant. */
tfx_value tfx_bit(const tfx_radix *on, tfx_number x, size_t place);

/* The top bit of x. */
tfx_value tfx_sign(const tfx_radix *on, tfx_number x);

/* Cuts x to `count` digits, or extends it by zeros or by its sign. */
tfx_number tfx_resize(const tfx_radix *on, tfx_number x, size_t count, bool is_signed);

/* The fewest low digits of x, but at least one, from which tfx_resize is known to give x again. */
tfx_number tfx_trim(const tfx_radix *on, tfx_number x, bool is_signed);

/* x in the base of `to`, cut or extended to `count` of those digits as tfx_resize does. */
tfx_number tfx_convert(const tfx_radix *to, const tfx_radix *from, tfx_number x, size_t count, bool is_signed);

/* The complement of every bit. It takes no lookup. */
tfx_number tfx_invert(const tfx_radix *on, tfx_number x);

/* The bits of x in the opposite order. */
tfx_number tfx_reverse(const tfx_radix *on, tfx_number x);

/* What enters a number whose bits are moved: zeros, copies of the sign, or the bits that leave at the other end. */
typedef enum tfx_fill { TFX_ZEROS, TFX_SIGN, TFX_WRAP } tfx_fill;

/* Bit i of the result is bit i + offset of x. Zeros lie below x and `fill` above it, unless it wraps both ways. */
tfx_number tfx_slide(const tfx_radix *on, tfx_number x, int64_t offset, tfx_fill fill);

/* tfx_slide by an encrypted offset: `direction`, which is 1 or -1, times `amount` modulo the width of x. */
tfx_number tfx_shift(const tfx_radix *on, tfx_number x, tfx_number amount, int64_t direction, tfx_fill fill);

/* tfx_shift by all of `amount`, so that from the width of x on only the fill is left. It does not take TFX_WRAP. */
tfx_number tfx_shift_unbounded(const tfx_radix *on, tfx_number x, tfx_number amount, int64_t direction, tfx_fill fill);

/* ---- counts.c: a count of bits has as many digits as x ---- */

/* `start` plus each digit of `parts`, which are all units and may be negative. It has the digits of `start`. */
tfx_number tfx_tally(const tfx_radix *on, tfx_number start, tfx_number parts);

/* Parts for tfx_tally that add up to the number of zero bits at the top or the bottom of x, or to 0 if `ended` is 1. */
tfx_number tfx_zero_runs(const tfx_radix *on, tfx_value ended, tfx_number x, bool from_top);

/* The number of set bits, and that of the zero bits at the top or the bottom. */
tfx_number tfx_count_ones(const tfx_radix *on, tfx_number x);
tfx_number tfx_count_run(const tfx_radix *on, tfx_number x, bool from_top);

/* The place of the highest set bit, or -1 if x is zero or negative. */
tfx_number tfx_ilog2(const tfx_radix *on, tfx_number x, bool is_signed);

/* ---- columns.c and carries.c ---- */

/* The low `width` digits of a sum. Here alone, the digits of a term may have any range and weight that fit a lookup. */
tfx_number tfx_add_all(const tfx_radix *on, const tfx_number *terms, size_t count, size_t width);

/*
 * Turns column sums into digits in place, in logarithmic depth. Each is at most 2B - 2, and the first may be one more.
 */
void tfx_carry_tree(const tfx_radix *on, tfx_number columns);

/* ---- arithmetic.c: a result has as many digits as the first operand ---- */

/* a + b and a - b, modulo B^(the digits of a). */
tfx_number tfx_add(const tfx_radix *on, tfx_number a, tfx_number b);
tfx_number tfx_subtract(const tfx_radix *on, tfx_number a, tfx_number b);

/* -x, and the same only if `condition` is 1 rather than 0. */
tfx_number tfx_negate(const tfx_radix *on, tfx_number x);
tfx_number tfx_negate_if(const tfx_radix *on, tfx_value condition, tfx_number x);

/* 1 if a != b, or if a < b, and 0 otherwise. */
tfx_value tfx_differ(const tfx_radix *on, tfx_number a, tfx_number b);
tfx_value tfx_less(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed);

/* ---- products.c: the factors have equally many digits ---- */

/* a * b, modulo B^(the digits of a). */
tfx_number tfx_multiply(const tfx_radix *on, tfx_number a, tfx_number b);

/* `count` terms for tfx_add_all whose sum is that product, in an array for free(). */
tfx_number *tfx_partial_products(const tfx_radix *on, tfx_number a, tfx_number b, size_t *count);

/*
 * 1 if the top digits of a and b alone show that their product overflows. If they do not, its magnitude is below
 * B^(n + 1), where each has n digits, or for signed numbers at most that.
 */
tfx_value tfx_product_is_long(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed);

/* ---- division.c and reciprocal.c ---- */

typedef struct tfx_division {
    tfx_number quotient, remainder;
} tfx_division;

/* Divides towards zero. Dividing by zero sets every bit of the quotient, and leaves a as the remainder. */
tfx_division tfx_divide(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed);

/* tfx_divide through a reciprocal. It returns false instead if b is no constant, or long division costs less. */
bool tfx_divide_by_public(tfx_division *division, const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed);

#endif
