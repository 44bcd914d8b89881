/*
 * The keyswitch, as a product of a matrix of digits and the key, exact modulo 2^64:
 *
 *     out = (0, b) - the sum over mask words i and gadget levels l of digit_l(a_i) * key[i][l]
 *
 * It has one multiplication for each word of key, too little to hide the time that the key takes to come from memory.
 * So up to TFX_KEYSWITCH_ROWS ciphertexts use a few key rows together, while the next few are prefetched. Below AVX-512
 * there is no vector multiplication of 64 bits, and the compiler builds one from three of 32.
 *
 * A key of 32 bits changes only the top halves of the result. Those are summed two to a word, modulo 2^32 each, in the
 * first half of the output row, and spread out at the end. That halves both the reading and the multiplying.
 */
#ifndef TFX_BACKEND_CPU_VECTOR_KEYSWITCH_H
#define TFX_BACKEND_CPU_VECTOR_KEYSWITCH_H

#include "backend/cpu/vector/lanes.h"

enum { KEY_ROWS = 4 }; /* those of 4bit fit the first level of the cache */

typedef uint32_t halves __attribute__((vector_size(8 * LANES)));

/* sum - digit * key, in whole words or, if `halved`, in each half of them apart. */
INLINE words less_multiple(words sum, uint64_t digit, words key, bool halved) {
    return halved ? (words)((halves)sum - (uint32_t)digit * (halves)key) : sum - digit * key;
}

/* Subtracts from `out` each of `count` consecutive key rows times its digit. */
INLINE void subtract_multiples(uint64_t *out, const uint64_t *key, tfx_keyswitch shape, const uint64_t *digits,
                               size_t count, tfx_prefetch *ahead, bool halved) {
    const size_t width = keyswitch_row_words(shape), stride = keyswitch_stride(shape);
    size_t j = 0;
    for (; j + LANES <= width; j += LANES) {
        words sum = load(out + j);
        UNROLLED for (size_t i = 0; i < count; i++) sum =
            less_multiple(sum, digits[i], load(key + i * stride + j), halved);
        store(out + j, sum);
        prefetch(ahead, count);
    }
    for (; j < width; j++)
        for (size_t i = 0; i < count; i++)
            out[j] = less_multiple((words){out[j]}, digits[i], (words){key[i * stride + j]}, halved)[0];
}

INLINE void subtract_products(tfx_keyswitch shape, uint64_t *out, const uint64_t *in, size_t rows, const uint64_t *key,
                              bool halved) {
    const size_t all = keyswitch_digits(shape), width = shape.width, stride = keyswitch_stride(shape);
    int64_t states[TFX_KEYSWITCH_ROWS];
    for (size_t first = 0; first < all; first += KEY_ROWS, key += KEY_ROWS * stride) {
        const size_t count = smaller(KEY_ROWS, all - first);
        tfx_prefetch ahead = {(uintptr_t)key + KEY_ROWS * stride * sizeof *key, divide_up(TFX_LINE, rows)};
        for (size_t row = 0; row < rows; row++) {
            uint64_t digits[KEY_ROWS];
            for (size_t i = 0; i < count; i++) {
                if ((first + i) % shape.gadget.levels == 0)
                    states[row] =
                        gadget_round(shape.gadget, in[row * (shape.dimension + 1) + (first + i) / shape.gadget.levels]);
                digits[i] = (uint64_t)gadget_next_digit(shape.gadget, &states[row]);
            }
            if (count == KEY_ROWS)
                subtract_multiples(out + row * width, key, shape, digits, KEY_ROWS, &ahead, halved);
            else
                for (size_t i = 0; i < count; i++)
                    subtract_multiples(out + row * width, key + i * stride, shape, digits + i, 1, &ahead, halved);
        }
    }
}

static void keyswitch_rows(tfx_keyswitch shape, uint64_t *out, const uint64_t *in, size_t rows, const uint64_t *key) {
    const bool halved = shape.key_bits == 32;
    memset(out, 0, rows * shape.width * sizeof *out);
    if (halved) /* a constant in each call, so that the loops are compiled for it */
        subtract_products(shape, out, in, rows, key, true);
    else
        subtract_products(shape, out, in, rows, key, false);
    for (size_t row = 0; row < rows; row++, out += shape.width) {
        for (size_t j = shape.width;
             halved && j-- > 0;) /* from the end, so that no half is overwritten before its use */
            out[j] = out[j / 2] >> j % 2 * 32 << 32;
        out[shape.body] += in[row * (shape.dimension + 1) + shape.dimension];
    }
}

#endif
