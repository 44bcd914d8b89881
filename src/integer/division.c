/* Long division, a bit at a time. */
#include "integer/number.h"

enum { MAX_DIGIT_BITS = TFX_MAX_SIZE_LOG };

/*
 * Subtracts `multiple` from the remainder if it fits, and says whether it did. The remainder has only as many digits as
 * have been brought down. All the multiple's digits above those count as one, and one more digit takes the sign.
 */
static tfx_value take_away(const tfx_radix *on, tfx_number *remainder, tfx_number multiple) {
    const size_t count = remainder->count;
    const tfx_number head = tfx_resize(on, multiple, count + 1, false);
    if (head.count)
        head.digits[count] = tfx_any(on, multiple.digits + count, multiple.count - count);
    const tfx_number difference = tfx_subtract(on, tfx_resize(on, *remainder, count + 2, false), head);
    const tfx_value fits = GRAPH_SUM(on->graph, 1, {-1, tfx_sign(on, difference)});
    *remainder = tfx_choose(on, fits, difference, *remainder);
    return fits;
}

/* Zero always fits, so dividing by it sets every bit and leaves a. */
static tfx_division divide_unsigned(const tfx_radix *on, tfx_number a, tfx_number b) {
    tfx_number multiples[MAX_DIGIT_BITS], remainder = {0};
    for (size_t bit = 0; bit < on->digit_bits; bit++)
        multiples[bit] = tfx_slide(on, tfx_resize(on, b, a.count + 1, false), -(int64_t)bit, TFX_ZEROS);
    const tfx_number quotient = number_new(on, a.count);
    for (size_t place = quotient.count; place-- > 0;) {
        const tfx_number longer = number_new(on, remainder.count + 1);
        for (size_t i = 0; i < longer.count; i++)
            longer.digits[i] = i ? remainder.digits[i - 1] : a.digits[place];
        remainder = longer;
        tfx_value digit = TFX_ZERO;
        for (size_t bit = on->digit_bits; bit-- > 0;)
            digit = tfx_append_bit(on, digit, take_away(on, &remainder, multiples[bit]));
        quotient.digits[place] = tfx_clean(on, digit);
    }
    return (tfx_division){quotient, remainder};
}

static tfx_number negate_if(const tfx_radix *on, tfx_value condition, tfx_number x) {
    const tfx_number flipped = number_new(on, x.count);
    for (size_t i = 0; i < flipped.count; i++)
        flipped.digits[i] = PAIR_LOOKUP(on, c, condition, digit, x.digits[i], c ? on->base - 1 - digit : digit);
    return tfx_add(on, flipped, (tfx_number){&condition, 1});
}

tfx_division tfx_divide(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed) {
    if (!is_signed)
        return divide_unsigned(on, a, b);
    const tfx_value a_sign = tfx_sign(on, a), b_sign = tfx_sign(on, b), b_nonzero = tfx_any(on, b.digits, b.count);
    const tfx_division whole = divide_unsigned(on, negate_if(on, a_sign, a), negate_if(on, b_sign, b));
    const tfx_value opposite = PAIR_LOOKUP(on, x, a_sign, y, b_sign, x != y);
    const tfx_value negative = PAIR_LOOKUP(on, x, opposite, y, b_nonzero, x && y);
    return (tfx_division){negate_if(on, negative, whole.quotient), negate_if(on, a_sign, whole.remainder)};
}
