/*
 * Shifts and rotations by an encrypted amount, as a barrel shifter: for each bit p of the amount, x becomes either
 * itself or x moved by 2^p. A width of w bits takes ceil(log2 w) such choices.
 *
 * The amount counts modulo w. If w is a power of two, its higher bits are simply not read; otherwise it is divided by w
 * first.
 */
#include "integer/number.h"

static tfx_number public_number(const tfx_radix *on, size_t value, size_t count) {
    const tfx_number number = number_new(on, count);
    for (size_t i = 0; i < number.count; i++, value >>= on->digit_bits)
        number.digits[i] = graph_constant(on->graph, (int64_t)value % on->base);
    return number;
}

tfx_number tfx_shift(const tfx_radix *on, tfx_number x, tfx_number amount, int64_t direction, tfx_fill fill) {
    const size_t width = x.count * on->digit_bits;
    if (!is_power_of_two(width)) {
        const size_t count = larger(amount.count, floor_log2(width) / on->digit_bits + 1);
        amount = tfx_divide(on, tfx_resize(on, amount, count, false), public_number(on, width, count), false).remainder;
    }
    for (size_t place = 0; (size_t)1 << place < width; place++)
        x = tfx_choose(on, tfx_bit(on, amount, place), tfx_slide(on, x, direction * (INT64_C(1) << place), fill), x);
    return x;
}
