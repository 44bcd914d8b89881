/*
 * Restoring long division: a = q b + r with 0 <= r < b, one bit of q at a time.
 *
 * The digits of a are brought down from the top, r = r B + a_i. Then, for each bit j of the quotient's digit from the
 * highest, 2^j b is subtracted from r if the difference is not negative. The server cannot branch on that, so it always
 * subtracts, takes the sign, and chooses between the old and the new r. A width of w bits thus takes w subtractions and
 * choices, one after another.
 *
 * After k digits have been brought down, r < B^k. So each subtraction works on those k digits only, and of the rest of
 * 2^j b it only asks whether any is nonzero. That about halves the lookups. And r < b, so where the top digits of b
 * are public zeros, r is kept as short. Its digits above those are 0, or those of a if b is 0.
 *
 * Signed division divides the magnitudes. The quotient is negated if the signs differ, and the remainder takes the sign
 * of a. Most public divisors go to reciprocal.c instead.
 */
#include "integer/number.h"

enum { MAX_DIGIT_BITS = TFX_MAX_SIZE_LOG };

/*
 * Subtracts `multiple` from the remainder if it fits, and returns 1 if it did. The multiple's digits above the
 * remainder's are replaced by one that is 1 if any of them is not 0, and one more digit holds the sign of the
 * difference.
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

/* The digits of a that can be brought down before b might fit. There are some if b's top digit is known not to be 0. */
static size_t idle_digits(const tfx_radix *on, tfx_number b) {
    return tfx_graph_bounds(on->graph, top_digit(b)).min > 0 ? b.count - 1 : 0;
}

static size_t subtracted_digits(const tfx_radix *on, tfx_number a, tfx_number b) {
    size_t digits = 0;
    for (size_t count = idle_digits(on, b) + 1; count <= a.count; count++)
        digits += on->digit_bits * smaller(count, b.count + 1);
    return digits;
}

/* A divisor of zero always fits, which sets every bit of the quotient and leaves a as the remainder. */
static tfx_division divide_unsigned(const tfx_radix *on, tfx_number a, tfx_number b) {
    b = tfx_trim(on, b, false);
    if (!tfx_may_divide(on, subtracted_digits(on, a, b)))
        return (tfx_division){0};
    tfx_number multiples[MAX_DIGIT_BITS], remainder = {0};
    for (size_t bit = 0; bit < on->digit_bits; bit++)
        multiples[bit] = tfx_slide(on, tfx_resize(on, b, b.count + 1, false), -(int64_t)bit, TFX_ZEROS);
    const tfx_number quotient = number_new(on, a.count);
    for (size_t place = quotient.count; place-- > 0 && !tfx_graph_status(on->graph);) {
        const tfx_number longer = number_new(on, smaller(remainder.count, b.count) + 1);
        for (size_t i = 0; i < longer.count; i++)
            longer.digits[i] = i ? remainder.digits[i - 1] : a.digits[place];
        remainder = longer;
        tfx_value digit = TFX_ZERO;
        for (size_t bit = on->digit_bits; remainder.count > idle_digits(on, b) && bit-- > 0;)
            digit = tfx_append_bit(on, digit, take_away(on, &remainder, multiples[bit]));
        quotient.digits[place] = tfx_clean(on, digit);
    }
    const tfx_number whole = tfx_choose(on, tfx_any(on, b.digits, b.count), (tfx_number){0}, a);
    for (size_t i = 0; i < smaller(whole.count, b.count); i++)
        whole.digits[i] = digit_of(remainder, i);
    return (tfx_division){quotient, whole};
}

/* A quotient by zero is not negated, so that it is -1 whatever the sign of a. */
tfx_division tfx_divide(const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed) {
    tfx_division by_public;
    if (tfx_divide_by_public(&by_public, on, a, b, is_signed))
        return by_public;
    if (!is_signed)
        return divide_unsigned(on, a, b);
    b = tfx_trim(on, b, true);
    const tfx_value a_sign = tfx_sign(on, a), b_sign = tfx_sign(on, b), b_nonzero = tfx_any(on, b.digits, b.count);
    const tfx_division whole = divide_unsigned(on, tfx_negate_if(on, a_sign, a), tfx_negate_if(on, b_sign, b));
    const tfx_value opposite = PAIR_LOOKUP(on, x, a_sign, y, b_sign, x != y);
    const tfx_value negative = PAIR_LOOKUP(on, x, opposite, y, b_nonzero, x && y);
    return (tfx_division){tfx_negate_if(on, negative, whole.quotient), tfx_negate_if(on, a_sign, whole.remainder)};
}
