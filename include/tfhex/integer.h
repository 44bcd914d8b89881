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
 * bits or a weight budget under 2.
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

    /** The six comparisons give one wire a value. */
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

    /** These two take a null b. */
    TFHEX_NEGATE = 20,
    TFHEX_BIT_NOT = 21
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
 * - `a`, `b`: the left and the right operand. `b` is null for TFHEX_NEGATE and TFHEX_BIT_NOT.
 */
TFHEX_API tfhex_status tfhex_integer_apply(tfhex_stream *stream, tfhex_batch *out, tfhex_operation operation,
                                           const tfhex_batch *a, const tfhex_batch *b);

/**
 * tfhex_integer_apply with a clear right operand.
 *
 * - `b`, `count`: one value of the type of `a` for all, or one for each, and the number of words in all of them.
 *
 * Returns TFHEX_ERROR_RANGE if such a value lies outside that type.
 */
TFHEX_API tfhex_status tfhex_integer_apply_plain(tfhex_stream *stream, tfhex_batch *out, tfhex_operation operation,
                                                 const tfhex_batch *a, const uint64_t *b, size_t count);

/**
 * tfhex_integer_apply, which also says where the result wrapped.
 *
 * - `overflow`: another batch than `out`. It gets one wire a value, which is 1 if the true result lies outside the
 *   type.
 * - `operation`: TFHEX_ADD, TFHEX_SUBTRACT or TFHEX_NEGATE.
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

#ifdef __cplusplus
}
#endif

#endif
