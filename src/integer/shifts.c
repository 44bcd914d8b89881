/*
 * Shifts and rotations by an encrypted amount, as a barrel shifter: for each bit p of the amount, x becomes either
 * itself or x moved by 2^p. A width of w bits takes ceil(log2 w) such choices.
 *
 * The amount counts modulo w. If w is a power of two, its higher bits are simply not read; otherwise it is divided by w
 * first. An unbounded shift does not reduce it: if any higher bit is set, one more choice leaves only the fill.
 */
#include "integer/number.h"

/* The number of an amount's low bits whose place values are below the width of x. */
static size_t stages_for(const tfx_radix *on, tfx_number x) {
    const size_t width = x.count * on->digit_bits;
    return width > 1 ? floor_log2(width - 1) + 1 : 0;
}

static tfx_number barrel(const tfx_radix *on, tfx_number x, tfx_number amount, int64_t direction, tfx_fill fill) {
    for (size_t place = 0; place < stages_for(on, x); place++)
        x = tfx_choose(on, tfx_bit(on, amount, place), tfx_slide(on, x, direction * (INT64_C(1) << place), fill), x);
    return x;
}

tfx_number tfx_shift(const tfx_radix *on, tfx_number x, tfx_number amount, int64_t direction, tfx_fill fill) {
    const size_t width = x.count * on->digit_bits;
    if (!is_power_of_two(width)) {
        const size_t count = larger(amount.count, floor_log2(width) / on->digit_bits + 1);
        const tfx_number modulus = tfx_public(on, (int64_t)width, count);
        amount = tfx_divide(on, tfx_resize(on, amount, count, false), modulus, false).remainder;
    }
    return barrel(on, x, amount, direction, fill);
}

tfx_number tfx_shift_unbounded(const tfx_radix *on, tfx_number x, tfx_number amount, int64_t direction, tfx_fill fill) {
    const size_t stages = stages_for(on, x), first = stages / on->digit_bits;
    const tfx_number high = number_new(on, larger(amount.count, first) - first);
    for (size_t i = 0; i < high.count; i++)
        high.digits[i] = i ? amount.digits[first + i]
                           : GRAPH_LOOKUP(on->graph, digit, amount.digits[first], digit >> stages % on->digit_bits);
    const tfx_number emptied = tfx_slide(on, x, direction * (int64_t)(x.count * on->digit_bits), fill);
    return tfx_choose(on, tfx_any(on, high.digits, high.count), emptied, barrel(on, x, amount, direction, fill));
}
