/* Conformance of external products, CMux, and products with clear polynomials. */
#include "cases.h"

#include <math.h>

void external_products_multiply(void **state) {
    const uint64_t factors[] = {3, 0, 1}, *values = random_values(3 * us.size, 6);
    const size_t count = 3 * us.size;
    uint64_t *each = scratch(count, sizeof *each), *same = scratch(count, sizeof *same);
    for (size_t i = 0; i < count; i++)
        each[i] = factors[i / us.size] * values[i], same[i] = 3 * values[i];
    tfhex_batch *x = encrypt(TFHEX_GLWE, values, count, 5), *ggsw = encrypt(TFHEX_GGSW, factors, 3, 3);
    OK(tfhex_external_product(us.stream, ggsw, ggsw, x));
    HOLDS(ggsw, each, count);
    OK(tfhex_external_product(us.stream, x, encrypt(TFHEX_GGSW, factors, 1, 3), x));
    HOLDS(x, same, count);
}

/* Equal, large digits are the worst case for both the key's noise and the FFT's. */
void products_of_trivial_rows_keep_their_bounds(void **state) {
    enum { ROWS = 16 };
    const size_t count = ROWS * us.size;
    uint64_t *values = scratch(count, sizeof *values), ones[ROWS];
    for (size_t i = 0; i < count; i++)
        values[i] = 15, ones[i % ROWS] = 1;
    tfhex_batch *x = empty();
    OK(tfhex_trivial(us.stream, x, TFHEX_GLWE, values, count));
    OK(tfhex_external_product(us.stream, x, encrypt(TFHEX_GGSW, ones, ROWS, 1), x));
    assert_true(sqrt(noise_variance(x, values, count)) <= bounds_of(x, 0).noise);
}

void cmux_chooses(void **state) {
    const size_t count = 4 * us.size;
    const uint64_t bits[] = {1, 0, 0, 1}, *a = random_values(count, 16), *b = random_values(count, 4);
    uint64_t *wanted = scratch(count, sizeof *wanted);
    for (size_t i = 0; i < count; i++)
        wanted[i] = bits[i / us.size] ? b[i] : a[i];
    tfhex_batch *x = encrypt(TFHEX_GLWE, a, count, 15), *y = encrypt(TFHEX_GLWE, b, count, 3), *out = empty();
    REFUSED(RANGE, "maximum of 1", tfhex_cmux(us.stream, out, encrypt(TFHEX_GGSW, bits, 4, 2), x, y));
    OK(tfhex_cmux(us.stream, out, encrypt(TFHEX_GGSW, bits, 1, 1), x, y));
    HOLDS(out, b, count);
    OK(tfhex_cmux(us.stream, y, encrypt(TFHEX_GGSW, bits, 4, 1), x, y));
    HOLDS(y, wanted, count);

    const uint64_t *entries = random_values(16, 16), inputs[] = {0, 7, 15};
    OK(tfhex_table_to_glwe(us.stream, x, table_of(a, 16)));
    OK(tfhex_cmux(us.stream, x, encrypt(TFHEX_GGSW, bits, 1, 1), x, encrypt_tables(entries, 16)));
    OK(tfhex_lookup_encrypted(us.stream, out, encrypt(TFHEX_LWE, inputs, 3, 15), x));
    HOLDS(out, applied(entries, inputs, 3), 3);
}

void glwe_rows_take_polynomials(void **state) {
    const size_t size = us.size;
    const uint64_t *values = random_values(2 * size, 4);
    int64_t *factors = scratch(2 * size, sizeof *factors);
    factors[0] = 2, factors[5] = -1, factors[2 * size - 1] = 3;
    for (size_t given = 1; given <= 2; given++) {
        uint64_t *wanted = scratch(2 * size, sizeof *wanted);
        for (size_t row = 0; row < 2; row++)
            schoolbook_add(wanted + row * size, (uint64_t *)factors + row % given * size, values + row * size, size);
        tfhex_batch *x = encrypt(TFHEX_GLWE, values, 2 * size, 3);
        OK(tfhex_multiply_plain_polynomial(us.stream, x, x, factors, given * size));
        HOLDS(x, wanted, 2 * size);
        assert_true(bounds_of(x, 0).min == -3 && bounds_of(x, 0).max == 9);
    }
}

static tfhex_batch *polynomials(const uint64_t *words, size_t size, size_t rows) {
    tfhex_batch *batch = NULL;
    OK(tfhex_batch_new_polynomials(us.stream, &batch, size, rows));
    OK(tfhex_batch_write(us.stream, keep_batch(batch), words, size * rows, NULL, 0));
    return batch;
}

void polynomial_products_are_exact(void **state) {
    static const size_t sizes[] = {4, 64, 2048, 131072};
    for (size_t i = 0; i < COUNT(sizes); i++)
        for (size_t size = sizes[i], factors = 1; factors <= 3; factors += 2) {
            uint64_t *a = random_words(3 * size), *b = random_words(3 * size), *wanted = scratch(3 * size, sizeof *a);
            for (size_t j = 0; j < 3 * size && size > 2048; j++) /* sparse, or the schoolbook takes minutes */
                b[j] = j % 9973 == 5 ? b[j] : 0;
            for (size_t row = 0; row < 3; row++)
                schoolbook_add(wanted + row * size, b + row % factors * size, a + row * size, size);
            tfhex_batch *x = polynomials(a, size, 3), *y = polynomials(b, size, factors);
            OK(tfhex_polynomial_multiply(us.stream, y, x, y));
            assert_memory_equal(words_of(y), wanted, 3 * size * sizeof *wanted);
        }
    tfhex_batch *out = empty();
    REFUSED(ARGUMENT, "4 and 8 coefficients",
            tfhex_polynomial_multiply(us.stream, out, polynomials(random_words(4), 4, 1),
                                      polynomials(random_words(8), 8, 1)));
}
