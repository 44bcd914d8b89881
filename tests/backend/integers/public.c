/* Clear operands: divisors, which go through a reciprocal, left operands, and values of other types. */
#include "integers.h"

static void check_divisor(vector a, clear divisor) {
    vector quotient = blank(), remainder = blank();
    check_divide(&quotient, &remainder, a, present(divisor, TRIVIAL));
}

static void check_every_divisor(tfhex_type type) {
    const vector all = present(clear_every(type), LOOKED_UP);
    const size_t stride = type.bits < 8 || at_full_size() ? 1 : 7;
    for (size_t i = random_below(stride); i < all.values.count; i += stride)
        check_divisor(all, slice(all.values, i, 1));
}

/* A reciprocal that is off shows first at a multiple of the divisor or next to one, and most of all at large ones. */
static void check_near_multiples(clear divisor) {
    const tfhex_type type = divisor.type;
    const clear some = clear_joined(clear_edges(type), clear_random(type, 8));
    const clear multiples = clear_apply(TFHEX_SUBTRACT, some, clear_apply(TFHEX_REMAINDER, some, divisor));
    clear values = some;
    for (int64_t step = -1; step <= 1; step++)
        values = clear_joined(values, clear_apply(TFHEX_ADD, multiples, CLEAR(type, step)));
    check_divisor(present(values, LOOKED_UP), divisor);
}

static void check_some_divisors(tfhex_type type) {
    const clear chosen = clear_joined(clear_edges(type), CLEAR(type, 2, 3, -3, 7, 10, 641, 1001, -1001, 1024, -1024));
    for (size_t i = 0; i < chosen.count; i++)
        if (at_full_size() || random_below(type.bits) < 12)
            check_near_multiples(slice(chosen, i, 1));
    for (size_t i = 0; i < (at_full_size() ? 100 : 2); i++)
        check_near_multiples(clear_apply(TFHEX_SHIFT_RIGHT, clear_random(type, 1), clear_random(UNSIGNED(16), 1)));
}

void clear_divisors(void **state) {
    for_each_type("4bit", (uint32_t[]){1, 2, 4, 6, 8}, 5, check_every_divisor);
    for_each_type("2bit", (uint32_t[]){1, 2, 5}, 3, check_every_divisor);
    for_each_type("6bit", (uint32_t[]){6}, 1, check_every_divisor);
    for_each_type("4bit-turbo", (uint32_t[]){16, 64, 130}, 3, check_some_divisors);
    for_each_type("2bit", (uint32_t[]){21}, 1, check_some_divisors);
    for_each_type("6bit", (uint32_t[]){33}, 1, check_some_divisors);
}

static void check_sides(tfhex_type type) {
    const vector in = present(clear_joined(clear_edges(type), clear_random(type, 4)), LOOKED_UP);
    const clear small = clear_cast(clear_cast(clear_random(type, 1), UNSIGNED(type.bits / 2)), SIGNED(101));
    const clear lists[] = {clear_partners(in.values), clear_random(type, 1), small};
    vector out = blank(), overflow = blank();
    for (tfhex_operation operation = 0; operation < OPERATIONS; operation++)
        for (size_t i = 0; !is_unary(operation) && i < COUNT(lists); i++) {
            if (i < 2 || !is_shift(operation)) /* the type of what is shifted must have whole digits */
                check_with_clear(&out, NULL, operation, in, true, lists[i]);
            if (has_overflow(operation))
                check_with_clear(&out, &overflow, operation, in, random_below(2), lists[i]);
        }
    check_with_clear(&out, NULL, TFHEX_UNBOUNDED_SHIFT_LEFT, in, true, CLEAR(UNSIGNED(24), 1));
}

void clear_operands_on_either_side(void **state) { for_each_type("4bit", (uint32_t[]){2, 14}, 2, check_sides); }

/* The type's edges, and the same values moved by its range, which look like them once they are cut. */
static clear around(tfhex_type type, tfhex_type wide) {
    const clear edges = clear_cast(clear_edges(type), wide);
    const clear range = clear_apply(TFHEX_SHIFT_LEFT, CLEAR(wide, 1), CLEAR(UNSIGNED(16), type.bits));
    return clear_joined(clear_joined(edges, clear_apply(TFHEX_ADD, edges, range)),
                        clear_joined(clear_apply(TFHEX_SUBTRACT, edges, range), clear_edges(wide)));
}

static void check_beyond(tfhex_type type) {
    const clear edges = clear_edges(type), twice = clear_joined(edges, edges);
    const vector in = present(clear_joined(twice, twice), LOOKED_UP);
    const clear values = around(type, SIGNED(type.bits + 67)), amounts = clear_cast(values, UNSIGNED(type.bits + 3));
    vector out = blank();
    for (tfhex_operation operation = 0; operation < OPERATIONS; operation++) {
        if (!is_comparison(operation) && !is_shift(operation))
            continue;
        const clear list = is_shift(operation) ? amounts : values;
        const bool first = is_comparison(operation) && random_below(2);
        check_with_clear(&out, NULL, operation, in, first, list);
        for (size_t i = random_below(8); i < list.count; i += 8)
            check_with_clear(&out, NULL, operation, in, first, slice(list, i, 1));
        if (type.bits < 64)
            check_plain(&out, operation, in, CLEAR(type.encoding == TFHEX_SIGNED ? SIGNED(64) : UNSIGNED(64), 100001));
    }
}

/* A trivial batch of any type may be compared, on either side. */
static void check_unlike(tfhex_type type) {
    const tfhex_type others[] = {WIRES(1), WIRES(9), UNSIGNED(2), SIGNED(4), UNSIGNED(8), SIGNED(8), SIGNED(70)};
    vector out = blank();
    for (size_t i = 0; i < COUNT(others); i++) {
        const vector in = fresh(clear_edges(type));
        for (tfhex_operation operation = TFHEX_EQUAL; is_comparison(operation); operation++) {
            const clear list = random_below(2) ? clear_cast(in.values, others[i]) : clear_edges(others[i]);
            const vector known = present(random_below(2) ? list : slice(list, random_below(EDGES), 1), TRIVIAL);
            const bool first = random_below(2);
            check_apply(&out, operation, first ? known : in, first ? in : known);
        }
    }
}

void clear_values_beyond_the_type(void **state) {
    for_each_type("4bit", (uint32_t[]){1, 2, 6, 64}, 3 + at_full_size(), check_beyond);
    for_each_type("2bit", (uint32_t[]){1, 3}, 2, check_beyond);
    for_each_type("4bit", (uint32_t[]){1, 8}, 2, check_unlike);
    for (uint32_t bits = 64; bits <= TFHEX_INTEGER_MAX_BITS; bits *= 32) {
        const vector in = fresh(clear_edges(UNSIGNED(bits)));
        vector out = blank();
        for (size_t first = 0; first < (size_t)4 * EDGES; first += EDGES)
            check_with_clear(&out, NULL, TFHEX_LESS, in, false,
                             slice(around(UNSIGNED(bits), SIGNED(3000)), first, EDGES));
    }
}
