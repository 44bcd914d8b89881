/* The graph of each public operation on integers, in terms of the arithmetic of number.h. */
#include "integer/recipes.h"

/* A number of one digit, for a result that is a single bit. */
static tfx_number wire(const tfx_radix *on, tfx_value bit) {
    const tfx_number number = number_new(on, 1);
    if (number.count)
        number.digits[0] = bit;
    return number;
}

static tfx_number comparison(const tfx_builder *builder, tfhex_operation op, tfx_number a, tfx_number b) {
    const tfx_radix *on = &builder->on;
    const bool swapped = op == TFHEX_GREATER || op == TFHEX_LESS_EQUAL;
    const bool negated = op == TFHEX_EQUAL || op == TFHEX_LESS_EQUAL || op == TFHEX_GREATER_EQUAL;
    const tfx_value holds = op == TFHEX_EQUAL || op == TFHEX_NOT_EQUAL
                                ? tfx_differ(on, a, b)
                                : tfx_less(on, swapped ? b : a, swapped ? a : b, builder->is_signed);
    return wire(on, negated ? GRAPH_SUM(on->graph, 1, {-1, holds}) : holds);
}

static tfx_number bitwise(const tfx_radix *on, tfhex_operation op, tfx_number a, tfx_number b) {
    const tfx_number result = number_new(on, a.count);
    for (size_t i = 0; i < result.count; i++)
        result.digits[i] = PAIR_LOOKUP(on, x, a.digits[i], y, digit_of(b, i),
                                       op == TFHEX_BIT_AND  ? x & y
                                       : op == TFHEX_BIT_OR ? x | y
                                                            : x ^ y);
    return result;
}

/* Moves x by the second operand, whose digits may be of another size. */
static tfx_number shift(const tfx_builder *builder, tfx_number x, int64_t direction, tfx_fill fill) {
    const tfhex_type type = builder->operand_types[1];
    const tfx_radix from = tfx_radix_for(builder, type);
    const size_t count = divide_up(type.bits, builder->on.digit_bits);
    return tfx_shift(&builder->on, x, tfx_convert(&builder->on, &from, builder->operands[1], count, false), direction,
                     fill);
}

static tfx_number apply(const tfx_builder *builder, tfx_number a, tfx_number b) {
    const tfx_radix *on = &builder->on;
    const tfhex_operation op = builder->operation;
    switch (op) {
    case TFHEX_ADD:
        return tfx_add(on, a, b);
    case TFHEX_SUBTRACT:
        return tfx_subtract(on, a, b);
    case TFHEX_NEGATE:
        return tfx_subtract(on, number_new(on, a.count), a);
    case TFHEX_MULTIPLY:
        return tfx_multiply(on, a, b);
    case TFHEX_DIVIDE:
        return tfx_divide(on, a, b, builder->is_signed).quotient;
    case TFHEX_REMAINDER:
        return tfx_divide(on, a, b, builder->is_signed).remainder;
    case TFHEX_MIN:
        return tfx_choose(on, tfx_less(on, a, b, builder->is_signed), a, b);
    case TFHEX_MAX:
        return tfx_choose(on, tfx_less(on, a, b, builder->is_signed), b, a);
    case TFHEX_BIT_NOT:
        return tfx_invert(on, a);
    case TFHEX_SHIFT_LEFT:
        return shift(builder, a, -1, TFX_ZEROS);
    case TFHEX_SHIFT_RIGHT:
        return shift(builder, a, 1, builder->is_signed ? TFX_SIGN : TFX_ZEROS);
    case TFHEX_ROTATE_LEFT:
        return shift(builder, a, -1, TFX_WRAP);
    case TFHEX_ROTATE_RIGHT:
        return shift(builder, a, 1, TFX_WRAP);
    default:
        return is_comparison(op) ? comparison(builder, op, a, b) : bitwise(on, op, a, b);
    }
}

void tfx_recipe_apply(tfx_builder *builder) {
    builder->results[0] = apply(builder, builder->operands[0], builder->operands[1]);
}

/*
 * With one more digit, nothing wraps. The true result overflows if that digit is not the zero or sign extension of the
 * rest.
 */
void tfx_recipe_overflowing(tfx_builder *builder) {
    const tfx_radix *on = &builder->on;
    const size_t count = builder->operands[0].count;
    const tfx_number exact = apply(builder, tfx_resize(on, builder->operands[0], count + 1, builder->is_signed),
                                   tfx_resize(on, builder->operands[1], count + 1, builder->is_signed));
    builder->results[0] = tfx_resize(on, exact, count, false);
    const tfx_value top = builder->is_signed ? top_digit(builder->results[0]) : TFX_ZERO;
    builder->results[1] =
        wire(on, PAIR_LOOKUP(on, x, top, y, top_digit(exact), y != (2 * x >= on->base ? on->base - 1 : 0)));
}

void tfx_recipe_divide(tfx_builder *builder) {
    const tfx_division division =
        tfx_divide(&builder->on, builder->operands[0], builder->operands[1], builder->is_signed);
    builder->results[0] = division.quotient;
    builder->results[1] = division.remainder;
}

void tfx_recipe_select(tfx_builder *builder) {
    builder->results[0] =
        tfx_choose(&builder->on, digit_of(builder->operands[2], 0), builder->operands[0], builder->operands[1]);
}

void tfx_recipe_cast(tfx_builder *builder) {
    const tfhex_type type = builder->result_types[0];
    const tfx_radix to = tfx_radix_for(builder, type);
    builder->results[0] =
        tfx_convert(&to, &builder->on, builder->operands[0], type.bits / to.digit_bits, builder->is_signed);
}
