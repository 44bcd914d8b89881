/*
 * Sums, differences, products and comparisons. All but equality come down to one sum of columns (columns.c):
 *
 *     a - b = a + ~b + 1
 *     a * b = the sum over i and j of (a_i b_j mod B) B^(i + j) + floor(a_i b_j / B) B^(i + j + 1)
 *     a < b = the sign of a - b, computed with one more digit
 *
 * A product of n digits thus takes about n^2 lookups for its terms, all in one level, before they are summed. Equality
 * looks up a_i - b_i for each digit, which has only 2B - 1 values, and takes the OR of the results.
 */
#include "integer/number.h"

#include "base/memory.h"

#include <stdlib.h>

tfx_number tfx_add(const tfx_radix *on, tfx_number a, tfx_number b) {
    return tfx_add_all(on, (tfx_number[]){a, b}, 2, a.count);
}

tfx_number tfx_subtract(const tfx_radix *on, tfx_number a, tfx_number b) {
    tfx_value one = graph_constant(on->graph, 1);
    const tfx_number inverted = tfx_invert(on, tfx_resize(on, b, a.count, false));
    return tfx_add_all(on, (tfx_number[]){a, inverted, {&one, 1}}, 3, a.count);
}

/* Schoolbook: each digit of b gives a row of the products' low digits, and a row of their high ones. */
tfx_number *tfx_partial_products(const tfx_radix *on, tfx_number a, tfx_number b, size_t *count) {
    tfx_number *rows = NULL;
    *count = tfx_graph_note(on->graph, ALLOCATE(rows, 2 * b.count)) ? 2 * b.count : 0;
    for (size_t j = 0; j < *count / 2; j++) {
        const tfx_number low = rows[2 * j] = number_new(on, a.count), high = rows[2 * j + 1] = number_new(on, a.count);
        for (size_t i = j; i < high.count; i++) {
            const tfx_pair pair = tfx_pack(on, a.digits[i - j], b.digits[j]);
            low.digits[i] =
                GRAPH_LOOKUP(on->graph, x, pair.packed, pair_part(pair, x, 0) * pair_part(pair, x, 1) % on->base);
            if (i + 1 < high.count)
                high.digits[i + 1] =
                    GRAPH_LOOKUP(on->graph, x, pair.packed, pair_part(pair, x, 0) * pair_part(pair, x, 1) / on->base);
        }
    }
    return rows;
}

tfx_number tfx_multiply(const tfx_radix *on, tfx_number a, tfx_number b) {
    size_t count = 0;
    tfx_number *rows = tfx_partial_products(on, a, b, &count);
    const tfx_number product = tfx_add_all(on, rows, count, a.count);
    free(rows);
    return product;
}

tfx_value tfx_differ(const tfx_radix *on, tfx_number a, tfx_number b) {
    const tfx_number flags = number_new(on, a.count);
    for (size_t i = 0; i < flags.count; i++)
        flags.digits[i] =
            GRAPH_LOOKUP(on->graph, x, GRAPH_SUM(on->graph, 0, {1, a.digits[i]}, {-1, digit_of(b, i)}), x != 0);
    return tfx_any(on, flags.digits, flags.count);
}

/* The sign of a difference that cannot wrap. The graph drops its other digits, which leaves only the carries. */
tfx_value tfx_less(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed) {
    const size_t count = a.count + 1;
    return tfx_sign(on, tfx_subtract(on, tfx_resize(on, a, count, is_signed), tfx_resize(on, b, count, is_signed)));
}
