/* Each result is worked out exactly, and then wrapped. Nothing here knows of digits or carries. */
#include "clear.h"

#include <openssl/bn.h>

static BN_CTX *pool;

/* Begins the work on one value, and gives back the numbers of the last. */
static void begin(void) {
    if (pool)
        BN_CTX_end(pool);
    else
        pool = BN_CTX_new();
    BN_CTX_start(pool);
}

static BIGNUM *number(void) { return BN_CTX_get(pool); }

static BIGNUM *power_of_two(uint32_t exponent) {
    BIGNUM *power = number();
    assert_true(BN_set_bit(power, (int)exponent));
    return power;
}

/* The bits of a number in two's complement. */
static BIGNUM *pattern(const BIGNUM *x, uint32_t bits) {
    BIGNUM *rest = number();
    assert_true(BN_nnmod(rest, x, power_of_two(bits), pool));
    return rest;
}

static BIGNUM *wrapped(const BIGNUM *x, tfhex_type type) {
    BIGNUM *rest = pattern(x, type.bits);
    if (type.encoding == TFHEX_SIGNED && BN_is_bit_set(rest, (int)type.bits - 1))
        assert_true(BN_sub(rest, rest, power_of_two(type.bits)));
    return rest;
}

static BIGNUM *get(clear x, size_t i) {
    return wrapped(BN_lebin2bn((const uint8_t *)value_at(x, i), 8 * (int)value_words(x), number()), x.type);
}

static void put(clear x, size_t i, const BIGNUM *value) {
    const BIGNUM *extended = pattern(wrapped(value, x.type), 64 * (uint32_t)value_words(x));
    assert_true(BN_bn2lebinpad(extended, (uint8_t *)value_at(x, i), 8 * (int)value_words(x)) > 0);
}

static const BIGNUM *small(int64_t value) {
    BIGNUM *x = number();
    assert_true(BN_set_word(x, value < 0 ? 0 - (uint64_t)value : (uint64_t)value));
    BN_set_negative(x, value < 0);
    return x;
}

/* Bit i of a bitwise operation, a shift or a rotation. */
static bool result_bit(tfhex_operation operation, tfhex_type type, const BIGNUM *a, const BIGNUM *b, int by, int i) {
    const int bits = (int)type.bits;
    switch (operation) {
    case TFHEX_BIT_AND:
        return BN_is_bit_set(a, i) && BN_is_bit_set(b, i);
    case TFHEX_BIT_OR:
        return BN_is_bit_set(a, i) || BN_is_bit_set(b, i);
    case TFHEX_BIT_XOR:
        return BN_is_bit_set(a, i) != BN_is_bit_set(b, i);
    case TFHEX_REVERSE_BITS:
        return BN_is_bit_set(a, bits - 1 - i);
    case TFHEX_SHIFT_LEFT:
    case TFHEX_UNBOUNDED_SHIFT_LEFT:
        return i >= by && BN_is_bit_set(a, i - by);
    case TFHEX_SHIFT_RIGHT:
    case TFHEX_UNBOUNDED_SHIFT_RIGHT:
        return i + by < bits ? BN_is_bit_set(a, i + by) : type.encoding == TFHEX_SIGNED && BN_is_bit_set(a, bits - 1);
    case TFHEX_ROTATE_LEFT:
        return BN_is_bit_set(a, (i + bits - by) % bits);
    case TFHEX_ROTATE_RIGHT:
        return BN_is_bit_set(a, (i + by) % bits);
    default:
        return !BN_is_bit_set(a, i);
    }
}

static const BIGNUM *bit_by_bit(tfhex_operation operation, tfhex_type type, const BIGNUM *a, const BIGNUM *b) {
    BIGNUM *result = number();
    const bool too_far = operation >= TFHEX_UNBOUNDED_SHIFT_LEFT && BN_cmp(b, small(type.bits)) >= 0;
    const int by = (int)(too_far ? type.bits : BN_mod_word(b, type.bits));
    for (int i = 0; i < (int)type.bits; i++)
        assert_true(!result_bit(operation, type, a, b, by, i) || BN_set_bit(result, i));
    return result;
}

/* Any of the six counts, of a pattern with that many bits. */
static int count_bits(tfhex_operation operation, const BIGNUM *x, int bits) {
    const bool ones = operation == TFHEX_COUNT_ONES || operation >= TFHEX_LEADING_ONES;
    const bool leading = operation == TFHEX_LEADING_ZEROS || operation == TFHEX_LEADING_ONES;
    int count = 0;
    for (int i = 0; i < bits; i++) {
        if (BN_is_bit_set(x, leading ? bits - 1 - i : i) == ones)
            count++;
        else if (operation >= TFHEX_LEADING_ZEROS)
            break;
    }
    return count;
}

static const BIGNUM *quotient(const BIGNUM *a, const BIGNUM *b) {
    BIGNUM *result = number();
    return !BN_is_zero(b) && BN_div(result, NULL, a, b, pool) ? result : small(-1);
}

static const BIGNUM *exact(tfhex_operation operation, clear left, clear right, size_t i) {
    const BIGNUM *a = get(left, i), *b = get(right, i);
    const int order = BN_cmp(a, b);
    const bool truths[] = {order == 0, order != 0, (order < 0), order <= 0, (order > 0), order >= 0};
    BIGNUM *result = number();
    if (is_comparison(operation))
        return small(truths[operation - TFHEX_EQUAL]);
    if (operation >= TFHEX_COUNT_ONES && operation <= TFHEX_TRAILING_ONES)
        return small(count_bits(operation, pattern(a, left.type.bits), (int)left.type.bits));
    switch (operation) {
    case TFHEX_ADD:
        return BN_add(result, a, b) ? result : NULL;
    case TFHEX_SUBTRACT:
        return BN_sub(result, a, b) ? result : NULL;
    case TFHEX_NEGATE:
        return BN_sub(result, small(0), a) ? result : NULL;
    case TFHEX_MULTIPLY:
        return BN_mul(result, a, b, pool) ? result : NULL;
    case TFHEX_DIVIDE:
        return quotient(a, b);
    case TFHEX_ABS:
        return BN_is_negative(a) && BN_sub(result, small(0), a) ? result : a;
    case TFHEX_ILOG2:
        return small(BN_is_negative(a) ? -1 : BN_num_bits(a) - 1);
    case TFHEX_REMAINDER:
        return !BN_is_zero(b) && BN_div(NULL, result, a, b, pool) ? result : a;
    case TFHEX_MIN:
        return order < 0 ? a : b;
    case TFHEX_MAX:
        return order < 0 ? b : a;
    default:
        return bit_by_bit(operation, left.type, pattern(a, left.type.bits), pattern(b, right.type.bits));
    }
}

static size_t broadcast(size_t a, size_t b) { return a == 1 ? b : a; }

clear clear_of(tfhex_type type, const int64_t *numbers, size_t count) {
    const clear x = clear_zeros(type, count);
    for (size_t i = 0; i < count; i++) {
        begin();
        put(x, i, small(numbers[i]));
    }
    return x;
}

clear clear_apply(tfhex_operation operation, clear a, clear b) {
    const clear result = clear_zeros(is_comparison(operation) ? WIRES(1) : a.type, broadcast(a.count, b.count));
    for (size_t i = 0; i < result.count; i++) {
        begin();
        put(result, i, exact(operation, a, b, i));
    }
    return result;
}

clear clear_overflow(tfhex_operation operation, clear a, clear b) {
    const clear flags = clear_zeros(WIRES(1), broadcast(a.count, b.count));
    for (size_t i = 0; i < flags.count; i++) {
        begin();
        const BIGNUM *result = exact(operation, a, b, i);
        flags.words[i] = BN_cmp(result, wrapped(result, a.type)) != 0;
    }
    return flags;
}

clear clear_multiply_divide(clear a, clear b, clear c) {
    const clear result = clear_zeros(a.type, broadcast(a.count, broadcast(b.count, c.count)));
    for (size_t i = 0; i < result.count; i++) {
        begin();
        put(result, i, quotient(exact(TFHEX_MULTIPLY, a, b, i), get(c, i)));
    }
    return result;
}

clear clear_select(clear condition, clear if_true, clear if_false) {
    const clear result =
        clear_zeros(if_true.type, broadcast(condition.count, broadcast(if_true.count, if_false.count)));
    for (size_t i = 0; i < result.count; i++) {
        begin();
        put(result, i, get(*value_at(condition, i) ? if_true : if_false, i));
    }
    return result;
}

clear clear_cast(clear x, tfhex_type type) {
    const clear result = clear_zeros(type, x.count);
    for (size_t i = 0; i < x.count; i++) {
        begin();
        put(result, i, get(x, i));
    }
    return result;
}

clear clear_sum(clear x) {
    clear sum = clear_zeros(x.type, 1);
    for (size_t i = 0; i < x.count; i++)
        sum = clear_apply(TFHEX_ADD, sum, slice(x, i, 1));
    return sum;
}
