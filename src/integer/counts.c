/*
 * Counting bits. Each digit contributes a small number, and the count is their sum (columns.c).
 *
 * For the set bits, that number is a lookup of the digit, or of two where a lookup takes a pair. For a run of zeros at
 * one end, it is the digit's own run, or 0 if a digit nearer that end is not zero. Those flags are a prefix OR, which
 * is found in groups: the OR of each group, the prefixes of those, and then each value's own. That takes a little over
 * one lookup a value, in logarithmic depth.
 */
#include "integer/number.h"

#include "base/memory.h"

#include <stdlib.h>

tfx_number tfx_tally(const tfx_radix *on, tfx_number start, tfx_number parts) {
    tfx_number *terms = NULL;
    if (!tfx_graph_note(on->graph, ALLOCATE(terms, parts.count + 1)))
        return (tfx_number){0};
    for (size_t i = 0; i < parts.count; i++)
        terms[i] = (tfx_number){&parts.digits[i], 1};
    terms[parts.count] = start;
    const tfx_number total = tfx_add_all(on, terms, parts.count + 1, start.count);
    free(terms);
    return total;
}

/* The sum of `parts`, which is at most the width of x, with the digits of x. */
static tfx_number total_of(const tfx_radix *on, tfx_number x, tfx_number parts) {
    const size_t digits = floor_log2(x.count * on->digit_bits) / on->digit_bits + 1;
    return tfx_resize(on, tfx_tally(on, number_new(on, digits), parts), x.count, false);
}

static int64_t ones_in(int64_t digit) { return __builtin_popcountll((uint64_t)digit); }

tfx_number tfx_count_ones(const tfx_radix *on, tfx_number x) {
    const bool paired = on->base > 2 && on->base * on->base <= on->space && (double)on->base + 1 <= on->budget;
    const tfx_number parts = number_new(on, paired ? divide_up(x.count, 2) : x.count);
    for (size_t i = 0; i < parts.count; i++)
        parts.digits[i] =
            paired ? PAIR_LOOKUP(on, low, x.digits[2 * i], high, digit_of(x, 2 * i + 1), ones_in(low) + ones_in(high))
                   : GRAPH_LOOKUP(on->graph, digit, x.digits[i], ones_in(digit));
    return total_of(on, x, parts);
}

/* For each value, 1 if `before` or any earlier value is not 0. None is negative. */
static tfx_number any_before(const tfx_radix *on, tfx_value before, tfx_number values) {
    const size_t size = larger(2, smaller((size_t)on->budget, (size_t)((on->space - 1) / (on->base - 1))));
    const tfx_number flags = number_new(on, values.count), members = number_new(on, size);
    tfx_number entering = {&before, 1};
    if (flags.count > size) {
        const tfx_number groups = number_new(on, divide_up(flags.count, size));
        for (size_t i = 0; i + 1 < groups.count; i++)
            groups.digits[i] = tfx_any(on, values.digits + i * size, size);
        entering = any_before(on, before, groups);
    }
    for (size_t i = 0; members.count && i < flags.count; i++) {
        members.digits[i % size] = i % size ? values.digits[i - 1] : digit_of(entering, i / size);
        flags.digits[i] = tfx_any(on, members.digits, i % size + 1);
    }
    return flags;
}

static int64_t run_in(const tfx_radix *on, int64_t digit, bool from_top) {
    if (!digit)
        return on->digit_bits;
    return from_top ? on->digit_bits - 1 - floor_log2((uint64_t)digit) : (unsigned)__builtin_ctzll((uint64_t)digit);
}

tfx_number tfx_zero_runs(const tfx_radix *on, tfx_value ended, tfx_number x, bool from_top) {
    const tfx_number runs = number_new(on, x.count);
    for (size_t i = 0; i < runs.count; i++)
        runs.digits[i] = x.digits[from_top ? x.count - 1 - i : i];
    const tfx_number past = any_before(on, ended, runs);
    for (size_t i = 0; i < past.count; i++)
        runs.digits[i] =
            PAIR_LOOKUP(on, over, past.digits[i], digit, runs.digits[i], over ? 0 : run_in(on, digit, from_top));
    return runs;
}

tfx_number tfx_count_run(const tfx_radix *on, tfx_number x, bool from_top) {
    return total_of(on, x, tfx_zero_runs(on, TFX_ZERO, x, from_top));
}

/* It is the width, less 1, less the leading zeros. A negative number has none of those, and starts from -1. */
tfx_number tfx_ilog2(const tfx_radix *on, tfx_number x, bool is_signed) {
    const size_t width = x.count * on->digit_bits, digits = divide_up(floor_log2(width - 1) + 2, on->digit_bits);
    const tfx_number runs = tfx_zero_runs(on, TFX_ZERO, x, true);
    for (size_t i = 0; i < runs.count; i++)
        runs.digits[i] = GRAPH_SUM(on->graph, 0, {-1, runs.digits[i]});
    const tfx_number start = tfx_choose(on, is_signed ? tfx_sign(on, x) : TFX_ZERO, tfx_public(on, -1, digits),
                                        tfx_public(on, (int64_t)width - 1, digits));
    return tfx_resize(on, tfx_tally(on, start, runs), x.count, true);
}
