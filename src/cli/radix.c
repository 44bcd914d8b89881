/* Sums and lookups of whole integers, which are held as a row for each digit, the least significant first. */
#include "cli.h"

#include <stdlib.h>

static tfhex_table *table_of(const radix *on, const uint64_t *entries, size_t count) {
    tfhex_table *table = NULL;
    must(tfhex_table_new(&table, on->context, entries, count));
    return table;
}

/* The table of the low digit of x / `divisor`. */
static tfhex_table *digit_table(const radix *on, uint64_t divisor) {
    const size_t space = tfhex_params_space(tfhex_context_params(on->context));
    uint64_t *entries = allocate(space, sizeof *entries);
    for (size_t x = 0; x < space; x++)
        entries[x] = x / divisor % on->base;
    tfhex_table *table = table_of(on, entries, space);
    free(entries);
    return table;
}

static tfhex_batch *zeros(const radix *on, size_t rows) {
    tfhex_batch *batch = NULL;
    must(tfhex_batch_new(on->stream, &batch, TFHEX_LWE, rows));
    return batch;
}

void radix_add(const radix *on, tfhex_batch *sum, const tfhex_batch *addend) {
    tfhex_table *digit = digit_table(on, 1), *carry = digit_table(on, on->base);
    tfhex_batch *pair = zeros(on, 2); /* the latest digit, and its carry */
    for (size_t i = 0; i < tfhex_batch_rows(sum); i++) {
        work_done(i, tfhex_batch_rows(sum));
        const tfhex_term terms[] = {{0, 1, sum, i},  {1, 1, sum, i},    {0, 1, pair, 1},
                                    {1, 1, pair, 1}, {0, 1, addend, i}, {1, 1, addend, i}};
        must(tfhex_linear(on->stream, pair, 2, terms, addend ? 6 : 4));
        must(tfhex_lookup_each(on->stream, pair, pair, (const tfhex_table *[]){digit, carry}, 2));
        must(tfhex_linear_update(on->stream, sum, &(tfhex_term){i, 1, pair, 0}, 1));
    }
    tfhex_batch_free(pair);
    tfhex_table_free(digit);
    tfhex_table_free(carry);
}

/* Looks up x times `weight`, plus row `row` of `digits`, for each row x of `out`. Then frees the tables. */
static void look_up_with(const radix *on, tfhex_batch *out, int64_t weight, const tfhex_batch *digits, size_t row,
                         tfhex_table **tables) {
    const size_t rows = tfhex_batch_rows(out);
    tfhex_term *terms = allocate(2 * rows, sizeof *terms);
    for (size_t i = 0; i < rows; i++) {
        terms[2 * i] = (tfhex_term){i, weight, out, i};
        terms[2 * i + 1] = (tfhex_term){i, 1, digits, row};
    }
    must(tfhex_linear(on->stream, out, rows, terms, 2 * rows));
    must(tfhex_lookup_each(on->stream, out, out, (const tfhex_table *const *)tables, rows));
    for (size_t i = 0; i < rows; i++)
        tfhex_table_free(tables[i]);
    free(terms);
}

/* The two low digits pick an entry from each group of base^2. Row g * digits + d is digit d of group g's. */
static tfhex_batch *pick_in_groups(const radix *on, const tfhex_batch *in, const values *table) {
    const size_t digits = tfhex_batch_rows(in), span = digits > 1 ? on->base * on->base : table->count;
    const size_t rows = digits > 1 ? (table->count >> 2 * on->digit_bits) * digits : 1;
    tfhex_table **tables = (tfhex_table **)allocate(rows, sizeof *tables);
    tfhex_term *terms = allocate(rows, sizeof *terms);
    uint64_t *entries = allocate(span, sizeof *entries);
    for (size_t row = 0; row < rows; row++) {
        for (size_t x = 0; x < span; x++)
            entries[x] = (table->items[row / digits * span + x] >> row % digits * on->digit_bits) % on->base;
        tables[row] = table_of(on, entries, span);
        terms[row] = (tfhex_term){row, 1, in, 1};
    }
    tfhex_batch *picked = zeros(on, 0);
    must(tfhex_linear(on->stream, picked, rows, terms, digits > 1 ? rows : 0));
    look_up_with(on, picked, (int64_t)on->base, in, 0, tables);
    free(entries);
    free(terms);
    free((void *)tables);
    return picked;
}

/* One more digit keeps one of every `base` groups: it zeroes the others, and they are added up. */
static void pick_groups(const radix *on, tfhex_batch *picked, const tfhex_batch *in, size_t digit) {
    const size_t digits = tfhex_batch_rows(in), rows = tfhex_batch_rows(picked), base = on->base;
    tfhex_table **tables = (tfhex_table **)allocate(rows, sizeof *tables), *refresh = digit_table(on, 1);
    tfhex_term *terms = allocate(rows, sizeof *terms);
    uint64_t *entries = allocate(base * base, sizeof *entries);
    for (size_t row = 0; row < rows; row++) {
        const size_t group = row / digits;
        for (size_t x = 0; x < base * base; x++)
            entries[x] = x % base == group % base ? x / base : 0;
        tables[row] = table_of(on, entries, base * base);
        terms[row] = (tfhex_term){group / base * digits + row % digits, 1, picked, row};
    }
    look_up_with(on, picked, (int64_t)base, in, digit, tables);
    must(tfhex_linear(on->stream, picked, rows / base, terms, rows));
    must(tfhex_lookup(on->stream, picked, picked, refresh));
    tfhex_table_free(refresh);
    free(entries);
    free(terms);
    free((void *)tables);
}

static bool has_carries(const radix *on, const tfhex_batch *in) {
    tfhex_bounds bounds = {0};
    for (size_t row = 0; row < tfhex_batch_rows(in) && (uint64_t)bounds.max < on->base; row++)
        must(tfhex_batch_bounds(&bounds, in, row));
    return (uint64_t)bounds.max >= on->base;
}

tfhex_batch *radix_look_up(const radix *on, tfhex_batch *in, const values *table) {
    if (has_carries(on, in))
        radix_add(on, in, NULL);
    tfhex_batch *picked = pick_in_groups(on, in, table);
    for (size_t digit = 2; digit < tfhex_batch_rows(in); digit++)
        pick_groups(on, picked, in, digit);
    return picked;
}
