/* The row-by-row operations, each a special linear map. */
#include "ops/arithmetic.h"

#include "ops/transfer.h"

#include <inttypes.h>

static const int64_t PLUS = 1, MINUS = -1;

/* With no rows, there is no term for the linear map to check, or to take its kind from. */
static tfhex_status combine_nothing(tfhex_stream *stream, tfhex_batch *out, const tfx_weighted *operands,
                                    size_t count) {
    const tfhex_batch *first = operands[0].batch;
    for (size_t i = 0; i < count; i++)
        if (operands[i].batch) {
            TRY(tfx_check_context(operands[i].batch->context, "an input batch", stream->context));
            TRY(tfx_check_kind(operands[i].batch->kind, i ? 1U << first->kind : TFX_LINEAR, "input"));
        }
    return tfx_batch_set(stream, out, (tfx_rows){.kind = first->kind, .width = first->width});
}

tfhex_status tfx_combine(tfhex_stream *stream, tfhex_batch *out, const tfx_weighted *operands, size_t count) {
    REQUIRE_GIVEN(stream);
    const tfhex_batch *first = operands[0].batch;
    for (size_t i = 1; i < count; i++)
        if (operands[i].batch)
            TRY(tfx_check_same_rows(first, operands[i].batch));
    if (first->rows == 0)
        return combine_nothing(stream, out, operands, count);

    tfhex_term *terms = NULL;
    TRY(TAKE_SCRATCH(&stream->operands[0], terms, first->rows * count));
    for (size_t row = 0; row < first->rows; row++)
        for (size_t i = 0; i < count; i++)
            terms[row * count + i] =
                (tfhex_term){row, operands[i].weights[one_or_each(operands[i].count, row)], operands[i].batch, row};
    return tfhex_linear(stream, out, first->rows, terms, first->rows * count);
}

tfhex_status tfhex_add(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a, const tfhex_batch *b) {
    REQUIRE_GIVEN(a);
    REQUIRE_GIVEN(b);
    return tfx_combine(stream, out, (tfx_weighted[]){{a, &PLUS, 1}, {b, &PLUS, 1}}, 2);
}

tfhex_status tfhex_subtract(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a, const tfhex_batch *b) {
    REQUIRE_GIVEN(a);
    REQUIRE_GIVEN(b);
    return tfx_combine(stream, out, (tfx_weighted[]){{a, &PLUS, 1}, {b, &MINUS, 1}}, 2);
}

tfhex_status tfhex_negate(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in) {
    return tfhex_multiply_plain(stream, out, in, &MINUS, 1);
}

tfhex_status tfhex_multiply_plain(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in, const int64_t *factors,
                                  size_t count) {
    REQUIRE_GIVEN(in);
    REQUIRE_ARRAY(factors, count);
    TRY(check_one_or_each(count, in->rows, "factors"));
    return tfx_combine(stream, out, &(tfx_weighted){in, factors, count}, 1);
}

/* Makes maskless rows, in the message spaces of `like` or else in the set's. The values repeat if need be. */
static tfhex_status set_trivial(tfhex_stream *stream, tfhex_batch *out, tfhex_kind kind, const int64_t *values,
                                size_t count, size_t rows, const tfhex_batch *like) {
    const tfhex_params *params = &stream->context->owner.params;
    const size_t width = tfhex_params_row_words(params, kind), size = row_values(params, kind);
    uint64_t *words = NULL;
    tfhex_bounds *bounds = NULL;
    TRY(TAKE_SCRATCH(&stream->operands[0], words, size_product(rows, width)));
    TRY(TAKE_SCRATCH(&stream->operands[1], bounds, rows));
    for (size_t i = 0; i < rows * size; i++) {
        const size_t row = i / size;
        const tfhex_bounds value = {.min = values[i % count],
                                    .max = values[i % count],
                                    .space = like ? like->bounds[row].space : tfhex_params_space(params)};
        bounds[row] = i % size ? tfx_bounds_either(bounds[row], value) : value;
        words[(row + 1) * width - size + i % size] = (uint64_t)value.min * torus_delta(value.space);
    }
    return tfx_batch_set(stream, out, (tfx_rows){kind, rows, width, words, bounds, rows});
}

tfhex_status tfhex_trivial(tfhex_stream *stream, tfhex_batch *out, tfhex_kind kind, const uint64_t *values,
                           size_t count) {
    REQUIRE_GIVEN(stream);
    REQUIRE_ARRAY(values, count);
    TRY(tfx_check_kind(kind, TFX_ADDITIVE, "kind"));
    const tfhex_params *params = &stream->context->owner.params;
    const size_t size = row_values(params, kind);
    TRY(check_whole_rows(count, size));
    for (size_t i = 0; i < count; i++)
        REQUIRE(values[i] < tfhex_params_space(params), TFHEX_ERROR_RANGE,
                "value %zu is %" PRIu64 ", but the set's values end at %" PRIu64, i, values[i],
                tfhex_params_space(params) - 1);
    return set_trivial(stream, out, kind, (const int64_t *)values, count, count / size, NULL);
}

tfhex_status tfhex_add_plain(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in, const int64_t *constants,
                             size_t count) {
    REQUIRE_GIVEN(in);
    REQUIRE_ARRAY(constants, count);
    TRY(tfx_check_kind(in->kind, TFX_ADDITIVE, "in"));
    TRY(check_one_or_each(count, in->rows, "constants"));
    return tfx_combine(stream, out, (tfx_weighted[]){{in, &PLUS, 1}, {NULL, constants, count}}, 2);
}

tfhex_status tfhex_add_plain_polynomial(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                        const int64_t *coefficients, size_t count) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(in);
    REQUIRE_ARRAY(coefficients, count);
    TRY(tfx_check_kind(in->kind, TFX_GLWE, "in"));
    const size_t size = stream->context->owner.params.polynomial_size;
    TRY(check_whole_rows(count, size));
    TRY(check_one_or_each(count / size, in->rows, "coefficients"));
    TRY(set_trivial(stream, stream->temporary, TFHEX_GLWE, coefficients, count, in->rows, in));
    return tfhex_add(stream, out, in, stream->temporary);
}
