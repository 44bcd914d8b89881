/* Operations that turn on where bits are set: counts, products at their limits, and searches. */
#include "integers.h"

/* Every power of two, that less one, and the complements of both. */
static clear steps(tfhex_type type) {
    int64_t *places = scratch(type.bits, sizeof *places);
    for (int64_t i = 0; i < type.bits; i++)
        places[i] = i;
    const clear powers = clear_apply(TFHEX_SHIFT_LEFT, CLEAR(type, 1), clear_of(UNSIGNED(16), places, type.bits));
    const clear both = clear_joined(powers, clear_apply(TFHEX_SUBTRACT, powers, CLEAR(type, 1)));
    return clear_joined(both, clear_apply(TFHEX_BIT_NOT, both, both));
}

static void check_counts(tfhex_type type) {
    const vector a = present(steps(type), LOOKED_UP);
    vector out = blank();
    for (tfhex_operation operation = TFHEX_ABS; is_unary(operation); operation++)
        check_apply(&out, operation, a, a);
}

void bit_counts(void **state) {
    for_each_type("4bit-turbo", (uint32_t[]){12, 52, 64}, 3, check_counts);
    for_each_type("2bit", (uint32_t[]){17}, 1, check_counts);
    for_each_type("6bit", (uint32_t[]){33}, 1, check_counts);
}

/* Each partner is the greatest or least factor whose product fits, or a neighbour of that. */
static void check_brink(tfhex_type type) {
    const clear a = clear_joined(steps(type), clear_random(type, 8));
    const clear greatest = type.encoding == TFHEX_SIGNED ? slice(clear_edges(type), 5, 1) : CLEAR(type, -1);
    const clear limit = clear_apply(TFHEX_DIVIDE, greatest, a);
    const clear beyond = clear_apply(TFHEX_ADD, limit, CLEAR(type, 1));
    const clear partners[] = {limit, beyond, clear_apply(TFHEX_BIT_NOT, limit, limit),
                              clear_apply(TFHEX_SUBTRACT, CLEAR(type, -2), limit)};
    vector out = blank(), overflow = blank();
    for (size_t i = 0; i < COUNT(partners); i++)
        check_overflowing(&out, &overflow, TFHEX_MULTIPLY, present(a, LOOKED_UP), present(partners[i], LOOKED_UP));
}

void products_at_the_brink(void **state) {
    for_each_type("4bit-turbo", (uint32_t[]){6, 16}, 2, check_brink);
    for_each_type("2bit", (uint32_t[]){7}, 1, check_brink);
    for_each_type("6bit", (uint32_t[]){9}, 1, check_brink);
}

/* From this width on, products in base 4 are recoded. A factor may have any form, or be a narrow one extended. */
static void check_recoded(tfhex_type type) {
    const clear a = clear_joined(clear_edges(type), clear_random(type, 8));
    vector out = blank(), wide = blank(), overflow = blank();
    for (form how = FRESH; how < FORMS; how++)
        check_apply(&out, TFHEX_MULTIPLY, present(a, how), present(clear_partners(a), (form)random_below(FORMS)));
    check_overflowing(&out, &overflow, TFHEX_MULTIPLY, present(a, LOOKED_UP), fresh(clear_partners(a)));
    check_cast(&wide, fresh(a), SIGNED(50));
    check_apply(&out, TFHEX_MULTIPLY, wide, wide);
}

void recoded_products(void **state) {
    static const double budgets[] = {2.01, 3.01, 5.01};
    for (size_t i = 0; i < COUNT(budgets) * COUNT(strategies); i++) {
        end_party(NULL);
        us = oracle_custom(4, 4, budgets[i / 2], strategies[i % 2]);
        describe("%s, with a budget of %g", strategies[i % 2], budgets[i / 2]);
        check_recoded(UNSIGNED(32));
        check_recoded(SIGNED(32));
    }
}

static void check_divided(tfhex_type type) {
    clear a, b;
    clear_pairs(&a, &b, type.bits <= 4 ? clear_every(type) : slice(clear_edges(type), 0, EDGES / 2));
    const vector x = present(a, LOOKED_UP), y = present(b, LOOKED_UP);
    const clear divisors = clear_joined(clear_edges(type), CLEAR(type, 3, 1001));
    vector out = blank();
    check_multiply_divide(&out, x, y, present(clear_partners(b), LOOKED_UP));
    check_multiply_divide(&out, x, y, fresh(CLEAR(type, 0)));
    for (size_t i = 0; i < divisors.count; i++)
        if (random_below(type.bits) < 8)
            check_multiply_divide(&out, x, y, present(slice(divisors, i, 1), TRIVIAL));
}

void divided_products(void **state) {
    for_each_type("4bit", (uint32_t[]){1, 2, 4, 16}, 4, check_divided);
    for_each_type("2bit", (uint32_t[]){1, 5}, 2, check_divided);
    for_each_type("6bit", (uint32_t[]){12}, 1, check_divided);
    use_oracle("4bit-turbo", "");
    const vector a = fresh(clear_edges(UNSIGNED(64)));
    vector out = blank();
    check_multiply_divide(&out, a, a, fresh(clear_partners(a.values)));
    check_multiply_divide(&out, a, a, present(CLEAR(UNSIGNED(64), 1000000007), TRIVIAL));
}

static void check_searches(tfhex_type type) {
    const tfhex_type places[] = {WIRES(8), UNSIGNED(66), SIGNED(12)};
    const size_t counts[] = {1, 2, 6, 31, 255};
    vector place = blank(), found = blank();
    for (size_t i = 0; i < COUNT(counts); i++) {
        const vector in = present(clear_random(type, counts[i]), LOOKED_UP);
        const clear sought[] = {slice(in.values, random_below(counts[i]), 1), slice(in.values, counts[i] - 1, 1),
                                clear_random(type, 1)};
        for (size_t j = 0; j < COUNT(sought); j++)
            check_find(&place, &found, in, present(sought[j], (i + j) % 2 ? TRIVIAL : FRESH), places[(i + j) % 3]);
    }
}

/* The vector takes three chunks. Its 1 is in the last, its 2 in the last two, and its 3 in the first and last. */
static void check_long_search(void) {
    enum { VALUES = 33000 };
    const clear values = clear_zeros(UNSIGNED(4), VALUES);
    values.words[VALUES - 1] = 1;
    values.words[16384] = values.words[32768] = 2;
    values.words[16383] = values.words[32769] = 3;
    const vector in = fresh(values);
    vector place = blank(), found = blank();
    for (int64_t sought = 1; sought <= 4; sought++)
        check_find(&place, &found, in, fresh(CLEAR(UNSIGNED(4), sought)), UNSIGNED(16));
}

void searches(void **state) {
    for_each_type("4bit", (uint32_t[]){1, 12}, 2, check_searches);
    for_each_type("2bit", (uint32_t[]){6}, 1, check_searches);
    for_each_type("6bit", (uint32_t[]){6}, 1, check_searches);
    use_oracle("4bit-turbo", "carries=tree");
    check_long_search();
}
