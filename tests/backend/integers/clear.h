/* Vectors of integers in the clear, and what integer.h says of them, worked out with libcrypto's numbers. */
#ifndef TESTS_INTEGERS_CLEAR_H
#define TESTS_INTEGERS_CLEAR_H

#include "support.h"

#define UNSIGNED(bits) ((tfhex_type){TFHEX_UNSIGNED, bits})
#define SIGNED(bits) ((tfhex_type){TFHEX_SIGNED, bits})
#define WIRES(bits) ((tfhex_type){TFHEX_WIRES, bits})

#define OPERATIONS (TFHEX_UNBOUNDED_SHIFT_RIGHT + 1)

static inline bool is_unary(tfhex_operation operation) {
    return operation >= TFHEX_NEGATE && operation <= TFHEX_REVERSE_BITS;
}

static inline bool is_comparison(tfhex_operation operation) {
    return operation >= TFHEX_EQUAL && operation <= TFHEX_GREATER_EQUAL;
}

static inline bool has_overflow(tfhex_operation operation) {
    return operation <= TFHEX_MULTIPLY || operation == TFHEX_NEGATE || operation == TFHEX_ABS;
}

static inline bool is_shift(tfhex_operation operation) {
    return (operation >= TFHEX_SHIFT_LEFT && operation <= TFHEX_ROTATE_RIGHT) ||
           operation >= TFHEX_UNBOUNDED_SHIFT_LEFT;
}

/* It lasts until the test ends. */
typedef struct clear {
    tfhex_type type;
    size_t count;
    uint64_t *words;
} clear;

static inline size_t value_words(clear x) { return (x.type.bits + 63) / 64; }

static inline size_t all_words(clear x) { return x.count * value_words(x); }

/* Value i, or the only one. */
static inline uint64_t *value_at(clear x, size_t i) { return x.words + (x.count == 1 ? 0 : i) * value_words(x); }

static inline clear slice(clear x, size_t first, size_t count) { return (clear){x.type, count, value_at(x, first)}; }

static inline clear clear_zeros(tfhex_type type, size_t count) {
    return (clear){type, count, scratch(all_words((clear){type, count, NULL}), sizeof(uint64_t))};
}

/* ---- reference.c ---- */

/* Each small number, wrapped into the type. */
clear clear_of(tfhex_type type, const int64_t *numbers, size_t count);

#define CLEAR(type, ...) clear_of(type, (int64_t[]){__VA_ARGS__}, COUNT(((int64_t[]){__VA_ARGS__})))

/* A unary operation is given `a` twice. */
clear clear_apply(tfhex_operation operation, clear a, clear b);
clear clear_overflow(tfhex_operation operation, clear a, clear b);
clear clear_multiply_divide(clear a, clear b, clear c);
clear clear_select(clear condition, clear if_true, clear if_false);
clear clear_cast(clear x, tfhex_type type);
clear clear_sum(clear x);

/* ---- samples.c ---- */

enum { EDGES = 12 };

/* Zero, the ends of both ranges and their neighbours, and patterns. */
clear clear_edges(tfhex_type type);

/* Of any length, and with long runs of equal bits, which carries must cross. */
clear clear_random(tfhex_type type, size_t count);

/* Every value of a narrow type. */
clear clear_every(tfhex_type type);

/* The values of `a`, and then those of `b`. */
clear clear_joined(clear a, clear b);

/* Random right operands, of which many are close to `a`, to its negative or to its complement. */
clear clear_partners(clear a);

/* Every pair of the values of `x`. */
void clear_pairs(clear *a, clear *b, clear x);

#endif
