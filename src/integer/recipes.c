#include "integer/recipes.h"

#include "base/memory.h"

#include <stdlib.h>

static tfx_number wire(const tfx_radix *on, tfx_value bit) {
    const tfx_number number = number_new(on, 1);
    if (number.count)
        number.digits[0] = bit;
    return number;
}

static tfx_number comparison(const tfx_desk *desk, tfhex_operation op, tfx_number a, tfx_number b) {
    const tfx_radix *on = &desk->on;
    const bool swapped = op == TFHEX_GREATER || op == TFHEX_LESS_EQUAL;
    const bool negated = op == TFHEX_EQUAL || op == TFHEX_LESS_EQUAL || op == TFHEX_GREATER_EQUAL;
    const tfx_value holds = op == TFHEX_EQUAL || op == TFHEX_NOT_EQUAL
                                ? tfx_differ(on, a, b)
                                : tfx_less(on, swapped ? b : a, swapped ? a : b, desk->is_signed);
    return wire(on, negated ? PLAN_SUM(on->plan, 1, {-1, holds}) : holds);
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

static tfx_number shift(const tfx_desk *desk, tfx_number x, int64_t direction, tfx_fill fill) {
    const tfhex_type type = desk->task->operands[1].batch->type;
    const tfx_radix from = tfx_radix_for(desk, type);
    const size_t count = divide_up(type.bits, desk->on.digit_bits);
    return tfx_shift(&desk->on, x, tfx_convert(&desk->on, &from, desk->operands[1], count, false), direction, fill);
}

static tfx_number apply(const tfx_desk *desk, tfx_number a, tfx_number b) {
    const tfx_radix *on = &desk->on;
    const tfhex_operation op = desk->task->operation;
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
        return tfx_divide(on, a, b, desk->is_signed).quotient;
    case TFHEX_REMAINDER:
        return tfx_divide(on, a, b, desk->is_signed).remainder;
    case TFHEX_MIN:
        return tfx_choose(on, tfx_less(on, a, b, desk->is_signed), a, b);
    case TFHEX_MAX:
        return tfx_choose(on, tfx_less(on, a, b, desk->is_signed), b, a);
    case TFHEX_BIT_NOT:
        return tfx_invert(on, a);
    case TFHEX_SHIFT_LEFT:
        return shift(desk, a, -1, TFX_ZEROS);
    case TFHEX_SHIFT_RIGHT:
        return shift(desk, a, 1, desk->is_signed ? TFX_SIGN : TFX_ZEROS);
    case TFHEX_ROTATE_LEFT:
        return shift(desk, a, -1, TFX_WRAP);
    case TFHEX_ROTATE_RIGHT:
        return shift(desk, a, 1, TFX_WRAP);
    default:
        return is_comparison(op) ? comparison(desk, op, a, b) : bitwise(on, op, a, b);
    }
}

void tfx_recipe_apply(tfx_desk *desk) { desk->results[0] = apply(desk, desk->operands[0], desk->operands[1]); }

/* With one more digit nothing wraps. The result did if that digit is not its extension. */
void tfx_recipe_overflowing(tfx_desk *desk) {
    const tfx_radix *on = &desk->on;
    const size_t count = desk->operands[0].count;
    const tfx_number exact = apply(desk, tfx_resize(on, desk->operands[0], count + 1, desk->is_signed),
                                   tfx_resize(on, desk->operands[1], count + 1, desk->is_signed));
    desk->results[0] = tfx_resize(on, exact, count, false);
    const tfx_value top = desk->is_signed ? top_digit(desk->results[0]) : TFX_ZERO;
    desk->results[1] =
        wire(on, PAIR_LOOKUP(on, x, top, y, top_digit(exact), y != (2 * x >= on->base ? on->base - 1 : 0)));
}

void tfx_recipe_divide(tfx_desk *desk) {
    const tfx_division division = tfx_divide(&desk->on, desk->operands[0], desk->operands[1], desk->is_signed);
    desk->results[0] = division.quotient;
    desk->results[1] = division.remainder;
}

void tfx_recipe_select(tfx_desk *desk) {
    desk->results[0] = tfx_choose(&desk->on, digit_of(desk->operands[2], 0), desk->operands[0], desk->operands[1]);
}

void tfx_recipe_cast(tfx_desk *desk) {
    const tfhex_type type = desk->task->results[0].type;
    const tfx_radix to = tfx_radix_for(desk, type);
    desk->results[0] = tfx_convert(&to, &desk->on, desk->operands[0], type.bits / to.digit_bits, desk->is_signed);
}

void tfx_recipe_sum(tfx_desk *desk) {
    const size_t width = desk->task->results[0].type.bits / desk->on.digit_bits,
                 count = desk->operands[0].count / width;
    tfx_number *values = NULL;
    if (!tfx_plan_note(desk->on.plan, ALLOCATE(values, count)))
        return;
    for (size_t i = 0; i < count; i++)
        values[i] = (tfx_number){desk->operands[0].digits + i * width, width};
    desk->results[0] = tfx_add_all(&desk->on, values, count, width);
    free(values);
}
