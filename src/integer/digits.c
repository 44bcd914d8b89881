/*
 * Functions of one digit, of two, and of many.
 *
 * A function of two values is one lookup of span * high + low. The factor multiplies the noise of the high value as
 * well, so the packed value weighs span * w_high + w_low. Where that passes the budget, a lookup applies the factor
 * instead, and gives a weight of 1.
 *
 * An OR of many values is a tree of sums, each as long as one lookup can take and then tested against zero.
 */
#include "integer/number.h"

bool tfx_is_constant(const tfx_radix *on, tfx_number x) {
    for (size_t i = 0; i < x.count; i++)
        if (tfx_graph_bounds(on->graph, x.digits[i]).min != tfx_graph_bounds(on->graph, x.digits[i]).max)
            return false;
    return true;
}

tfx_number tfx_public(const tfx_radix *on, int64_t value, size_t count) {
    const tfx_number number = number_new(on, count);
    for (size_t i = 0; i < number.count; i++, value >>= on->digit_bits)
        number.digits[i] = graph_constant(on->graph, value & (on->base - 1));
    return number;
}

tfx_value tfx_clean(const tfx_radix *on, tfx_value x) { return GRAPH_LOOKUP(on->graph, v, x, v); }

tfx_value tfx_append_bit(const tfx_radix *on, tfx_value digit, tfx_value bit) {
    const tfx_value sum = GRAPH_SUM(on->graph, 0, {2, digit}, {1, bit});
    if (tfx_graph_fits(on->graph, sum))
        return sum;
    const tfx_value doubled = GRAPH_LOOKUP(on->graph, x, digit, 2 * x);
    return GRAPH_SUM(on->graph, 0, {1, doubled}, {1, bit});
}

/* The number of values in a range. */
static int64_t span_of(tfx_value_bounds bounds) { return bounds.max - bounds.min + 1; }

/*
 * Tries the cheapest packings first: with no lookup, with one that scales the high value, and with another that cleans
 * the low one, each in both orders. The value with the narrower range goes high if it can, since it is often a
 * condition that many pairs share. If none fits, the lookup of the last is refused with the reason.
 */
tfx_pair tfx_pack(const tfx_radix *on, tfx_value first, tfx_value second) {
    const tfx_value values[] = {first, second};
    const tfx_value_bounds bounds[] = {tfx_graph_bounds(on->graph, first), tfx_graph_bounds(on->graph, second)};
    const bool narrower = span_of(bounds[1]) < span_of(bounds[0]);
    tfx_pair pair = {.min = {bounds[0].min, bounds[1].min}};
    for (unsigned attempt = 0; attempt < 6; attempt++) {
        const unsigned lookups = attempt / 2, high = (attempt + narrower) % 2, low = 1 - high;
        const int64_t span = pair.span = span_of(bounds[low]);
        const tfx_part upper = lookups > 0 ? (tfx_part){1, GRAPH_LOOKUP(on->graph, x, values[high], span * x)}
                                           : (tfx_part){span, values[high]};
        const tfx_part lower = {1, lookups > 1 ? tfx_clean(on, values[low]) : values[low]};
        pair.second_is_high = high;
        pair.packed = GRAPH_SUM(on->graph, -span * bounds[high].min - bounds[low].min, upper, lower);
        if (tfx_graph_fits(on->graph, pair.packed))
            break;
    }
    return pair;
}

/* Groups form from the last value down, so that the tails of one list share their lookups. */
tfx_value tfx_any(const tfx_radix *on, const tfx_value *values, size_t count) {
    const tfx_number flags = number_new(on, count);
    for (size_t i = 0; i < flags.count; i++)
        flags.digits[i] = values[count - 1 - i];
    count = flags.count;
    do {
        size_t groups = 0;
        for (size_t i = 0; i < count;) {
            tfx_value sum = flags.digits[i++];
            for (const size_t second = i; i < count; i++) {
                const tfx_value more = GRAPH_SUM(on->graph, 0, {1, sum}, {1, flags.digits[i]});
                if (i > second && !tfx_graph_fits(on->graph, more))
                    break;
                sum = more;
            }
            flags.digits[groups++] = GRAPH_LOOKUP(on->graph, x, sum, x != 0);
        }
        count = groups;
    } while (count > 1);
    return digit_of(flags, 0);
}

/*
 * condition ? x : y. As y + condition * (x - y) it takes one lookup, but keeps the noise of y, and needs room for the
 * difference beside the condition. Otherwise it is condition * x + (1 - condition) * y, with a lookup for each side
 * that is not public. Either way the result is one of the two, which is narrower than its terms suggest.
 */
static tfx_value choose_digit(const tfx_radix *on, tfx_value condition, tfx_value x, tfx_value y) {
    const tfx_value_bounds of_x = tfx_graph_bounds(on->graph, x), of_y = tfx_graph_bounds(on->graph, y);
    const tfx_value gap = GRAPH_SUM(on->graph, 0, {1, x}, {-1, y});
    const tfx_value_bounds of_gap = tfx_graph_bounds(on->graph, gap);
    tfx_value chosen = TFX_ZERO;
    if (span_of(of_x) > 1 && 2 * span_of(of_gap) <= on->space && of_gap.weight + 1 <= on->budget &&
        of_y.weight + 1 <= on->budget / 2) {
        const tfx_value change = PAIR_LOOKUP(on, c, condition, d, gap, c ? d : 0);
        chosen = GRAPH_SUM(on->graph, 0, {1, y}, {1, change});
    } else {
        const int64_t rest = span_of(of_x) == 1 ? of_x.min : span_of(of_y) == 1 ? of_y.min : 0; /* needs no lookup */
        const tfx_value from_x = PAIR_LOOKUP(on, c, condition, d, x, c ? d - rest : 0);
        const tfx_value from_y = PAIR_LOOKUP(on, c, condition, d, y, c ? 0 : d - rest);
        chosen = GRAPH_SUM(on->graph, rest, {1, from_x}, {1, from_y});
    }
    return tfx_graph_assume(on->graph, chosen, of_x.min < of_y.min ? of_x.min : of_y.min,
                            of_x.max > of_y.max ? of_x.max : of_y.max);
}

tfx_number tfx_choose(const tfx_radix *on, tfx_value condition, tfx_number if_true, tfx_number if_false) {
    const tfx_value_bounds known = tfx_graph_bounds(on->graph, condition);
    const tfx_number chosen = number_new(on, if_false.count);
    for (size_t i = 0; i < chosen.count; i++)
        chosen.digits[i] = span_of(known) == 1 ? digit_of(known.min ? if_true : if_false, i)
                                               : choose_digit(on, condition, digit_of(if_true, i), if_false.digits[i]);
    return chosen;
}
