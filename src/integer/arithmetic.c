/*
 * Sums, differences and comparisons. All but equality come down to one sum of columns (columns.c):
 *
 *     a - b = a + ~b + 1
 *     a < b = the sign of a - b, computed with one more digit
 *
 * Equality looks up a_i - b_i for each digit, which has only 2B - 1 values, and takes the OR of the results. A public
 * digit adds no noise, so several such differences share a lookup. Those that cannot be negative, or cannot be
 * positive, are added by magnitude. Others are packed as the digits of a number d, with |d| under the space. The test
 * d != 0 may then span twice the space, since it has the same value at d and at d + space.
 */
#include "integer/number.h"

tfx_number tfx_add(const tfx_radix *on, tfx_number a, tfx_number b) {
    return tfx_add_all(on, (tfx_number[]){a, b}, 2, a.count);
}

tfx_number tfx_subtract(const tfx_radix *on, tfx_number a, tfx_number b) {
    tfx_value one = graph_constant(on->graph, 1);
    const tfx_number inverted = tfx_invert(on, tfx_resize(on, b, a.count, false));
    return tfx_add_all(on, (tfx_number[]){a, inverted, {&one, 1}}, 3, a.count);
}

tfx_number tfx_negate(const tfx_radix *on, tfx_number x) { return tfx_subtract(on, number_new(on, x.count), x); }

/* -x = ~x + 1. */
tfx_number tfx_negate_if(const tfx_radix *on, tfx_value condition, tfx_number x) {
    const tfx_number flipped = number_new(on, x.count);
    for (size_t i = 0; i < flipped.count; i++)
        flipped.digits[i] = PAIR_LOOKUP(on, c, condition, digit, x.digits[i], c ? on->base - 1 - digit : digit);
    return tfx_add(on, flipped, (tfx_number){&condition, 1});
}

/* A test for equality while it is built: the flags so far, and the differences that still wait for a lookup. */
typedef struct equality {
    tfx_number flags;
    tfx_value added, packed;
    int64_t factor; /* of the next packed difference */
} equality;

static void flag_unless_zero(const tfx_radix *on, equality *test, tfx_value value) {
    test->flags.digits[test->flags.count++] = GRAPH_LOOKUP(on->graph, x, value, x != 0);
}

static void share_lookup(const tfx_radix *on, equality *test, tfx_value gap) {
    const tfx_value_bounds bounds = tfx_graph_bounds(on->graph, gap);
    if (bounds.min == 0 || bounds.max == 0) {
        const tfx_part magnitude = {bounds.min < 0 ? -1 : 1, gap};
        if (test->added && !tfx_graph_fits(on->graph, GRAPH_SUM(on->graph, 0, {1, test->added}, magnitude))) {
            flag_unless_zero(on, test, test->added);
            test->added = TFX_ZERO;
        }
        test->added = GRAPH_SUM(on->graph, 0, {1, test->added}, magnitude);
        return;
    }
    const double weight = tfx_graph_bounds(on->graph, test->packed).weight + (double)test->factor * bounds.weight;
    if (test->packed && (test->factor * on->base > on->space || weight > on->budget)) {
        flag_unless_zero(on, test, test->packed);
        *test = (equality){test->flags, test->added, TFX_ZERO, 1};
    }
    test->packed = GRAPH_SUM(on->graph, 0, {1, test->packed}, {test->factor, gap});
    test->factor *= on->base;
}

tfx_value tfx_differ(const tfx_radix *on, tfx_number a, tfx_number b) {
    equality test = {{number_new(on, a.count).digits, 0}, .factor = 1};
    if (!test.flags.digits)
        return TFX_ZERO;
    for (size_t i = 0; i < a.count; i++) {
        const tfx_value x = a.digits[i], y = digit_of(b, i), gap = GRAPH_SUM(on->graph, 0, {1, x}, {-1, y});
        const tfx_value_bounds bounds = tfx_graph_bounds(on->graph, gap);
        if (bounds.min > 0 || bounds.max < 0)
            return graph_constant(on->graph, 1);
        if (tfx_graph_bounds(on->graph, x).weight > 0 && tfx_graph_bounds(on->graph, y).weight > 0)
            flag_unless_zero(on, &test, gap);
        else
            share_lookup(on, &test, gap);
    }
    if (test.added)
        flag_unless_zero(on, &test, test.added);
    if (test.packed)
        flag_unless_zero(on, &test, test.packed);
    return tfx_any(on, test.flags.digits, test.flags.count);
}

/* The sign of a difference that cannot wrap. The graph drops its other digits, which leaves only the carries. */
tfx_value tfx_less(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed) {
    const size_t count = a.count + 1;
    return tfx_sign(on, tfx_subtract(on, tfx_resize(on, a, count, is_signed), tfx_resize(on, b, count, is_signed)));
}
