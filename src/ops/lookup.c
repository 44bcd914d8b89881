/*
 * Lookups and blind rotations: the checks that keep them right, then whichever stages the input still needs.
 *
 * A row is looked up only if its message space is the table's, its range lies within the table unless that is
 * negacyclic, and its variance, with that of the keyswitch and modulus switch still to come, is within the set's limit.
 * The result's range is that of the entries that the row can reach. Its noise is the blind rotation's plus the table's
 * own, whatever the input's was.
 */
#include "base/memory.h"
#include "ops/arithmetic.h"
#include "ops/table.h"
#include "params/noise.h"
#include "runtime/call.h"
#include "runtime/multi/needs.h"

#include <inttypes.h>

typedef enum goal {
    SAMPLES,     /* a lookup */
    ACCUMULATOR, /* a lookup without the sample extraction */
    ROTATION     /* of any GLWE row, with no checks and no shift by half a box */
} goal;

typedef struct request {
    const tfhex_batch *in;
    unsigned kinds;                   /* that `in` may have */
    const tfhex_table *const *tables; /* public tables, or else */
    const tfhex_batch *glwe;          /* GLWE rows */
    size_t count;
    goal goal;
} request;

/* The view's `words` are only set for public tables, because a batch's can move until the call has storage. */
static tfx_table_view table_of(const request *ask, size_t row) {
    const size_t index = one_or_each(ask->count, row);
    if (!ask->glwe)
        return ask->tables[index]->view;
    const tfhex_bounds bounds = ask->glwe->bounds[index];
    return (tfx_table_view){.space = bounds.entries, .domain = bounds.entries, .functions = 1, .bounds = bounds};
}

static bool within(tfhex_bounds row, size_t domain) { return row.min >= 0 && (uint64_t)row.max < domain; }

static tfhex_status check_within(tfhex_bounds bounds, size_t domain, size_t row, const char *name) {
    REQUIRE(within(bounds, domain), TFHEX_ERROR_RANGE,
            "row %zu of `%s` can reach %" PRId64 ", but the table covers 0 to %zu; keep the range inside it, with "
            "smaller maxima, a constant or an earlier lookup, or state a range with tfhex_batch_assume_range",
            row, name, bounds.min < 0 ? bounds.min : bounds.max, domain - 1);
    return TFHEX_OK;
}

/* `added` is the variance that the stages before the blind rotation add. */
static tfhex_status check_row(const tfhex_params *params, tfhex_bounds in, double added, tfx_table_view table,
                              size_t row) {
    REQUIRE(table.space != 0, TFHEX_ERROR_ARGUMENT,
            "the GLWE row for row %zu is not a table; make one with tfhex_table_encrypt or tfhex_table_to_glwe", row);
    REQUIRE(in.space == table.space, TFHEX_ERROR_RANGE,
            "row %zu is in the message space %" PRIu64 ", but its table is for %" PRIu64
            "; make one for the row's space with tfhex_table_new_with",
            row, in.space, table.space);
    if (!table.negacyclic)
        TRY(check_within(in, table.domain, row, "in"));
    return tfx_check_noise(params, in.space, in.noise * in.noise + added, row, "its lookup");
}

/* The bounds of one function's result, or of the whole accumulator, before the rotation's noise. */
static tfhex_bounds result_bounds(tfhex_bounds in, tfx_table_view table, size_t function, bool extract) {
    tfhex_bounds result = table.bounds;
    result.entries = 0;
    if (!extract || !within(in, table.domain)) /* what passes X^N changes sign */
        return tfx_bounds_scale(result, -1, 1);
    if (table.values) {
        const int64_t *entries = table.values + function * table.domain;
        result.min = result.max = entries[in.min];
        for (int64_t x = in.min; x <= in.max; x++) {
            result.min = entries[x] < result.min ? entries[x] : result.min;
            result.max = entries[x] > result.max ? entries[x] : result.max;
        }
    }
    return result;
}

static tfhex_status shape_result(tfx_call *call, const request *ask) {
    const tfhex_params *params = call->params;
    const tfhex_batch *in = ask->in;
    size_t rows = 0;
    for (size_t row = 0; row < in->rows; row++)
        rows += table_of(ask, row).functions;
    TRY(tfx_call_rows(call, ask->goal == SAMPLES ? TFHEX_LWE : TFHEX_GLWE, rows));

    const double added = (in->kind == TFHEX_LWE ? tfx_keyswitch_variance(params) : 0) +
                         (in->kind != TFHEX_LWE_SWITCHED ? tfx_switch_variance(params, params->rounding) : 0);
    const double fresh = sqrt(tfx_bootstrap_variance(params));
    tfhex_bounds *next = call->bounds;
    for (size_t row = 0; row < in->rows; row++) {
        const tfx_table_view table = table_of(ask, row);
        if (ask->goal != ROTATION)
            TRY(check_row(params, in->bounds[row], added, table, row));
        for (size_t function = 0; function < table.functions; function++, next++) {
            *next = result_bounds(in->bounds[row], table, function, ask->goal == SAMPLES);
            next->noise += fresh;
        }
    }
    return TFHEX_OK;
}

static tfhex_status queue_rotations(tfx_call *call, const request *ask) {
    const size_t rows = ask->in->rows;
    tfx_rotation *rotations = NULL;
    TRY(CALL_SCRATCH(call, rotations, rows));
    uint64_t *out = call->words;
    for (size_t row = 0; row < rows; row++) {
        const tfx_table_view table = table_of(ask, row);
        tfx_rotation *rotation = &rotations[row];
        if (ask->goal != ROTATION)
            *rotation = layout_rotation(call->params, view_layout(table));
        if (ask->goal != SAMPLES)
            rotation->samples = 0;
        rotation->table = ask->glwe ? tfx_call_words(call, ask->glwe, one_or_each(ask->count, row)) : table.words;
        rotation->out = out;
        out += table.functions * call->width;
    }
    return tfx_call_lookup(call, (tfx_lookup){rotations, ask->in->kind, tfx_call_words(call, ask->in, 0), rows});
}

static tfhex_status rotate(tfx_call *call, const request *ask) {
    TRY(tfx_call_begin(call, true));
    TRY(tfx_call_read(call, ask->in, ask->kinds, "in"));
    const char *name = ask->goal == ROTATION ? "glwe" : "tables";
    TRY(check_one_or_each(ask->count, ask->in->rows, name));
    if (ask->glwe)
        TRY(tfx_call_read(call, ask->glwe, TFX_GLWE, name));
    for (size_t i = 0; !ask->glwe && i < ask->count; i++) {
        REQUIRE(ask->tables[i], TFHEX_ERROR_ARGUMENT, "table %zu is null", i);
        TRY(tfx_check_context(ask->tables[i]->context, "a table", call->stream->context));
    }
    TRY(shape_result(call, ask));
    /* An input that is still to be switched moves to scratch space before any result is written. */
    TRY(tfx_call_storage(call,
                         ask->glwe == call->out || (ask->in == call->out && ask->in->kind == TFHEX_LWE_SWITCHED)));
    return ask->in->rows ? queue_rotations(call, ask) : TFHEX_OK;
}

static tfhex_status run(tfhex_stream *stream, tfhex_batch *out, request ask) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, rotate(&call, &ask));
}

tfhex_status tfhex_lookup_memory(size_t *least, size_t *most, const tfhex_context *context, size_t rows) {
    REQUIRE_GIVEN(least);
    REQUIRE_GIVEN(most);
    REQUIRE_GIVEN(context);
    const size_t width = tfhex_params_row_words(&context->owner.params, TFHEX_LWE);
    const size_t bytes = size_product(rows, width * sizeof(uint64_t));
    REQUIRE(bytes <= PTRDIFF_MAX / 16, TFHEX_ERROR_ARGUMENT, "%zu rows fit no memory; use a smaller batch", rows);
    tfx_needs needs = {0};
    tfx_needs_add(&needs, &context->list, (tfx_load){TFHEX_LWE, TFHEX_LWE, rows, rows, .samples = 1, .tables = 1});
    *least = bytes + tfx_needs_least(&needs);
    *most = bytes + tfx_needs_most(&needs);
    return TFHEX_OK;
}

tfhex_status tfhex_lookup_each(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                               const tfhex_table *const *tables, size_t count) {
    REQUIRE_ARRAY(tables, count);
    return run(stream, out, (request){in, TFX_ANY_LWE, tables, NULL, count, SAMPLES});
}

tfhex_status tfhex_lookup(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in, const tfhex_table *table) {
    REQUIRE_GIVEN(table);
    return tfhex_lookup_each(stream, out, in, &table, 1);
}

tfhex_status tfhex_bootstrap(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in, const tfhex_table *table) {
    REQUIRE_GIVEN(table);
    return run(stream, out, (request){in, TFX_SMALL | TFX_SWITCHED, &table, NULL, 1, SAMPLES});
}

tfhex_status tfhex_lookup_encrypted(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                    const tfhex_batch *tables) {
    REQUIRE_GIVEN(tables);
    return run(stream, out, (request){in, TFX_ANY_LWE, NULL, tables, tables->rows, SAMPLES});
}

tfhex_status tfhex_blind_rotate(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                const tfhex_batch *tables) {
    REQUIRE_GIVEN(tables);
    return run(stream, out, (request){in, TFX_ANY_LWE, NULL, tables, tables->rows, ACCUMULATOR});
}

tfhex_status tfhex_rotate_by_phase(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                   const tfhex_batch *glwe) {
    REQUIRE_GIVEN(glwe);
    return run(stream, out, (request){in, TFX_ANY_LWE, NULL, glwe, glwe->rows, ROTATION});
}

tfhex_status tfhex_lookup_pair(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *x, const tfhex_batch *y,
                               const tfhex_table *table) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(x);
    REQUIRE_GIVEN(y);
    REQUIRE_GIVEN(table);
    REQUIRE(table->columns, TFHEX_ERROR_ARGUMENT, "this table takes one input; make one with tfhex_table_new_pair");
    TRY(tfx_check_kind(x->kind, TFX_LWE | TFX_SMALL, "x"));
    const int64_t weights[] = {(int64_t)table->columns, 1};
    TRY(tfx_combine(stream, stream->temporary, (tfx_weighted[]){{x, &weights[0], 1}, {y, &weights[1], 1}}, 2));
    for (size_t row = 0; row < x->rows; row++) {
        TRY(check_within(x->bounds[row], table->view.domain / table->columns, row, "x"));
        TRY(check_within(y->bounds[row], table->columns, row, "y"));
    }
    return tfhex_lookup(stream, out, stream->temporary, table);
}
