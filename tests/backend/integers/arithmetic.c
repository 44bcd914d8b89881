/* Each operation on each type, with each way to carry. */
#include "integers.h"

#include "params/params.h"

void for_each_type(const char *set, const uint32_t *bits, size_t count, void (*check)(tfhex_type type)) {
    for (size_t strategy = 0; strategy < COUNT(strategies); strategy++) {
        use_oracle(set, strategies[strategy]);
        for (size_t i = 0; i < count; i++)
            for (tfhex_encoding encoding = TFHEX_UNSIGNED; encoding <= TFHEX_WIRES; encoding++) {
                const tfhex_type type = {encoding, bits[i]};
                if (tfhex_type_rows(&(size_t){0}, us.params, type) == TFHEX_OK)
                    check(type);
                end_test(NULL);
            }
    }
}

static void check_pairs(clear values) {
    clear a, b;
    clear_pairs(&a, &b, values);
    check_every_call(present(a, LOOKED_UP), present(b, LOOKED_UP));
}

static void check_all(tfhex_type type) { check_pairs(clear_every(type)); }

void all_small_values(void **state) { for_each_type("4bit", (uint32_t[]){1, 2, 3, 4}, 4, check_all); }

/* Unless the run is to be large, a wide type takes the pairs of half the edges, and wires stop at 64. */
static void check_samples(tfhex_type type) {
    const bool brief = !at_full_size();
    if (brief && type.encoding == TFHEX_WIRES && type.bits > 64)
        return;
    clear a, b;
    clear_pairs(&a, &b, slice(clear_edges(type), 0, brief && type.bits > 32 ? EDGES / 2 : EDGES));
    const clear more = clear_random(type, 4 + (brief ? 1024 : 16384) / type.bits);
    check_every_call(present(clear_joined(a, more), LOOKED_UP),
                     present(clear_joined(b, clear_partners(more)), LOOKED_UP));
}

void edge_and_random_values(void **state) {
    const uint32_t widths[] = {6, 8, 10, 16, 32, 64, 128, 256, 160};
    for_each_type("4bit", widths, COUNT(widths) - !at_full_size(), check_samples);
}

static void check_cheap_operations(tfhex_type type) {
    if (type.encoding != TFHEX_SIGNED && type.bits > 160 && !at_full_size())
        return;
    const vector a = fresh(clear_random(type, 2)), b = fresh(clear_partners(a.values));
    vector out = blank();
    for (tfhex_operation operation = 0; operation < OPERATIONS; operation++)
        if (operation < TFHEX_MULTIPLY || (operation > TFHEX_REMAINDER && (type.bits <= 160 || operation % 4 == 0)))
            check_apply(&out, operation, a, b);
}

void the_greatest_widths(void **state) {
    for_each_type("4bit", (uint32_t[]){160, TFHEX_INTEGER_MAX_BITS}, 2, check_cheap_operations);
}

static void check_briefly(tfhex_type type) {
    const clear a = clear_random(type, 8);
    check_every_call(present(a, LOOKED_UP), present(clear_partners(a), LOOKED_UP));
}

void other_sets(void **state) {
    for (size_t i = 0; tfhex_params_builtin(i); i++)
        for_each_type(tfhex_params_builtin(i), (uint32_t[]){12}, 1, check_briefly);
    for_each_type("2bit", (uint32_t[]){1, 2, 3}, 3, check_all);
    for_each_type("2bit", (uint32_t[]){8}, 1, check_samples);
    for_each_type("6bit", (uint32_t[]){3}, 1, check_all);
    for_each_type("6bit", (uint32_t[]){66}, 1, check_briefly);
}

/* A clear value that all instances share is folded into the graph, so each value gives another graph. */
static void check_clear(tfhex_type type) {
    const vector a = present(clear_random(type, 6), LOOKED_UP), edges = fresh(clear_edges(type));
    const clear each = clear_partners(a.values), small = CLEAR(type, 3, 4, 10, -8);
    vector out = blank();
    for (tfhex_operation operation = 0; operation < OPERATIONS; operation++) {
        if (is_unary(operation))
            continue;
        check_plain(&out, operation, a, each);
        for (size_t i = 0; i < EDGES; i++)
            if (type.bits <= 8 || at_full_size() || random_below(type.bits / 2) < 2) {
                check_plain(&out, operation, edges, slice(edges.values, i, 1));
                check_plain(&out, operation, a, i < each.count ? slice(each, i, 1) : slice(small, i % small.count, 1));
            }
    }
}

void clear_operands(void **state) { for_each_type("4bit", (uint32_t[]){2, 8, 66}, 3, check_clear); }

static void check_shifts(tfhex_type type) {
    const tfhex_type amounts[] = {WIRES(1), WIRES(7), SIGNED(2), SIGNED(4), UNSIGNED(8), SIGNED(16), UNSIGNED(72)};
    const vector a = fresh(clear_random(type, EDGES)), one = fresh(clear_random(type, 1));
    vector out = blank();
    for (tfhex_operation operation = TFHEX_SHIFT_LEFT; operation < OPERATIONS; operation++) {
        if (!is_shift(operation))
            continue;
        for (size_t i = 0; i < COUNT(amounts); i++)
            check_apply(&out, operation, a, fresh(i % 2 ? clear_edges(amounts[i]) : clear_random(amounts[i], EDGES)));
        for (int64_t by = 0; by <= type.bits; by++) {
            check_plain(&out, operation, one, CLEAR(type, by));
            check_apply(&out, operation, one, fresh(CLEAR(UNSIGNED(8), by)));
        }
    }
}

void shift_amounts(void **state) { for_each_type("4bit", (uint32_t[]){1, 6, 16}, 3, check_shifts); }

static void check_casts(tfhex_type from) {
    const tfhex_type types[] = {WIRES(1),     WIRES(7),   WIRES(65),    UNSIGNED(6),
                                UNSIGNED(12), SIGNED(12), UNSIGNED(66), SIGNED(258)};
    const vector edges = fresh(clear_edges(from)), others = present(clear_random(from, 4), LOOKED_UP);
    vector out = blank();
    for (size_t i = 0; i < COUNT(types); i++) {
        check_cast(&out, edges, types[i]);
        check_cast(&out, others, types[i]);
    }
    check_cast(&out, others, from);
}

void casts(void **state) {
    for_each_type("4bit", (uint32_t[]){1, 2, 7, 12, 64, 128}, 6, check_casts);
    for_each_type("2bit", (uint32_t[]){1, 12}, 2, check_casts);
    for_each_type("6bit", (uint32_t[]){12}, 1, check_casts);
}

static void check_sums(tfhex_type type) {
    const size_t counts[] = {0, 1, 2, 3, 5, 6, 7, 16, 33, 2000 / type.bits};
    vector out = blank();
    for (size_t i = 0; i < COUNT(counts); i++) {
        const clear zeros = clear_zeros(type, counts[i]);
        check_sum(&out, present(clear_random(type, counts[i]), (form)random_below(FORMS)));
        check_sum(&out, fresh(clear_apply(TFHEX_BIT_NOT, zeros, zeros)));
    }
}

void sums(void **state) {
    for_each_type("4bit", (uint32_t[]){2, 8, 64}, 3, check_sums);
    for_each_type("2bit", (uint32_t[]){8}, 1, check_sums);
    for_each_type("6bit", (uint32_t[]){12}, 1, check_sums);
}

static void check_forms(tfhex_type type) {
    vector out = blank();
    for (form how = FRESH; how < FORMS; how++) {
        const clear a = clear_random(type, random_width(6));
        const vector pair[] = {present(a, how), present(clear_partners(a), (form)random_below(FORMS))};
        const bool swapped = random_below(2);
        check_every_call(pair[swapped], pair[!swapped]);
        check_cast(&out, present(a, how), SIGNED(24));
        check_cast(&out, present(a, how), WIRES(5));
    }
}

void operands_in_every_form(void **state) {
    for_each_type("4bit", (uint32_t[]){2, 10}, 2, check_forms);
    for_each_type("2bit", (uint32_t[]){7}, 1, check_forms);
    for_each_type("6bit", (uint32_t[]){9}, 1, check_forms);
}

static void check_custom(tfhex_type type) {
    vector out = blank();
    for (form how = FRESH; how < (us.params->carry_modulus > 1 ? FORMS : CARRYING); how++) {
        const vector a = present(clear_random(type, 5), how), b = present(clear_partners(a.values), LOOKED_UP);
        if (how == LOOKED_UP || at_full_size() || random_below(4) == 0)
            check_every_call(a, b);
        check_plain(&out, (tfhex_operation)random_below(TFHEX_NEGATE), a, slice(b.values, 0, 1));
        check_apply(&out, TFHEX_ROTATE_LEFT, a, fresh(clear_random(WIRES(5), 5)));
        check_sum(&out, a);
        check_cast(&out, a, WIRES(13));
        check_cast(&out, out, SIGNED(12));
    }
}

/* The moduli that a search gives for 2 to 8 bits, and some that only a file can, with little weight to spare. */
void custom_sets(void **state) {
    static const unsigned moduli[][2] = {{2, 2},   {4, 2}, {4, 4},  {8, 4},  {8, 8}, {16, 8},
                                         {16, 16}, {4, 1}, {16, 1}, {2, 16}, {4, 16}};
    static const double budgets[] = {2.01, 3.01, 4.5, 7.5, 40};
    for (size_t i = 0; i < COUNT(moduli); i++)
        for (size_t j = 0; j < (at_full_size() ? COUNT(budgets) : 1); j++)
            for (size_t strategy = 0; strategy < COUNT(strategies); strategy++) {
                end_party(NULL);
                us = oracle_custom(moduli[i][0], moduli[i][1], budgets[j], strategies[strategy]);
                describe("%s", strategies[strategy]);
                for (tfhex_encoding encoding = TFHEX_UNSIGNED; encoding <= TFHEX_WIRES; encoding++, end_test(NULL))
                    check_custom((tfhex_type){encoding, encoding == TFHEX_WIRES ? 5 : 12});
            }
}

void weak_sets_take_the_blame(void **state) {
    us = oracle_custom(2, 1, 5, "carries=ripple"); /* whose half adders fit one bit and its padding */
    vector out = blank();
    check_apply(&out, TFHEX_ADD, present(clear_edges(UNSIGNED(8)), LOOKED_UP), fresh(clear_random(UNSIGNED(8), EDGES)));
    end_party(NULL);
    us = oracle_custom(2, 1, 5, "carries=tree");
    vector a = present(clear_random(UNSIGNED(8), 2), LOOKED_UP), b = present(clear_partners(a.values), LOOKED_UP);
    REFUSED(RANGE, "a set of 2 bits or more", tfhex_integer_apply(us.stream, empty(), TFHEX_ADD, a.batch, b.batch));
    end_party(NULL);
    us = oracle_custom(4, 4, 1.5, "");
    a = present(clear_random(UNSIGNED(8), 2), LOOKED_UP), b = present(clear_partners(a.values), LOOKED_UP);
    REFUSED(NOISE, "a weight budget of 2 or more",
            tfhex_integer_apply(us.stream, empty(), TFHEX_ADD, a.batch, b.batch));
}
