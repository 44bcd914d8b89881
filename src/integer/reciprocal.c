/*
 * Division by a public d, as a product with its reciprocal.
 *
 * x / d is a multiple of 1 / d, so adding any error from 0 up to 1 / d leaves its floor alone. It is therefore enough
 * to work in fixed point, with f bits after the point, where 2^f / d exceeds the sum of all rounding errors. For an x
 * of w bits,
 *
 *     m = floor(2^(f + w) / d) = the sum of e_p 2^p        with each e_p one of -1, 0 and 1
 *     t = bias + the sum of e_p floor(x 2^(p - w))
 *     floor(x / d) = floor(t / 2^f)
 *
 * The e_p are m's non-adjacent form, in which at most every second is not 0, and about every third. Each term is x
 * moved by a public amount and cut at the point, so the terms form a triangle of about w^2 / 6 bits, and t is one sum
 * of columns. Flooring m loses less than 1, and so does each term that is added. The bias makes up for all of those,
 * so t is never too low, and it is too high by less than the number of terms plus 3.
 *
 * A negative x rounds up, which is floor((x + d - 1) / d). Its bits read as x + 2^w, so one more term, the sign times
 * 2^f (d - 1 - 2^w) / d, mends both. For a negative divisor the quotient is negated, as -q = ~(q - 1).
 *
 * The remainder is x - q d. It is less than d in magnitude, so only its low digits are computed.
 */
#include "integer/number.h"

#include "base/memory.h"

#include <stdlib.h>

/* These three read a number whose digits are constants. */
static int64_t known_digit(const tfx_radix *on, tfx_number x, size_t i) {
    return tfx_graph_bounds(on->graph, digit_of(x, i)).min;
}

static int64_t known_bit(const tfx_radix *on, tfx_number x, size_t place) {
    return known_digit(on, x, place / on->digit_bits) >> place % on->digit_bits & 1;
}

/* The bits up to the highest that is set. */
static size_t known_length(const tfx_radix *on, tfx_number x) {
    size_t bits = x.count * on->digit_bits;
    while (bits && !known_bit(on, x, bits - 1))
        bits--;
    return bits;
}

/* x without its `count` lowest digits. */
static tfx_number above(tfx_number x, size_t count) {
    return count < x.count ? (tfx_number){x.digits + count, x.count - count} : (tfx_number){0};
}

/* B^count x. */
static tfx_number raised(const tfx_radix *on, tfx_number x, size_t count) {
    const tfx_number result = number_new(on, x.count + count);
    for (size_t i = count; i < result.count; i++)
        result.digits[i] = x.digits[i - count];
    return result;
}

/* Subtracts d from `rest` if it fits, and says whether it did. Both are `count` digits in the clear. */
static bool take_clear(const tfx_radix *on, int64_t *rest, const int64_t *d, size_t count) {
    size_t top = count - 1;
    while (top && rest[top] == d[top])
        top--;
    if (rest[top] < d[top])
        return false;
    for (size_t i = 0, borrow = 0; i < count; i++) {
        rest[i] -= d[i] + (int64_t)borrow;
        borrow = rest[i] < 0;
        rest[i] &= on->base - 1;
    }
    return true;
}

/* floor(B^exponent / d), by long division in the clear. */
static tfx_number reciprocal(const tfx_radix *on, tfx_number d, size_t exponent) {
    const size_t count = d.count + 1;
    const tfx_number m = number_new(on, exponent + 1);
    int64_t *rest = NULL;
    if (!tfx_graph_note(on->graph, ALLOCATE(rest, 2 * count)))
        return m;
    int64_t *divisor = rest + count;
    for (size_t i = 0; i < count; i++)
        divisor[i] = known_digit(on, d, i);
    for (size_t place = m.count; place-- > 0;) {
        memmove(rest + 1, rest, d.count * sizeof *rest);
        rest[0] = place == exponent;
        int64_t digit = 0;
        while (take_clear(on, rest, divisor, count))
            digit++;
        m.digits[place] = graph_constant(on->graph, digit);
    }
    free(rest);
    return m;
}

typedef TFX_ARRAY(tfx_number) terms;

static void add_term(const tfx_radix *on, terms *sum, tfx_number term) {
    tfx_graph_note(on->graph, APPEND(*sum, term));
}

/* Adds the terms e_p floor(x 2^(p - w)), of which all are parts of a few shifted copies of x. Returns the bias. */
static int64_t add_triangle(const tfx_radix *on, terms *sum, tfx_number x, tfx_number m) {
    const tfx_number padded = raised(on, tfx_resize(on, x, x.count + 1, false), m.count - x.count);
    tfx_number copies[TFX_MAX_SIZE_LOG][2];
    for (unsigned bit = 0; bit < on->digit_bits; bit++) {
        const tfx_number plus = copies[bit][0] = tfx_slide(on, padded, -(int64_t)bit, TFX_ZEROS);
        const tfx_number minus = copies[bit][1] = number_new(on, plus.count);
        for (size_t i = 0; i < minus.count; i++)
            minus.digits[i] = GRAPH_SUM(on->graph, 0, {-1, plus.digits[i]});
    }
    int64_t bias = 1, carry = 0;
    for (size_t p = 0; p <= m.count * on->digit_bits; p++) {
        const int64_t here = known_bit(on, m, p) + carry;
        carry = here == 1 ? known_bit(on, m, p + 1) : here / 2; /* 11 in binary becomes 100 - 1 */
        if (here == 1) {
            add_term(on, sum, above(copies[p % on->digit_bits][carry], m.count - p / on->digit_bits));
            bias += !carry;
        }
    }
    return bias;
}

/* The term of a signed x. 2^f - floor(2^f / d) - m is the factor of the sign, or up to 2 more. */
static tfx_number sign_term(const tfx_radix *on, tfx_number x, tfx_number m, tfx_number one, size_t count) {
    const tfx_number factor =
        tfx_subtract(on, tfx_subtract(on, tfx_resize(on, one, count, false), above(m, x.count)), m);
    return tfx_choose(on, tfx_sign(on, x), factor, number_new(on, count));
}

/* The low `count` digits of x / d, or of x / -d if `negated`. */
static tfx_number quotient(const tfx_radix *on, tfx_number x, tfx_number d, size_t count, bool is_signed,
                           bool negated) {
    if (!tfx_may_divide_by_public(on, x.count))
        return (tfx_number){0};
    /* There are at most (w + guard + digit_bits + 3) / 2 terms, so 2^guard exceeds their number by 3 or more. */
    const size_t guard = floor_log2(x.count * on->digit_bits / 2 + 20) + 1;
    const size_t fraction = divide_up(known_length(on, d) + guard, on->digit_bits), width = fraction + count;
    const tfx_number m = reciprocal(on, d, fraction + x.count), one = raised(on, tfx_public(on, 1, 1), fraction);
    if (tfx_graph_status(on->graph))
        return (tfx_number){0};
    terms sum = {0};
    const int64_t bias = add_triangle(on, &sum, x, m);
    add_term(on, &sum, tfx_public(on, bias, width));
    if (is_signed)
        add_term(on, &sum, sign_term(on, x, m, one, width));
    if (negated)
        add_term(on, &sum, raised(on, tfx_public(on, -1, count), fraction));
    const tfx_number whole = above(tfx_add_all(on, sum.at, sum.count, width), fraction);
    free(sum.at);
    return negated ? tfx_invert(on, whole) : whole;
}

/* The low `count` digits of a - q b. */
static tfx_number rest_of(const tfx_radix *on, tfx_number a, tfx_number q, tfx_number b, size_t count) {
    terms sum = {0};
    sum.at = tfx_partial_products(on, tfx_resize(on, q, count, false), tfx_negate(on, tfx_resize(on, b, count, false)),
                                  &sum.count);
    sum.capacity = sum.count;
    add_term(on, &sum, a);
    const tfx_number rest = tfx_add_all(on, sum.at, sum.count, count);
    free(sum.at);
    return rest;
}

/* An unsigned number over 2^bits is its high bits, and leaves its low ones. */
static tfx_division split_at(const tfx_radix *on, tfx_number a, size_t bits) {
    const tfx_number low = number_new(on, a.count);
    for (size_t i = 0; i < low.count && i * on->digit_bits < bits; i++)
        low.digits[i] = GRAPH_LOOKUP(on->graph, x, a.digits[i],
                                     x % (INT64_C(1) << smaller(bits - i * on->digit_bits, on->digit_bits)));
    return (tfx_division){tfx_slide(on, a, (int64_t)bits, TFX_ZEROS), low};
}

/* Long division takes a step for each bit of the quotient. The reciprocal costs about as much as this many steps. */
static size_t steps_worth(const tfx_radix *on, bool is_signed) {
    return (on->tree ? 4U : 6U) + is_signed + (on->base == 2);
}

bool tfx_divide_by_public(tfx_division *division, const tfx_radix *on, tfx_number a, tfx_number b, bool is_signed) {
    if (!tfx_is_constant(on, b))
        return false;
    const bool negative = is_signed && 2 * known_digit(on, b, b.count - 1) >= on->base;
    const tfx_number d = tfx_trim(on, negative ? tfx_negate(on, b) : b, false), x = tfx_trim(on, a, is_signed);
    const size_t bits = known_length(on, d), width = x.count * on->digit_bits;
    size_t zeros = 0;
    while (zeros < bits && !known_bit(on, d, zeros))
        zeros++;
    if (!bits) {
        *division = (tfx_division){tfx_public(on, -1, a.count), a};
    } else if (zeros == bits - 1 && (!is_signed || (bits == 1 && !negative))) {
        *division = split_at(on, a, zeros);
    } else if (width + 1 >= bits + steps_worth(on, is_signed)) {
        const size_t q_digits = smaller(divide_up(width + 1 - bits + is_signed, on->digit_bits), a.count);
        const size_t r_digits = smaller(divide_up(bits + is_signed, on->digit_bits), a.count);
        const tfx_number q = tfx_resize(on, quotient(on, x, d, q_digits, is_signed, negative), a.count, is_signed);
        *division = (tfx_division){q, tfx_resize(on, rest_of(on, a, q, b, r_digits), a.count, is_signed)};
    } else {
        return false;
    }
    return true;
}
