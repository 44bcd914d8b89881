/*
 * Moving bits by public amounts: single bits, casts, changes of base, reversal and shifts.
 *
 * Moving by whole digits only renames values, and takes no lookup. Otherwise a digit of the result straddles two digits
 * of the operand, and is one lookup of that pair. A change of base goes through single bits.
 */
#include "integer/number.h"

tfx_value tfx_bit(const tfx_radix *on, tfx_number x, size_t place) {
    return GRAPH_LOOKUP(on->graph, v, digit_of(x, place / on->digit_bits), v >> place % on->digit_bits & 1);
}

tfx_value tfx_sign(const tfx_radix *on, tfx_number x) {
    return GRAPH_LOOKUP(on->graph, v, top_digit(x), 2 * v >= on->base);
}

/* The digit that extends x upwards: B - 1 if x is signed and negative, and 0 otherwise. */
static tfx_value extension(const tfx_radix *on, tfx_number x, bool is_signed) {
    return is_signed ? GRAPH_LOOKUP(on->graph, negative, tfx_sign(on, x), negative ? on->base - 1 : 0) : TFX_ZERO;
}

tfx_number tfx_resize(const tfx_radix *on, tfx_number x, size_t count, bool is_signed) {
    const tfx_value above = extension(on, x, is_signed);
    const tfx_number resized = number_new(on, count);
    for (size_t i = 0; i < resized.count; i++)
        resized.digits[i] = i < x.count ? x.digits[i] : above;
    return resized;
}

/* Equal values of a graph have one number, so a digit that a resize made is recognised by making it again. */
tfx_number tfx_trim(const tfx_radix *on, tfx_number x, bool is_signed) {
    while (x.count > 1 && top_digit(x) == extension(on, (tfx_number){x.digits, x.count - 1}, is_signed))
        x.count--;
    return x;
}

tfx_number tfx_convert(const tfx_radix *to, const tfx_radix *from, tfx_number x, size_t count, bool is_signed) {
    x = tfx_resize(from, x, divide_up(count * to->digit_bits, from->digit_bits), is_signed);
    if (to->base == from->base)
        return x;
    const tfx_number converted = number_new(to, count);
    for (size_t i = 0; i < converted.count; i++) {
        tfx_value digit = TFX_ZERO;
        for (size_t bit = to->digit_bits; bit-- > 0;)
            digit = tfx_append_bit(to, digit, tfx_bit(from, x, i * to->digit_bits + bit));
        converted.digits[i] = tfx_clean(to, digit);
    }
    return converted;
}

tfx_number tfx_invert(const tfx_radix *on, tfx_number x) {
    const tfx_number inverted = number_new(on, x.count);
    for (size_t i = 0; i < inverted.count; i++)
        inverted.digits[i] = GRAPH_SUM(on->graph, on->base - 1, {-1, x.digits[i]});
    return inverted;
}

static int64_t reversed(int64_t digit, unsigned bits) {
    int64_t result = 0;
    for (unsigned bit = 0; bit < bits; bit++)
        result = 2 * result + (digit >> bit & 1);
    return result;
}

tfx_number tfx_reverse(const tfx_radix *on, tfx_number x) {
    const tfx_number result = number_new(on, x.count);
    for (size_t i = 0; i < result.count; i++)
        result.digits[i] = GRAPH_LOOKUP(on->graph, digit, x.digits[x.count - 1 - i], reversed(digit, on->digit_bits));
    return result;
}

static int64_t floor_modulo(int64_t x, int64_t modulus) { return (x % modulus + modulus) % modulus; }

/* The digit of x at any place, even outside it. `above` is its extension. */
static tfx_value digit_at(tfx_number x, int64_t place, tfx_fill fill, tfx_value above) {
    if (fill == TFX_WRAP)
        return x.digits[floor_modulo(place, (int64_t)x.count)];
    return place < 0 ? TFX_ZERO : (size_t)place < x.count ? x.digits[place] : above;
}

tfx_number tfx_slide(const tfx_radix *on, tfx_number x, int64_t offset, tfx_fill fill) {
    const int64_t bits = floor_modulo(offset, on->digit_bits), digits = (offset - bits) / on->digit_bits;
    const tfx_value above = extension(on, x, fill == TFX_SIGN);
    const tfx_number slid = number_new(on, x.count);
    for (size_t i = 0; i < slid.count; i++) {
        const tfx_value lower = digit_at(x, (int64_t)i + digits, fill, above);
        const tfx_value upper = digit_at(x, (int64_t)i + digits + 1, fill, above);
        slid.digits[i] =
            bits ? PAIR_LOOKUP(on, low, lower, high, upper, ((high * on->base + low) >> bits) % on->base) : lower;
    }
    return slid;
}
