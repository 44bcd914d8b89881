/*
 * Lookups of whole values, digit by digit. One bootstrap takes a pair of digits, as x * base + y, so a table for a
 * value of d digits is a tree of such lookups:
 *
 * 1. The table is cut into groups of base^2 entries. The two low digits pick an entry from every group, with one lookup
 *    for each digit of that entry.
 * 2. Each further digit keeps one of every `base` groups. A lookup of the pair (entry's digit, value's digit) gives
 * zero for the groups that are not chosen, so their sum is the chosen one, and another lookup cleans that of noise.
 *
 * Between stages a value has `span` rows, where row g * digits + i is digit i of group g's entry. Stage 1 takes
 * d * base^(d - 2) bootstraps, and all the rest at most three times as many. The set needs a space of base^2, and a
 * weight budget of base + 1 unless its inputs are fresh.
 */
#include "cli/compute/computations.h"
#include "cli/console/support.h"

#include <stdlib.h>

typedef struct picking {
    workspace *on;
    const tfhex_batch *in;
    tfhex_batch *out;
    size_t values, digits, base, span;
    unsigned digit_bits;
    /* Room for what a stage needs. */
    uint64_t *entries;
    tfhex_table **tables;
    const tfhex_table **chosen;
    tfhex_term *terms;
} picking;

/* Table `index` becomes that of the first `count` entries. */
static tfhex_status set_table(picking *work, size_t index, size_t count) {
    tfhex_table_free(work->tables[index]);
    return tfhex_table_new(&work->tables[index], work->on->context, work->entries, count);
}

/* Looks up each row of `out` times the base, plus that digit of its value. Each of a value's rows has its table. */
static tfhex_status look_up_with(picking *work, size_t digit) {
    const size_t rows = work->values * work->span;
    for (size_t row = 0; row < rows; row++) {
        work->terms[2 * row] = (tfhex_term){row, (int64_t)work->base, work->out, row};
        work->terms[2 * row + 1] = (tfhex_term){row, 1, work->in, row / work->span * work->digits + digit};
        work->chosen[row] = work->tables[row % work->span];
    }
    TRY(tfhex_linear(work->on->stream, work->out, rows, work->terms, 2 * rows));
    return tfhex_lookup_each(work->on->stream, work->out, work->out, work->chosen, rows);
}

static tfhex_status pick_in_groups(picking *work, const uint64_t *table) {
    const size_t digits = work->digits, rows = work->values * work->span;
    const size_t group = digits > 1 ? work->base * work->base : work->base;
    for (size_t row = 0; row < work->span; row++) {
        for (size_t x = 0; x < group; x++)
            work->entries[x] = (table[row / digits * group + x] >> row % digits * work->digit_bits) % work->base;
        TRY(set_table(work, row, group));
    }
    for (size_t row = 0; row < rows; row++)
        work->terms[row] = (tfhex_term){row, digits > 1, work->in, row / work->span * digits + (digits > 1)};
    TRY(tfhex_linear(work->on->stream, work->out, rows, work->terms, rows));
    return look_up_with(work, 0);
}

/* The groups that are not chosen become zero, and are added to the one that is. */
static tfhex_status pick_groups(picking *work, size_t digit) {
    const size_t digits = work->digits, base = work->base, rows = work->values * work->span;
    for (size_t row = 0; row < work->span; row++) {
        for (size_t x = 0; x < base * base; x++)
            work->entries[x] = x % base == row / digits % base ? x / base : 0;
        TRY(set_table(work, row, base * base));
    }
    TRY(look_up_with(work, digit));
    for (size_t row = 0; row < rows; row++)
        work->terms[row] = (tfhex_term){row / digits / base * digits + row % digits, 1, work->out, row};
    work->span /= base;
    TRY(tfhex_linear(work->on->stream, work->out, rows / base, work->terms, rows));
    for (size_t x = 0; x < base * base; x++)
        work->entries[x] = x % base;
    TRY(set_table(work, 0, base * base));
    return tfhex_lookup(work->on->stream, work->out, work->out, work->tables[0]);
}

tfhex_status look_up_digits(workspace *self, tfhex_batch *out, tfhex_batch *in, const uint64_t *entries) {
    const tfhex_type type = tfhex_batch_type(in);
    TRY(tfhex_integer_cast(self->stream, in, in, type)); /* which propagates carries */
    picking work = {self, in, out, .digits = value_rows(tfhex_context_params(self->context), type)};
    work.values = tfhex_batch_rows(in) / work.digits;
    work.digit_bits = (unsigned)(type.bits / work.digits);
    work.base = (size_t)1 << work.digit_bits;
    if (work.digits > 1 && work.base * work.base > tfhex_params_space(tfhex_context_params(self->context)))
        return TFHEX_ERROR_RANGE;
    const size_t widest = work.span = work.digits > 1 ? work.digits << (type.bits - 2 * work.digit_bits) : 1;
    work.entries = allocate(work.base * work.base, sizeof *work.entries);
    work.tables = (tfhex_table **)allocate(widest, sizeof *work.tables);
    work.chosen = (const tfhex_table **)allocate(work.values * widest, sizeof *work.chosen);
    work.terms = allocate(2 * work.values * widest, sizeof *work.terms);

    tfhex_status status = pick_in_groups(&work, entries);
    for (size_t digit = 2; status == TFHEX_OK && digit < work.digits; digit++)
        status = pick_groups(&work, digit);
    for (size_t i = 0; i < widest; i++)
        tfhex_table_free(work.tables[i]);
    free(work.entries);
    free((void *)work.tables);
    free((void *)work.chosen);
    free(work.terms);
    return status == TFHEX_OK ? tfhex_batch_set_type(out, type) : status;
}
