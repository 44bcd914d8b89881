/* Conformance of the guards: a call that could give a wrong result is refused, and changes nothing. */
#include "cases.h"

#include <math.h>

static const uint64_t identity[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

void ranges_are_guarded(void **state) {
    const tfhex_table *table = table_of(identity, 16);
    tfhex_batch *x = encrypt(TFHEX_LWE, (uint64_t[]){13, 2}, 2, 13), *y = encrypt(TFHEX_LWE, (uint64_t[]){7, 1}, 2, 7);
    tfhex_batch *out = empty();
    REFUSED(RANGE, "can reach 13, but the table covers 0 to 7", tfhex_lookup(us.stream, out, x, table_of(identity, 8)));
    OK(tfhex_add(us.stream, out, x, y));
    REFUSED(RANGE, "can reach 20", tfhex_lookup(us.stream, out, out, table));
    REFUSED(RANGE, "can reach 20", tfhex_lookup_encrypted(us.stream, out, out, encrypt_tables(identity, 16)));
    HOLDS(out, ((uint64_t[]){20, 3}), 2);

    OK(tfhex_subtract(us.stream, out, x, y));
    REFUSED(RANGE, "row 0 of `in` can reach -7", tfhex_lookup(us.stream, out, out, table));
    OK(tfhex_batch_assume_range(out, 0, 1, 0, 13));
    REFUSED(RANGE, "row 1", tfhex_lookup(us.stream, out, out, table));
    OK(tfhex_batch_assume_range(out, 1, 1, 1, 4));
    OK(tfhex_lookup(us.stream, out, out, table));
    HOLDS(out, ((uint64_t[]){6, 1}), 2);
    assert_true(bounds_of(out, 1).min == 1 && bounds_of(out, 1).max == 4);

    /* A range that overflows does not wrap back into the table. */
    OK(tfhex_trivial(us.stream, out, TFHEX_LWE, (uint64_t[]){4}, 1));
    OK(tfhex_multiply_plain(us.stream, out, out, (int64_t[]){INT64_C(1) << 62}, 1));
    OK(tfhex_add_plain(us.stream, out, out, (int64_t[]){1}, 1));
    REFUSED(RANGE, "can reach", tfhex_lookup(us.stream, out, out, table));
}

void noise_is_guarded(void **state) {
    const tfhex_table *zero = table_of(scratch(16, sizeof(uint64_t)), 16);
    tfhex_batch *x = encrypt(TFHEX_LWE, (uint64_t[]){5}, 1, 15), *y = empty(), *out = empty();
    OK(tfhex_lookup(us.stream, x, x, zero));
    assert_near(bounds_of(x, 0).noise / sqrt(figure(us.params, "bootstrap_variance")), 1, 1e-12);
    OK(tfhex_add(us.stream, y, x, x));
    assert_true(bounds_of(y, 0).noise == 2 * bounds_of(x, 0).noise);

    const int64_t most = (int64_t)figure(us.params, "max_weight");
    OK(tfhex_multiply_plain(us.stream, y, x, (int64_t[]){-most}, 1));
    OK(tfhex_lookup(us.stream, out, y, table_of((uint64_t[]){9}, 1)));
    HOLDS(out, (uint64_t[]){9}, 1);
    OK(tfhex_add(us.stream, y, y, x));
    REFUSED(NOISE, "over the limit of 2^-128", tfhex_lookup(us.stream, out, y, zero));
    OK(tfhex_keyswitch(us.stream, y, y));
    REFUSED(NOISE, "row 0 is too noisy", tfhex_bootstrap(us.stream, out, y, zero));
    OK(tfhex_modulus_switch(us.stream, y, y, TFHEX_ROUNDING_DEFAULT));
    REFUSED(NOISE, "row 0 is too noisy", tfhex_blind_rotate(us.stream, out, y, encrypt_tables(identity, 16)));
    HOLDS(out, (uint64_t[]){9}, 1);
}

void spaces_are_guarded(void **state) {
    tfhex_ciphertext *coarse = NULL;
    OK(tfhex_encrypt(&coarse, us.secret, TFHEX_LWE, 4, (uint64_t[]){3}, 1, 3));
    tfhex_batch *x = upload(keep_ciphertext(coarse)), *y = encrypt(TFHEX_LWE, (uint64_t[]){3}, 1, 3);
    REFUSED(RANGE, "space 4, but its table is for 16", tfhex_lookup(us.stream, x, x, table_of(identity, 4)));
    REFUSED(RANGE, "its table is for 16", tfhex_lookup_encrypted(us.stream, x, x, encrypt_tables(identity, 16)));
    REFUSED(RANGE, "spaces 4 and 16", tfhex_add(us.stream, x, x, y));
    tfhex_batch *no_table = encrypt(TFHEX_GLWE, random_values(us.size, 2), us.size, 1);
    OK(tfhex_add(us.stream, no_table, encrypt_tables(identity, 16), no_table));
    REFUSED(ARGUMENT, "is not a table", tfhex_lookup_encrypted(us.stream, y, y, no_table));
    OK(tfhex_add_plain(us.stream, x, x, (int64_t[]){2}, 1));
    OK(tfhex_batch_new(us.stream, &y, TFHEX_LWE, 1)); /* zero is in every space */
    OK(tfhex_add(us.stream, keep_batch(y), y, x));
    HOLDS(y, (uint64_t[]){5}, 1);
    OK(tfhex_linear_update(us.stream, y, &(tfhex_term){0, 2, NULL, 0}, 1));
    assert_int_equal(bounds_of(y, 0).space, 4);
    HOLDS(y, (uint64_t[]){2}, 1);
}

void bad_arguments_change_nothing(void **state) {
    tfhex_stream *s = us.stream;
    tfhex_batch *x = encrypt(TFHEX_LWE, identity, 3, 3), *two = encrypt(TFHEX_LWE, identity, 2, 3), *made = x;
    tfhex_batch *glwe = encrypt_tables(identity, 16), *ggsw = encrypt(TFHEX_GGSW, identity, 2, 1);
    const tfhex_table *table = table_of(identity, 16);
    const size_t count = 3 * tfhex_batch_row_words(x);
    const uint64_t *before = words_of(x);
    const int64_t numbers[] = {1, 2};
    uint64_t *junk = random_words(count);
    tfhex_bounds bounds = bounds_of(x, 0);

    REFUSED(ARGUMENT, "`stream` is null", tfhex_add(NULL, x, x, x));
    REFUSED(ARGUMENT, "output batch is null", tfhex_add(s, NULL, x, x));
    REFUSED(ARGUMENT, "`b` is null", tfhex_add(s, x, x, NULL));
    REFUSED(ARGUMENT, "`in` is null", tfhex_lookup(s, x, NULL, table));
    REFUSED(ARGUMENT, "`table` is null", tfhex_lookup(s, x, x, NULL));
    REFUSED(ARGUMENT, "table 1 is null", tfhex_lookup_each(s, x, two, (const tfhex_table *[]){table, NULL}, 2));
    REFUSED(ARGUMENT, "2 items for 3 rows", tfhex_lookup_each(s, x, x, (const tfhex_table *[]){table, table}, 2));
    REFUSED(ARGUMENT, "3 and 2 rows", tfhex_subtract(s, x, x, two));
    REFUSED(ARGUMENT, "2 items for 3 rows", tfhex_add_plain(s, x, x, numbers, 2));
    REFUSED(ARGUMENT, "2 items for 3 rows", tfhex_multiply_plain(s, x, x, numbers, 2));
    REFUSED(ARGUMENT, "2 items for 1 rows", tfhex_external_product(s, x, ggsw, glwe));
    REFUSED(ARGUMENT, "is TFHEX_GGSW, but this call needs TFHEX_LWE", tfhex_add(s, x, two, ggsw));
    REFUSED(ARGUMENT, "is TFHEX_GGSW", tfhex_add_plain(s, x, ggsw, numbers, 1));
    REFUSED(ARGUMENT, "is TFHEX_GLWE", tfhex_keyswitch(s, x, glwe));
    REFUSED(ARGUMENT, "needs TFHEX_LWE_SMALL", tfhex_bootstrap(s, x, x, table));
    REFUSED(ARGUMENT, "needs TFHEX_GGSW", tfhex_cmux(s, x, glwe, glwe, glwe));
    REFUSED(ARGUMENT, "no coefficient", tfhex_sample_extract(s, x, glwe, &us.size, 1));
    REFUSED(ARGUMENT, "no tfhex_rounding",
            tfhex_modulus_switch(s, x, encrypt(TFHEX_LWE_SMALL, identity, 1, 1), (tfhex_rounding)3));
    REFUSED(ARGUMENT, "term 0 is for row 3", tfhex_linear_update(s, x, &(tfhex_term){3, 1, x, 0}, 1));
    REFUSED(ARGUMENT, "takes row 2 of a batch with 2", tfhex_linear(s, x, 1, &(tfhex_term){0, 1, two, 2}, 1));
    REFUSED(RANGE, "end at 15", tfhex_trivial(s, x, TFHEX_LWE, (uint64_t[]){16}, 1));
    REFUSED(ARGUMENT, "does not have 2 from row 2", tfhex_batch_assume_range(x, 2, 2, 0, 1));
    REFUSED(ARGUMENT, "is empty", tfhex_batch_assume_range(x, 0, 1, 1, 0));
    REFUSED(ARGUMENT, "no row 3", tfhex_batch_bounds(&bounds, x, 3));
    REFUSED(ARGUMENT, "`count` is", tfhex_batch_read(s, junk, count - 1, x));
    REFUSED(ARGUMENT, "`count` is", tfhex_batch_write(s, x, junk, count + 1, &bounds, 1));
    REFUSED(ARGUMENT, "`bounds` has 0 items", tfhex_batch_write(s, x, junk, count, NULL, 0));
    REFUSED(ARGUMENT, "noise bound", tfhex_batch_write(s, x, junk, count, &(tfhex_bounds){0, 1, 16, 0, NAN}, 1));
    REFUSED(ARGUMENT, "message space", tfhex_batch_write(s, x, junk, count, &(tfhex_bounds){0, 1, 0, 0, 0}, 1));
    REFUSED(MEMORY, "memory", tfhex_linear(s, x, SIZE_MAX / 2, NULL, 0));
    REFUSED(ARGUMENT, "is no kind", tfhex_batch_new(s, &made, (tfhex_kind)8, 1));
    REFUSED(ARGUMENT, "power of two", tfhex_batch_new_polynomials(s, &made, 100, 1));
    REFUSED(MEMORY, "memory", tfhex_batch_new(s, &made, TFHEX_LWE, SIZE_MAX));

    assert_null(made);
    assert_true(tfhex_batch_kind(x) == TFHEX_LWE && tfhex_batch_rows(x) == 3 && bounds_of(x, 2).max == 3);
    assert_memory_equal(words_of(x), before, count * sizeof *before);
}

void bad_tables_are_refused(void **state) {
    const tfhex_context *c = us.context;
    const int64_t *signed_values = (const int64_t *)identity;
    tfhex_table *table = NULL;
    REFUSED(ARGUMENT, "1 to 16 entries", tfhex_table_new(&table, c, random_values(17, 2), 17));
    REFUSED(ARGUMENT, "1 to 16 entries", tfhex_table_new(&table, c, identity, 0));
    REFUSED(RANGE, "entry 1 is 16", tfhex_table_new(&table, c, (uint64_t[]){0, 16}, 2));
    REFUSED(RANGE, "entry 0 is -1", tfhex_table_new(&table, c, (uint64_t[]){UINT64_MAX}, 1));
    REFUSED(ARGUMENT, "3 functions", tfhex_table_new_many(&table, c, identity, 16, 3));
    REFUSED(ARGUMENT, "0 functions", tfhex_table_new_many(&table, c, identity, 16, 0));
    REFUSED(ARGUMENT, "0 columns", tfhex_table_new_pair(&table, c, identity, 16, 0));
    REFUSED(ARGUMENT, "input space is at most", tfhex_table_new_with(&table, c, signed_values, 4, 1, us.size, 16, 0));
    REFUSED(ARGUMENT, "negacyclic",
            tfhex_table_new_with(&table, c, signed_values, 4, 1, 16, 16, TFHEX_TABLE_NEGACYCLIC));
    REFUSED(ARGUMENT, "flags", tfhex_table_new_with(&table, c, signed_values, 4, 1, 16, 16, 2));
    REFUSED(ARGUMENT, "`context` is null", tfhex_table_new(&table, NULL, identity, 16));
    REFUSED(ARGUMENT, "all 16 entries", tfhex_table_to_glwe(us.stream, empty(), table_of(identity, 8)));
    assert_null(table);
}

void keys_do_not_mix(void **state) {
    tfhex_batch *x = encrypt(TFHEX_LWE, identity, 2, 1), *made = NULL;
    const tfhex_table *table = table_of(identity, 16);
    party ours = us, twin = us;
    us = party_new("insecure-test");
    tfhex_batch *y = encrypt(TFHEX_LWE, identity, 2, 1);
    REFUSED(KEY, "from one secret key", tfhex_batch_upload(ours.stream, &made, download(y)));
    REFUSED(KEY, "an input batch", tfhex_add(us.stream, y, y, x));
    REFUSED(KEY, "an input batch", tfhex_negate(ours.stream, x, empty()));
    REFUSED(KEY, "the output batch", tfhex_add(us.stream, x, y, y));
    REFUSED(KEY, "a table", tfhex_lookup(us.stream, y, y, table));
    assert_null(made);
    /* Both keys go on working, side by side. */
    OK(tfhex_lookup(us.stream, y, y, table_of(identity + 4, 2)));
    OK(tfhex_lookup(ours.stream, x, x, table));
    HOLDS(y, identity + 4, 2);
    party_free(&us);
    us = ours;
    HOLDS(x, identity, 2);

    party_open(&twin, "cpu", "");
    REFUSED(ARGUMENT, "different contexts", tfhex_negate(twin.stream, x, x));
    tfhex_stream_free(twin.stream);
    tfhex_context_free(twin.context);
}
