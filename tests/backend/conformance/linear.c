/* Conformance of the calls that need no key: transfers, sums, and linear maps of rows. */
#include "cases.h"

void rows_travel_unchanged(void **state) {
    static const tfhex_kind kinds[] = {TFHEX_LWE, TFHEX_LWE_SMALL, TFHEX_GLWE, TFHEX_GGSW};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const size_t count = kinds[i] == TFHEX_GLWE ? 3 * us.size : 3;
        const tfhex_batch *original = encrypt(kinds[i], random_values(count, 2), count, 1);
        const size_t words = 3 * tfhex_params_row_words(us.params, kinds[i]);
        const tfhex_bounds bounds = bounds_of(original, 2);
        tfhex_batch *copy = NULL;
        OK(tfhex_batch_new(us.stream, &copy, kinds[i], 3));
        assert_memory_equal(words_of(keep_batch(copy)), scratch(words, 8), words * 8);
        OK(tfhex_batch_write(us.stream, copy, words_of(original), words, &bounds, 1));

        const tfhex_ciphertext *back = download(copy);
        tfhex_bounds travelled;
        OK(tfhex_ciphertext_bounds(&travelled, back, 1));
        assert_true(travelled.max == 1 && travelled.noise == bounds.noise && travelled.space == bounds.space);
        assert_true(tfhex_ciphertext_kind(back) == kinds[i] && tfhex_ciphertext_rows(back) == 3);
        assert_memory_equal(tfhex_ciphertext_words(back), words_of(original), words * 8);
    }
}

void arithmetic_matches_the_clear(void **state) {
    static const tfhex_kind kinds[] = {TFHEX_LWE, TFHEX_LWE_SMALL, TFHEX_GLWE};
    static const int64_t factors[] = {-3, 0, 2, 1, -1}, constants[] = {9, -4, 0, 1, 7};
    for (size_t k = 0; k < COUNT(kinds); k++) {
        const size_t per_row = kinds[k] == TFHEX_GLWE ? us.size : 1, count = 5 * per_row;
        const uint64_t *a = random_values(count, 4), *b = random_values(count, 4), *c = random_values(count, 3);
        uint64_t *wanted = scratch(count, sizeof *wanted);
        tfhex_batch *x = encrypt(kinds[k], a, count, 3), *y = encrypt(kinds[k], b, count, 3);
        tfhex_batch *z = empty(), *known = empty();
        OK(tfhex_trivial(us.stream, known, kinds[k], c, count));
        HOLDS(known, c, count);
        OK(tfhex_subtract(us.stream, z, x, y));
        OK(tfhex_multiply_plain(us.stream, z, z, factors, 5));
        OK(tfhex_add_plain(us.stream, z, z, constants, 5));
        OK(tfhex_negate(us.stream, y, y));
        OK(tfhex_add(us.stream, z, y, z));
        OK(tfhex_add(us.stream, z, z, known));
        OK(tfhex_add_plain(us.stream, z, z, constants, 1));
        for (size_t i = 0; i < count; i++)
            wanted[i] =
                (a[i] - b[i]) * (uint64_t)factors[i / per_row] + (uint64_t)constants[i / per_row] - b[i] + c[i] + 9;
        HOLDS(z, wanted, count);
        HOLDS(x, a, count);
    }
}

void glwe_rows_take_constants(void **state) {
    const size_t count = 2 * us.size;
    uint64_t *values = random_values(count, 8);
    int64_t *constants = scratch(count, sizeof *constants);
    tfhex_batch *x = encrypt(TFHEX_GLWE, values, count, 7);
    for (size_t i = 0; i < count; i++)
        values[i] += (uint64_t)(constants[i] = (int64_t)(i % 7) - 2);
    OK(tfhex_add_plain_polynomial(us.stream, x, x, constants, count));
    HOLDS(x, values, count);
    assert_true(bounds_of(x, 1).min == -2 && bounds_of(x, 1).max == 11);
    OK(tfhex_add_plain_polynomial(us.stream, x, x, constants, us.size));
    for (size_t i = 0; i < count; i++)
        values[i] += (uint64_t)constants[i % us.size];
    HOLDS(x, values, count);
}

void maps_gather_in_place(void **state) {
    tfhex_batch *x = encrypt(TFHEX_LWE, (uint64_t[]){1, 2, 3}, 3, 3), *y = encrypt(TFHEX_LWE, (uint64_t[]){5}, 1, 5);
    const tfhex_term cycle[] = {{2, 1, x, 0}, {0, 1, x, 1}, {1, 1, x, 2}};
    OK(tfhex_linear(us.stream, x, 3, cycle, COUNT(cycle)));
    HOLDS(x, ((uint64_t[]){2, 3, 1}), 3);

    const tfhex_term grow[] = {{4, 2, x, 1}, {0, 6, NULL, 0}, {4, -1, y, 0},
                               {1, 1, x, 2}, {4, 1, x, 1},    {4, 5, NULL, 0}};
    OK(tfhex_linear(us.stream, x, 5, grow, COUNT(grow)));
    HOLDS(x, ((uint64_t[]){6, 1, 0, 0, 9}), 5);
    assert_true(bounds_of(x, 4).min == 0 && bounds_of(x, 4).max == 14 && bounds_of(x, 0).noise == 0);

    const tfhex_term shrink[] = {{0, 1, x, 4}, {0, 1, x, 0}};
    OK(tfhex_linear(us.stream, x, 1, shrink, COUNT(shrink)));
    HOLDS(x, (uint64_t[]){15}, 1);
}

void maps_scatter(void **state) {
    tfhex_batch *x = encrypt(TFHEX_LWE, (uint64_t[]){1, 2, 3, 4}, 4, 4), *y = encrypt(TFHEX_LWE, (uint64_t[]){9}, 1, 9);
    const tfhex_term put[] = {{2, 1, y, 0}, {0, 2, x, 1}}, swap[] = {{1, 1, x, 3}, {3, 1, x, 1}};
    OK(tfhex_linear_update(us.stream, x, put, COUNT(put)));
    HOLDS(x, ((uint64_t[]){4, 2, 9, 4}), 4);
    OK(tfhex_linear_update(us.stream, x, swap, COUNT(swap)));
    OK(tfhex_linear_update(us.stream, x, NULL, 0));
    HOLDS(x, ((uint64_t[]){4, 4, 9, 2}), 4);
    assert_true(bounds_of(x, 0).max == 8 && bounds_of(x, 1).max == 4 && bounds_of(x, 2).max == 9);
}

void empty_batches_pass_through(void **state) {
    tfhex_batch *none = encrypt(TFHEX_LWE, NULL, 0, 1), *no_glwe = encrypt(TFHEX_GLWE, NULL, 0, 1);
    tfhex_batch *out = encrypt(TFHEX_LWE, (uint64_t[]){1}, 1, 1);
    REFUSED(ARGUMENT, "is TFHEX_GLWE", tfhex_add(us.stream, out, none, no_glwe));
    OK(tfhex_add(us.stream, out, no_glwe, no_glwe));
    assert_true(tfhex_batch_kind(out) == TFHEX_GLWE && tfhex_batch_rows(out) == 0);
    OK(tfhex_cmux(us.stream, out, encrypt(TFHEX_GGSW, NULL, 0, 1), out, no_glwe));
    OK(tfhex_sample_extract(us.stream, out, out, (size_t[]){0}, 1));
    OK(tfhex_keyswitch(us.stream, out, none));
    OK(tfhex_modulus_switch(us.stream, out, out, TFHEX_ROUNDING_DEFAULT));
    OK(tfhex_lookup(us.stream, out, out, table_of((uint64_t[]){1, 0}, 2)));
    assert_true(tfhex_batch_kind(out) == TFHEX_LWE && tfhex_batch_rows(out) == 0);
    HOLDS(out, NULL, 0);
}
