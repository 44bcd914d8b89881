/*
 * The sparse linear map, out[r] = the sum of weight * source over the terms that name row r. It is behind every sum,
 * difference, constant, gather and scatter.
 *
 * Ranges add as intervals. Noise adds as deviations, which holds even if two terms are the same row. Nothing is refused
 * for its range or noise here, since only a lookup or a decryption can fail.
 */
#include "ops/arithmetic.h"
#include "runtime/call.h"

typedef struct request {
    const tfhex_term *terms;
    size_t count;
    bool update;              /* rows that no term names keep their contents */
    const tfhex_batch *model; /* gives the kind and width if no term does */
} request;

/* What the terms say of one row of the output. */
typedef struct tally {
    size_t addends;
    bool named, has_space;
    tfx_sum *sum;
} tally;

/* Checks the terms, and finds a batch that has the result's kind and width. */
static tfhex_status read_terms(tfx_call *call, const tfhex_batch **model, request given, size_t rows) {
    *model = given.model;
    bool settled = given.update;
    for (const tfhex_term *term = given.terms; given.count && term < given.terms + given.count; term++) {
        const size_t index = (size_t)(term - given.terms);
        REQUIRE(term->row < rows, TFHEX_ERROR_ARGUMENT, "term %zu is for row %zu, but the output has %zu rows", index,
                term->row, rows);
        if (!term->batch)
            continue;
        TRY(tfx_call_read(call, term->batch, TFX_LINEAR, "input"));
        *model = settled ? *model : term->batch;
        settled = true;
        TRY(tfx_check_kind(term->batch->kind, 1U << (*model)->kind, "input"));
        REQUIRE(term->batch->width == (*model)->width, TFHEX_ERROR_ARGUMENT,
                "polynomials of %zu and %zu coefficients do not add; use one size", (*model)->width,
                term->batch->width);
        REQUIRE(term->source < term->batch->rows, TFHEX_ERROR_ARGUMENT,
                "term %zu takes row %zu of a batch with %zu rows", index, term->source, term->batch->rows);
    }
    return tfx_check_kind((*model)->kind, TFX_WHOLE_ROWS, "out");
}

static tfhex_status bound_term(tfx_call *call, const tfhex_term *term, tally *row) {
    tfhex_bounds *sum = &call->bounds[term->row];
    if (!row->named)
        *sum = (tfhex_bounds){.space = sum->space};
    row->named = true;
    if (!term->batch) {
        TRY(tfx_check_kind(call->kind, TFX_ADDITIVE, "the row of a constant"));
        tfx_bounds_add_range(sum, term->weight, term->weight);
        return TFHEX_OK;
    }
    const tfhex_bounds source = term->batch->bounds[term->source];
    const bool zero = source.min == 0 && source.max == 0; /* which is the same word in every space */
    if (!row->has_space)
        sum->space = source.space;
    else if (!zero)
        TRY(tfx_check_same_space(*sum, source, term->row));
    row->has_space |= !zero;
    row->addends++;
    tfx_bounds_add(sum, tfx_bounds_scale(source, term->weight, term->weight));
    return TFHEX_OK;
}

/* Gives each row a sum with places for its addends, and then deals the terms out to them, as a counting sort does. */
static tfhex_status queue_map(tfx_call *call, request given, tally *rows) {
    size_t sums = 0, addends = 0;
    for (size_t row = 0; row < call->rows; row++) {
        sums += rows[row].named || !given.update;
        addends += rows[row].addends;
    }
    char *block = NULL;
    TRY(CALL_SCRATCH(call, block, map_bytes(sums, addends)));
    tfx_map map = map_in(block, sums);
    for (size_t row = 0; row < call->rows; row++)
        if (rows[row].named || !given.update)
            rows[row].sum = map_sum(&map, call->words + row * call->width, 0, rows[row].addends);
    for (size_t i = 0; i < given.count; i++) {
        const tfhex_term term = given.terms[i];
        tfx_sum *sum = rows[term.row].sum;
        if (term.batch)
            map_add(&map, sum, tfx_call_words(call, term.batch, term.source), (uint64_t)term.weight);
        else
            sum->constant += (uint64_t)term.weight * torus_delta(call->bounds[term.row].space);
    }
    return tfx_submit_map(call->stream, &map, call->width, call->width - row_values(call->params, call->kind));
}

static tfhex_status linear(tfx_call *call, size_t rows, request given) {
    const tfhex_term *terms = given.terms;
    const tfhex_batch *model = NULL;
    tally *tallies = NULL;
    TRY(tfx_call_begin(call, true));
    REQUIRE_ARRAY(terms, given.count);
    if (given.update)
        TRY(tfx_call_keep(call));
    TRY(read_terms(call, &model, given, rows));
    TRY(tfx_call_shape(call, model->kind, rows, model->width));
    TRY(CALL_SCRATCH(call, tallies, rows));
    for (size_t row = 0; row < rows; row++)
        call->bounds[row] = given.update ? call->out->bounds[row] : tfx_bounds_zero(call->params, call->kind);
    for (size_t i = 0; i < given.count; i++)
        TRY(bound_term(call, &terms[i], &tallies[terms[i].row]));

    bool reads_overwritten_row = false;
    for (size_t i = 0; i < given.count; i++)
        if (terms[i].batch == call->out && terms[i].source != terms[i].row && terms[i].source < rows)
            reads_overwritten_row |= !given.update || tallies[terms[i].source].named;
    TRY(tfx_call_storage(call, reads_overwritten_row));
    return queue_map(call, given, tallies);
}

tfhex_status tfhex_linear(tfhex_stream *stream, tfhex_batch *out, size_t rows, const tfhex_term *terms, size_t count) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, linear(&call, rows, (request){terms, count, false, out}));
}

tfhex_status tfhex_linear_update(tfhex_stream *stream, tfhex_batch *out, const tfhex_term *terms, size_t count) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, linear(&call, tfhex_batch_rows(out), (request){terms, count, true, out}));
}

tfhex_status tfx_set_constants(tfhex_stream *stream, tfhex_batch *out, const uint64_t *values, size_t count) {
    const tfhex_batch lwe = {.kind = TFHEX_LWE, .width = large_dimension(&stream->context->owner.params) + 1};
    tfhex_term *terms = NULL;
    TRY(TAKE_SCRATCH(&stream->operands[0], terms, count));
    for (size_t row = 0; row < count; row++)
        terms[row] = (tfhex_term){.row = row, .weight = (int64_t)values[row]};
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, linear(&call, count, (request){terms, count, false, &lwe}));
}
