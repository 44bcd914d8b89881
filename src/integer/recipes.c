/* The graph of each public operation on integers, in terms of the arithmetic of number.h. */
#include "integer/recipes.h"

/* A number of one digit, for a result that is a single bit. */
static tfx_number wire(const tfx_radix *on, tfx_value bit) {
    const tfx_number number = number_new(on, 1);
    if (number.count)
        number.digits[0] = bit;
    return number;
}

static tfx_value compare(const tfx_radix *on, tfhex_operation op, tfx_number a, tfx_number b, bool is_signed) {
    const bool swapped = op == TFHEX_GREATER || op == TFHEX_LESS_EQUAL;
    const bool negated = op == TFHEX_EQUAL || op == TFHEX_LESS_EQUAL || op == TFHEX_GREATER_EQUAL;
    const tfx_value holds = op == TFHEX_EQUAL || op == TFHEX_NOT_EQUAL
                                ? tfx_differ(on, a, b)
                                : tfx_less(on, swapped ? b : a, swapped ? a : b, is_signed);
    return negated ? GRAPH_SUM(on->graph, 1, {-1, holds}) : holds;
}

/* What a comparison gives for two numbers that differ. */
static bool verdict(tfhex_operation op, bool a_is_less) {
    return op == TFHEX_NOT_EQUAL || (op != TFHEX_EQUAL && a_is_less == (op == TFHEX_LESS || op == TFHEX_LESS_EQUAL));
}

static bool has_noise(const tfx_radix *on, tfx_number x) {
    for (size_t i = 0; i < x.count; i++)
        if (tfx_graph_bounds(on->graph, x.digits[i]).weight > 0)
            return true;
    return false;
}

/*
 * Compares operands of two types, in the type of the one that is not public. The other is cut to that type, and if
 * this changes it, its sign alone decides. For a constant, all that folds.
 */
static tfx_number compare_unlike(const tfx_builder *builder) {
    const tfhex_operation op = builder->operation;
    const size_t own = has_noise(&builder->on, builder->operands[1]), other = 1 - own;
    const tfhex_type type = builder->operand_types[own], foreign = builder->operand_types[other];
    const tfx_radix on = tfx_radix_for(builder, type), from = tfx_radix_for(builder, foreign);
    const bool is_signed = type.encoding == TFHEX_SIGNED;
    const size_t count = larger(type.bits, foreign.bits) / on.digit_bits + 1;
    const tfx_number wide = tfx_convert(&on, &from, builder->operands[other], count, foreign.encoding == TFHEX_SIGNED);
    tfx_number pair[2];
    pair[own] = builder->operands[own];
    pair[other] = tfx_resize(&on, wide, pair[own].count, false);
    const tfx_value outside = tfx_differ(&on, wide, tfx_resize(&on, pair[other], count, is_signed));
    const tfx_value settled =
        GRAPH_LOOKUP(on.graph, negative, tfx_sign(&on, wide), verdict(op, negative == (other == 0)));
    return tfx_choose(&on, outside, wire(&on, settled), wire(&on, compare(&on, op, pair[0], pair[1], is_signed)));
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
    const tfx_number amount = tfx_convert(&builder->on, &from, builder->operands[1], count, false);
    return (is_unbounded(builder->operation) ? tfx_shift_unbounded : tfx_shift)(&builder->on, x, amount, direction,
                                                                                fill);
}

static tfx_number apply_unary(const tfx_builder *builder, tfx_number a) {
    const tfx_radix *on = &builder->on;
    const tfhex_operation op = builder->operation;
    switch (op) {
    case TFHEX_NEGATE:
        return tfx_negate(on, a);
    case TFHEX_ABS:
        return builder->is_signed ? tfx_negate_if(on, tfx_sign(on, a), a) : a;
    case TFHEX_COUNT_ONES:
    case TFHEX_COUNT_ZEROS:
        return tfx_count_ones(on, op == TFHEX_COUNT_ONES ? a : tfx_invert(on, a));
    case TFHEX_LEADING_ZEROS:
    case TFHEX_TRAILING_ZEROS:
        return tfx_count_run(on, a, op == TFHEX_LEADING_ZEROS);
    case TFHEX_LEADING_ONES:
    case TFHEX_TRAILING_ONES:
        return tfx_count_run(on, tfx_invert(on, a), op == TFHEX_LEADING_ONES);
    case TFHEX_ILOG2:
        return tfx_ilog2(on, a, builder->is_signed);
    case TFHEX_REVERSE_BITS:
        return tfx_reverse(on, a);
    default:
        return tfx_invert(on, a);
    }
}

static tfx_number apply(const tfx_builder *builder, tfx_number a, tfx_number b) {
    const tfx_radix *on = &builder->on;
    const tfhex_operation op = builder->operation;
    switch (op) {
    case TFHEX_ADD:
        return tfx_add(on, a, b);
    case TFHEX_SUBTRACT:
        return tfx_subtract(on, a, b);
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
    case TFHEX_BIT_AND:
    case TFHEX_BIT_OR:
    case TFHEX_BIT_XOR:
        return bitwise(on, op, a, b);
    case TFHEX_SHIFT_LEFT:
    case TFHEX_UNBOUNDED_SHIFT_LEFT:
        return shift(builder, a, -1, TFX_ZEROS);
    case TFHEX_SHIFT_RIGHT:
    case TFHEX_UNBOUNDED_SHIFT_RIGHT:
        return shift(builder, a, 1, builder->is_signed ? TFX_SIGN : TFX_ZEROS);
    case TFHEX_ROTATE_LEFT:
        return shift(builder, a, -1, TFX_WRAP);
    case TFHEX_ROTATE_RIGHT:
        return shift(builder, a, 1, TFX_WRAP);
    default:
        if (is_unary(op))
            return apply_unary(builder, a);
        return type_equal(builder->operand_types[0], builder->operand_types[1])
                   ? wire(on, compare(on, op, a, b, builder->is_signed))
                   : compare_unlike(builder);
    }
}

void tfx_recipe_apply(tfx_builder *builder) {
    builder->results[0] = apply(builder, builder->operands[0], builder->operands[1]);
}

/* 1 if the digits of x from place `count` on are not the extension of those below, by zeros or by their sign. */
static tfx_value exceeds(const tfx_radix *on, tfx_number x, size_t count, bool is_signed) {
    const tfx_number flags = number_new(on, larger(x.count, count) - count);
    const tfx_value top = is_signed ? digit_of(x, count - 1) : TFX_ZERO;
    for (size_t i = 0; i < flags.count; i++)
        flags.digits[i] = PAIR_LOOKUP(on, t, top, y, x.digits[count + i], y != (2 * t >= on->base ? on->base - 1 : 0));
    return tfx_any(on, flags.digits, flags.count);
}

/*
 * With one more digit, nothing wraps but a product. Where tfx_product_is_long does not flag that, it needs one more
 * digit too, or two if it is signed.
 */
void tfx_recipe_overflowing(tfx_builder *builder) {
    const tfx_radix *on = &builder->on;
    const tfx_number a = builder->operands[0], b = builder->operands[1];
    const bool is_signed = builder->is_signed, product = builder->operation == TFHEX_MULTIPLY;
    const size_t count = a.count + 1 + (product && is_signed);
    const tfx_number exact = apply(builder, tfx_resize(on, a, count, is_signed), tfx_resize(on, b, count, is_signed));
    const tfx_value flags[] = {exceeds(on, exact, a.count, is_signed),
                               product ? tfx_product_is_long(on, a, b, is_signed) : TFX_ZERO};
    builder->results[0] = tfx_resize(on, exact, a.count, false);
    builder->results[1] = wire(on, tfx_any(on, flags, 2));
}

void tfx_recipe_divide(tfx_builder *builder) {
    const tfx_division division =
        tfx_divide(&builder->on, builder->operands[0], builder->operands[1], builder->is_signed);
    builder->results[0] = division.quotient;
    builder->results[1] = division.remainder;
}

void tfx_recipe_multiply_divide(tfx_builder *builder) {
    const tfx_radix *on = &builder->on;
    const size_t count = builder->operands[0].count;
    if (!tfx_may_multiply_divide(on, count, tfx_is_constant(on, builder->operands[2])))
        return;
    tfx_number wide[3];
    for (size_t i = 0; i < 3; i++)
        wide[i] = tfx_resize(on, builder->operands[i], 2 * count, builder->is_signed);
    const tfx_division division = tfx_divide(on, tfx_multiply(on, wide[0], wide[1]), wide[2], builder->is_signed);
    builder->results[0] = tfx_resize(on, division.quotient, count, false);
}

/* The place of the first flag that is set is the number of zeros before it. */
void tfx_recipe_search(tfx_builder *builder) {
    const tfx_radix *on = &builder->on, counting = tfx_radix_for(builder, builder->operand_types[1]);
    const tfx_number flags = builder->operands[0];
    const tfx_value found[] = {digit_of(builder->operands[2], 0), tfx_any(on, flags.digits, flags.count)};
    builder->results[0] = tfx_tally(&counting, builder->operands[1], tfx_zero_runs(on, found[0], flags, false));
    builder->results[1] = wire(on, tfx_any(on, found, 2));
}

void tfx_recipe_end_search(tfx_builder *builder) {
    tfx_recipe_search(builder);
    const tfx_radix on = tfx_radix_for(builder, builder->result_types[0]);
    builder->results[0] = tfx_choose(&on, digit_of(builder->results[1], 0), builder->results[0],
                                     tfx_public(&on, -1, builder->result_types[0].bits / on.digit_bits));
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
