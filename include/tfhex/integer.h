/*
 * Vectors of encrypted integers. docs/integers.md has their layout, their costs and an example.
 *
 * A vector is a ciphertext or batch that has a type. In the clear, each of its values takes (bits + 63) / 64 words, the
 * least significant first. A signed value is sign-extended to fill them, so an array of int64_t will do up to 64 bits.
 */
#ifndef TFHEX_INTEGER_H
#define TFHEX_INTEGER_H

#include "client.h"
#include "server.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The client ---- */

/**
 * Encrypts a vector, with a TFHEX_LWE row for each digit.
 *
 * - `ciphertext`: receives the new ciphertext, for tfhex_ciphertext_free.
 * - `secret`: the key to encrypt under.
 * - `type`: its width is a multiple of the set's digit. This header's operations take up to TFHEX_INTEGER_MAX_BITS. A
 *   wider integer can only go through linear maps and packing, and wider wires also through circuits.
 * - `words`, `count`: the values, and the number of words in all of them.
 *
 * Returns TFHEX_ERROR_RANGE if a value lies outside `type`.
 */
TFHEX_API tfhex_status tfhex_integer_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, tfhex_type type,
                                             const uint64_t *words, size_t count);

/** tfhex_integer_encrypt with the public key `key`, which gives TFHEX_COMPACT rows as tfhex_public_encrypt does. */
TFHEX_API tfhex_status tfhex_integer_public_encrypt(tfhex_ciphertext **ciphertext, const tfhex_publickey *key,
                                                    tfhex_type type, const uint64_t *words, size_t count);

/**
 * Decrypts a vector. Its rows may hold carries.
 *
 * - `words`, `count`: room for the values, and the number of words in all of them.
 * - `secret`: the key that they are under.
 * - `ciphertext`: has a type.
 *
 * Returns the failures of tfhex_lwe_decrypt, where a row cannot be decrypted for certain.
 */
TFHEX_API tfhex_status tfhex_integer_decrypt(uint64_t *words, size_t count, const tfhex_secret *secret,
                                             const tfhex_ciphertext *ciphertext);

/*
 * ---- The server ----
 *
 * These calls work value by value, and an operand with one value serves all. Operands are TFHEX_LWE batches of one
 * type, unless a call says otherwise. Wires count as unsigned, and the greatest width is TFHEX_INTEGER_MAX_BITS. An
 * output may be an operand, and gets its type. Results have no carries, and are no noisier than the result of a lookup,
 * so any chain of calls works.
 *
 * `stream`, `out` and the common failures are as in server.h. Besides those, a call returns TFHEX_ERROR_RANGE or
 * TFHEX_ERROR_NOISE if an operand's rows hold more carries or noise than a lookup can take, or if the set has under 2
 * bits or a weight budget under 2. It returns TFHEX_ERROR_LIMIT for a product or a quotient that is too wide to plan.
 * docs/integers.md has those limits.
 */

#define TFHEX_INTEGER_MAX_BITS 2048

/** Arithmetic wraps, as Rust's wrapping_add and its like do. */
typedef enum tfhex_operation {
    TFHEX_ADD = 0,
    TFHEX_SUBTRACT = 1,
    TFHEX_MULTIPLY = 2,
    /** Rounds towards zero. Dividing by zero sets every bit, which for a signed type is -1. */
    TFHEX_DIVIDE = 3,
    /** It has the sign of a. Dividing by zero leaves a. */
    TFHEX_REMAINDER = 4,
    TFHEX_MIN = 5,
    TFHEX_MAX = 6,
    TFHEX_BIT_AND = 7,
    TFHEX_BIT_OR = 8,
    TFHEX_BIT_XOR = 9,

    /** The six comparisons give one wire a value. A public operand may have any type, and counts at its true value. */
    TFHEX_EQUAL = 10,
    TFHEX_NOT_EQUAL = 11,
    TFHEX_LESS = 12,
    TFHEX_LESS_EQUAL = 13,
    TFHEX_GREATER = 14,
    TFHEX_GREATER_EQUAL = 15,

    /** For shifts and rotations, b may have any type. Its bits are read as unsigned, modulo the width of a. */
    TFHEX_SHIFT_LEFT = 16,
    /** A signed value keeps its sign. */
    TFHEX_SHIFT_RIGHT = 17,
    TFHEX_ROTATE_LEFT = 18,
    TFHEX_ROTATE_RIGHT = 19,

    /** From here to TFHEX_REVERSE_BITS, operations take one operand, and a null b. */
    TFHEX_NEGATE = 20,
    TFHEX_BIT_NOT = 21,
    /** The least signed value stays as it is, and so does every unsigned one. */
    TFHEX_ABS = 22,
    /** These six count bits. A count has the type of a, so it wraps in a signed type of 1 or 2 bits. */
    TFHEX_COUNT_ONES = 23,
    TFHEX_COUNT_ZEROS = 24,
    TFHEX_LEADING_ZEROS = 25,
    TFHEX_TRAILING_ZEROS = 26,
    TFHEX_LEADING_ONES = 27,
    TFHEX_TRAILING_ONES = 28,
    /** The logarithm to base 2, rounded down. If a is zero or negative, every bit is set. */
    TFHEX_ILOG2 = 29,
    TFHEX_REVERSE_BITS = 30,

    /** As the shifts above, but b is not reduced: from the width of a on, only zeros or copies of the sign are left. */
    TFHEX_UNBOUNDED_SHIFT_LEFT = 31,
    TFHEX_UNBOUNDED_SHIFT_RIGHT = 32
} tfhex_operation;

/**
 * Makes a vector of public values, to stand for any operand. Operations fold its digits, and take fewer lookups.
 *
 * - `type`: its width is a multiple of the set's digit. This header's operations take up to TFHEX_INTEGER_MAX_BITS. A
 *   wider integer can only go through linear maps and packing, and wider wires also through circuits.
 * - `words`, `count`: the values, and the number of words in all of them.
 *
 * Returns TFHEX_ERROR_RANGE if a value lies outside `type`.
 */
TFHEX_API tfhex_status tfhex_integer_trivial(tfhex_stream *stream, tfhex_batch *out, tfhex_type type,
                                             const uint64_t *words, size_t count);

/**
 * Applies an operation. The result has the type of `a`, or is one wire a value for a comparison.
 *
 * - `operation`: any tfhex_operation.
 * - `a`, `b`: the left and the right operand. `b` is null if the operation takes one operand.
 */
TFHEX_API tfhex_status tfhex_integer_apply(tfhex_stream *stream, tfhex_batch *out, tfhex_operation operation,
                                           const tfhex_batch *a, const tfhex_batch *b);

/**
 * tfhex_integer_apply with a clear right operand.
 *
 * - `b`, `count`: one value of the type of `a` for all, or one for each, and the number of words in all of them.
 *
 * Returns TFHEX_ERROR_RANGE if such a value lies outside that type. Comparisons and amounts take all that its words
 * can hold, as tfhex_integer_apply_clear does.
 */
TFHEX_API tfhex_status tfhex_integer_apply_plain(tfhex_stream *stream, tfhex_batch *out, tfhex_operation operation,
                                                 const tfhex_batch *a, const uint64_t *b, size_t count);

/**
 * An operation on a vector and clear values, on either side and of any type. Dividing by one value for all goes through
 * its reciprocal, at a small part of the cost of a division.
 *
 * - `overflow`: null, or as in tfhex_integer_overflowing.
 * - `operation`: one that takes two operands.
 * - `in`: the encrypted operand.
 * - `clear_first`: 0 if the clear values are the right operand, and otherwise they are the left.
 * - `type`: that of the clear values, of any width. They are converted to the type of `in`, but where they are shifted
 *   or rotated, the result has `type`.
 * - `words`, `count`: one value for all, or one for each, and the number of words in all of them.
 *
 * Returns TFHEX_ERROR_RANGE if a value lies outside `type`, or outside the type of `in`. A comparison takes any value
 * beyond the latter, and an amount any that is not negative. A negative amount is read as the bits that it has in the
 * type of `in`.
 */
TFHEX_API tfhex_status tfhex_integer_apply_clear(tfhex_stream *stream, tfhex_batch *out, tfhex_batch *overflow,
                                                 tfhex_operation operation, const tfhex_batch *in, int clear_first,
                                                 tfhex_type type, const uint64_t *words, size_t count);

/**
 * tfhex_integer_apply, which also says where the result wrapped.
 *
 * - `overflow`: another batch than `out`. It gets one wire a value, which is 1 if the true result lies outside the
 *   type.
 * - `operation`: TFHEX_ADD, TFHEX_SUBTRACT, TFHEX_MULTIPLY, TFHEX_NEGATE or TFHEX_ABS.
 */
TFHEX_API tfhex_status tfhex_integer_overflowing(tfhex_stream *stream, tfhex_batch *out, tfhex_batch *overflow,
                                                 tfhex_operation operation, const tfhex_batch *a, const tfhex_batch *b);

/**
 * TFHEX_DIVIDE and TFHEX_REMAINDER for the price of one.
 *
 * - `quotient`, `remainder`: two different batches, which get the results.
 * - `a`, `b`: the dividend and the divisor.
 */
TFHEX_API tfhex_status tfhex_integer_divide(tfhex_stream *stream, tfhex_batch *quotient, tfhex_batch *remainder,
                                            const tfhex_batch *a, const tfhex_batch *b);

/**
 * Computes a * b / c with a product of twice the width, so that only the quotient can wrap. It rounds, and divides by
 * zero, as TFHEX_DIVIDE does.
 *
 * - `a`, `b`, `c`: the two factors and the divisor. A public `c`, from tfhex_integer_trivial, costs far less.
 */
TFHEX_API tfhex_status tfhex_integer_multiply_divide(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a,
                                                     const tfhex_batch *b, const tfhex_batch *c);

/**
 * Chooses between two vectors, value by value.
 *
 * - `condition`: has one wire a value, as a comparison gives it.
 * - `if_true`, `if_false`: the result where the condition is 1, and where it is 0.
 */
TFHEX_API tfhex_status tfhex_integer_select(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *condition,
                                            const tfhex_batch *if_true, const tfhex_batch *if_false);

/**
 * Converts as Rust's `as` does: it drops high bits, or extends by the sign if `in` is signed, and else by zeros.
 *
 * - `in`: a vector of any type. A cast to its own type only propagates its carries.
 * - `type`: that of the result. Its width is a multiple of the set's digit.
 */
TFHEX_API tfhex_status tfhex_integer_cast(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                          tfhex_type type);

/** Makes `out` one value: the wrapping sum of all those of `in`, or zero if it has none. */
TFHEX_API tfhex_status tfhex_integer_sum(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in);

/**
 * Says whether a vector holds a value, and where.
 *
 * - `place`: gets one value of `type`: the first place of `in`, from 0, that equals `value`. If there is none, every
 *   bit is set.
 * - `found`: another batch. It gets one wire, which is 1 if there is such a place.
 * - `in`, `value`: the vector and the one value that is sought, of types that TFHEX_EQUAL takes.
 * - `type`: its width is a multiple of the set's digit.
 *
 * Returns TFHEX_ERROR_RANGE if `type` cannot hold the number of values.
 */
TFHEX_API tfhex_status tfhex_integer_find(tfhex_stream *stream, tfhex_batch *place, tfhex_batch *found,
                                          const tfhex_batch *in, const tfhex_batch *value, tfhex_type type);

#ifdef __cplusplus
}
#endif

#endif
