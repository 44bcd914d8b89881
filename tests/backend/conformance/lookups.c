/* Conformance of lookups: each form of table and of call, and the stages that make one up. */
#include "cases.h"

#include "math/torus.h"

static const uint64_t all[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

void lookups_chain(void **state) {
    const uint64_t *values = all;
    tfhex_batch *x = encrypt(TFHEX_LWE, values, 16, 15);
    for (int round = 0; round < 3; round++) {
        uint64_t *entries = random_values(16, 8), *next = applied(entries, values, 16);
        OK(tfhex_lookup(us.stream, x, x, table_of(entries, 16)));
        OK(tfhex_add(us.stream, x, x, x));
        for (size_t i = 0; i < 16; i++)
            next[i] *= 2;
        HOLDS(x, values = next, 16);
    }
}

/* Around the sizes at which kernels fill a warp pair, a block and a keyswitch tile. */
void lookups_take_any_batch_size(void **state) {
    static const size_t sizes[] = {129, 1, 2, 3, 5};
    const uint64_t *entries = random_values(16, 16);
    tfhex_batch *out = empty();
    for (size_t i = 0; i < COUNT(sizes); i++) {
        const uint64_t *values = random_values(sizes[i], 16);
        OK(tfhex_lookup(us.stream, out, encrypt(TFHEX_LWE, values, sizes[i], 15), table_of(entries, 16)));
        HOLDS(out, applied(entries, values, sizes[i]), sizes[i]);
    }
}

void lookups_take_a_table_a_row(void **state) {
    const uint64_t *entries = random_values(256, 16);
    const tfhex_table *tables[16];
    uint64_t wanted[16];
    for (size_t row = 0; row < 16; row++) {
        tables[row] = table_of(entries + 16 * row, 16);
        wanted[row] = entries[16 * row + row];
    }
    tfhex_batch *x = encrypt(TFHEX_LWE, all, 16, 15);
    OK(tfhex_lookup_each(us.stream, x, x, tables, 16));
    HOLDS(x, wanted, 16);
}

void lookups_take_encrypted_tables(void **state) {
    const uint64_t *entries = random_values(256, 16);
    uint64_t wanted[16];
    for (size_t row = 0; row < 16; row++)
        wanted[row] = entries[16 * row + row];
    tfhex_batch *x = encrypt(TFHEX_LWE, all, 16, 15), *out = empty(), *tables = encrypt_tables(entries, 256);
    OK(tfhex_lookup_encrypted(us.stream, out, x, encrypt_tables(entries, 16)));
    HOLDS(out, entries, 16);
    OK(tfhex_lookup_encrypted(us.stream, tables, x, tables));
    HOLDS(tables, wanted, 16);

    /* A table stays one when it is added to zero. */
    OK(tfhex_batch_new(us.stream, &tables, TFHEX_GLWE, 1));
    OK(tfhex_add(us.stream, keep_batch(tables), tables, encrypt_tables(entries, 16)));
    OK(tfhex_lookup_encrypted(us.stream, out, x, tables));
    HOLDS(out, entries, 16);
}

void lookups_give_several_functions(void **state) {
    for (size_t functions = 2; functions <= 5; functions++) {
        const size_t domain = 16 / functions;
        const uint64_t *entries = random_values(functions * domain, 16);
        uint64_t wanted[17];
        for (size_t i = 0; i < functions * domain; i++)
            wanted[i] = entries[i % functions * domain + i / functions];
        tfhex_table *many = NULL;
        OK(tfhex_table_new_many(&many, us.context, entries, functions * domain, functions));
        tfhex_batch *x = encrypt(TFHEX_LWE, all, domain, domain - 1), *out = empty();
        OK(tfhex_lookup(us.stream, out, x, keep_table(many)));
        HOLDS(out, wanted, functions * domain);

        /* Rows with different numbers of functions in one call. */
        x = encrypt(TFHEX_LWE, all, 2, 1);
        wanted[functions] = 7;
        OK(tfhex_lookup_each(us.stream, x, x, (const tfhex_table *[]){many, table_of(all + 6, 2)}, 2));
        HOLDS(x, wanted, functions + 1);
    }
}

void lookups_take_pairs(void **state) {
    const uint64_t *entries = random_values(15, 16);
    uint64_t left[15], right[15];
    for (size_t i = 0; i < 15; i++)
        left[i] = i / 3, right[i] = i % 3;
    tfhex_table *table = NULL;
    OK(tfhex_table_new_pair(&table, us.context, entries, 15, 3));
    tfhex_batch *x = encrypt(TFHEX_LWE, left, 15, 4), *y = encrypt(TFHEX_LWE, right, 15, 2);
    /* 3 * 0 + 3 is in the table, but it is not the pair (0, 3). */
    REFUSED(RANGE, "`y` can reach 4",
            tfhex_lookup_pair(us.stream, x, encrypt(TFHEX_LWE, scratch(15, 8), 15, 0), x, keep_table(table)));
    REFUSED(ARGUMENT, "takes one input", tfhex_lookup_pair(us.stream, x, x, y, table_of(all, 16)));
    OK(tfhex_lookup_pair(us.stream, y, x, y, table));
    HOLDS(y, entries, 15);
}

void lookups_change_the_space(void **state) {
    int64_t top_bits[16];
    for (int64_t x = 0; x < 16; x++)
        top_bits[x] = x / 4;
    tfhex_table *down = NULL, *up = NULL;
    OK(tfhex_table_new_with(&down, us.context, top_bits, 16, 1, 16, 4, 0));
    OK(tfhex_table_new_with(&up, us.context, (int64_t[]){-20, 0, 21, 31}, 4, 1, 4, 32, 0));
    tfhex_batch *x = encrypt(TFHEX_LWE, (uint64_t[]){3, 4, 11, 12}, 4, 15);
    OK(tfhex_lookup(us.stream, x, x, keep_table(down)));
    HOLDS(x, all, 4);
    OK(tfhex_lookup(us.stream, x, x, keep_table(up)));
    HOLDS(x, ((uint64_t[]){(uint64_t)-20, 0, 21, 31}), 4);
    assert_int_equal(bounds_of(x, 0).space, 32);
}

void lookups_can_be_negacyclic(void **state) {
    const uint64_t *entries = random_values(16, 16);
    uint64_t wanted[16];
    for (size_t i = 0; i < 16; i++) /* of i - 8 */
        wanted[i] = i < 8 ? 0 - entries[i + 8] : entries[i - 8];
    tfhex_table *table = NULL;
    OK(tfhex_table_new_with(&table, us.context, (const int64_t *)entries, 16, 1, 16, 16, TFHEX_TABLE_NEGACYCLIC));
    tfhex_batch *x = encrypt(TFHEX_LWE, all, 16, 15);
    OK(tfhex_add_plain(us.stream, x, x, (int64_t[]){-8}, 1));
    OK(tfhex_lookup(us.stream, x, x, keep_table(table)));
    HOLDS(x, wanted, 16);
}

void stages_make_a_lookup(void **state) {
    const uint64_t *entries = random_values(16, 16);
    const tfhex_table *table = table_of(entries, 16);
    tfhex_batch *x = encrypt(TFHEX_LWE, all, 16, 15), *whole = empty(), *out = empty(), *accumulator = empty();
    const size_t bytes = 16 * tfhex_batch_row_words(x) * sizeof(uint64_t);
    OK(tfhex_lookup(us.stream, whole, x, table));
    OK(tfhex_keyswitch(us.stream, x, x));
    HOLDS(x, all, 16);
    OK(tfhex_bootstrap(us.stream, out, x, table));
    assert_memory_equal(words_of(out), words_of(whole), bytes);
    OK(tfhex_modulus_switch(us.stream, x, x, TFHEX_ROUNDING_DEFAULT));
    HOLDS(x, all, 16);
    OK(tfhex_table_to_glwe(us.stream, accumulator, table));
    OK(tfhex_blind_rotate(us.stream, out, x, accumulator));
    OK(tfhex_sample_extract(us.stream, out, out, (size_t[]){0}, 1));
    assert_memory_equal(words_of(out), words_of(whole), bytes);
    OK(tfhex_bootstrap(us.stream, x, x, table));
    assert_memory_equal(words_of(x), words_of(whole), bytes);
    HOLDS(x, entries, 16);
}

static void check_rotation(tfhex_rounding rounding) {
    enum { ROWS = 5 };
    const size_t coefficients[] = {us.size - 1, 0, 17};
    const uint64_t *values = random_values(ROWS * us.size, 16);
    tfhex_batch *x = encrypt(TFHEX_LWE_SMALL, random_values(ROWS, 16), ROWS, 15);
    tfhex_batch *glwe = encrypt(TFHEX_GLWE, values, ROWS * us.size, 15);
    OK(tfhex_multiply_plain(us.stream, x, x, (int64_t[]){1, 2, -1, 0, 3}, ROWS));
    OK(tfhex_modulus_switch(us.stream, x, x, rounding));
    REFUSED(ARGUMENT, "is not a table", tfhex_blind_rotate(us.stream, glwe, x, glwe));
    OK(tfhex_rotate_by_phase(us.stream, glwe, x, glwe));

    uint64_t phases[ROWS], samples[ROWS * COUNT(coefficients)], *wanted = scratch(ROWS * us.size, sizeof *wanted);
    OK(tfhex_decrypt_phases(phases, ROWS, us.secret, download(x)));
    for (size_t row = 0; row < ROWS; row++) {
        const size_t power = (0 - phases[row]) / torus_delta(us.size);
        uint64_t *monomial = scratch(us.size, sizeof *monomial);
        monomial[power % us.size] = power < us.size ? 1 : UINT64_MAX;
        schoolbook_add(wanted + row * us.size, monomial, values + row * us.size, us.size);
        for (size_t i = 0; i < COUNT(coefficients); i++)
            samples[row * COUNT(coefficients) + i] = wanted[row * us.size + coefficients[i]];
    }
    HOLDS(glwe, wanted, ROWS * us.size);
    OK(tfhex_sample_extract(us.stream, glwe, glwe, coefficients, COUNT(coefficients)));
    HOLDS(glwe, samples, COUNT(samples));
}

void rotation_is_by_the_phase(void **state) {
    check_rotation(TFHEX_ROUNDING_STANDARD);
    check_rotation(TFHEX_ROUNDING_DEFAULT);
}
