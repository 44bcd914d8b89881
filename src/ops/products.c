/*
 * External products, CMux and polynomial products. Each is the gadget product of math/product.h, with its own bounds:
 *
 *     external product   GGSW(m) x c, which holds m times the values and the noise of c, plus the product's own noise
 *     CMux               c0 + GGSW(b) x (c1 - c0), which holds either row, plus the same noise
 *     polynomial         a * b, exactly: a has four digits of 16 bits, and the "key" is b times their weights
 */
#include "ops/transfer.h"
#include "params/noise.h"

#include <inttypes.h>

/* This gadget keeps all 64 bits, so with exact limbs its product is the plain one. */
static const tfx_gadget WHOLE_WORD = {.base_log = 16, .levels = 4};

/* `keys` holds `key_count` keys, each for an equal share of the result's polynomials. */
static tfhex_status queue_products(tfx_call *call, tfx_product_shape shape, const tfhex_batch *in,
                                   const tfhex_batch *base, const tfhex_batch *keys, size_t key_count) {
    TRY(tfx_call_storage(call, keys == call->out));
    if (call->rows == 0 || key_count == 0)
        return TFHEX_OK;
    const size_t count = call->rows * call->width / (shape.polys * shape.size);
    return call->backend->products(call->queue,
                                   &(tfx_products){shape, call->words, tfx_call_words(call, in, 0),
                                                   base ? tfx_call_words(call, base, 0) : NULL,
                                                   tfx_call_words(call, keys, 0), count, count / key_count});
}

/*
 * The digits of a trivial row are far from uniform. Its FFT error then gathers at the low frequencies, where a binary
 * key is strongest, and reaches thirty times the model's variance. A guard limb removes that. A
 * reproducible context keeps exact limbs, since how cuFFT rounds may depend on the size of the batch.
 */
static tfx_product_shape ggsw_product_shape(const tfx_call *call) {
    tfx_product_shape shape = external_product_shape(call->params, true);
    if (call->device->engine != TFX_ENGINE_EXACT && !call->device->reproducible)
        shape.limbs = limbs_guarded(shape.limbs);
    return shape;
}

static double external_product_noise(const tfhex_params *params, tfhex_bounds ggsw) {
    const double largest = fmax(fabs((double)ggsw.min), fabs((double)ggsw.max));
    return sqrt(tfx_external_product_variance(params, ggsw.noise, largest * largest));
}

static tfhex_status external_product(tfx_call *call, const tfhex_batch *ggsw, const tfhex_batch *glwe) {
    TRY(tfx_call_begin(call, true));
    TRY(tfx_call_read(call, ggsw, TFX_GGSW, "ggsw"));
    TRY(tfx_call_read(call, glwe, TFX_GLWE, "glwe"));
    TRY(check_one_or_each(ggsw->rows, glwe->rows, "ggsw"));
    TRY(tfx_call_rows(call, TFHEX_GLWE, glwe->rows));
    for (size_t row = 0; row < call->rows; row++) {
        const tfhex_bounds factor = ggsw->bounds[one_or_each(ggsw->rows, row)];
        call->bounds[row] = tfx_bounds_scale(glwe->bounds[row], factor.min, factor.max);
        call->bounds[row].noise += external_product_noise(call->params, factor);
    }
    return queue_products(call, ggsw_product_shape(call), glwe, NULL, ggsw, ggsw->rows);
}

tfhex_status tfhex_external_product(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *ggsw,
                                    const tfhex_batch *glwe) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, external_product(&call, ggsw, glwe));
}

static tfhex_status cmux(tfx_call *call, const tfhex_batch *selectors, const tfhex_batch *if_zero,
                         const tfhex_batch *if_one) {
    TRY(tfx_call_begin(call, true));
    TRY(tfx_call_read(call, selectors, TFX_GGSW, "selectors"));
    TRY(tfx_call_read(call, if_zero, TFX_GLWE, "if_zero"));
    TRY(tfx_call_read(call, if_one, TFX_GLWE, "if_one"));
    TRY(tfx_check_same_rows(if_zero, if_one));
    TRY(check_one_or_each(selectors->rows, if_zero->rows, "selectors"));
    TRY(tfx_call_rows(call, TFHEX_GLWE, if_zero->rows));
    for (size_t row = 0; row < call->rows; row++) {
        const tfhex_bounds bit = selectors->bounds[one_or_each(selectors->rows, row)];
        REQUIRE(bit.min >= 0 && bit.max <= 1, TFHEX_ERROR_RANGE,
                "the selector of row %zu ranges from %" PRId64 " to %" PRId64 "; encrypt it with a maximum of 1", row,
                bit.min, bit.max);
        TRY(tfx_check_same_space(if_zero->bounds[row], if_one->bounds[row], row));
        call->bounds[row] = tfx_bounds_either(if_zero->bounds[row], if_one->bounds[row]);
        call->bounds[row].noise += external_product_noise(call->params, bit);
    }
    return queue_products(call, ggsw_product_shape(call), if_one, if_zero, selectors, selectors->rows);
}

tfhex_status tfhex_cmux(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *selectors,
                        const tfhex_batch *if_zero, const tfhex_batch *if_one) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, cmux(&call, selectors, if_zero, if_one));
}

/* Makes the stream's temporary batch the keys that multiply by `factors`: each times every gadget weight. */
static tfhex_status spread_over_gadget(tfhex_stream *stream, const tfhex_batch *factors) {
    const size_t rows = factors->rows * WHOLE_WORD.levels;
    tfhex_term *terms = NULL;
    TRY(TAKE_SCRATCH(&stream->operands[0], terms, rows));
    for (size_t row = 0; row < rows; row++)
        terms[row] = (tfhex_term){row, (int64_t)gadget_weight(WHOLE_WORD, (unsigned)(row % WHOLE_WORD.levels)), factors,
                                  row / WHOLE_WORD.levels};
    return tfhex_linear(stream, stream->temporary, rows, terms, rows);
}

/* Each coefficient of a product is a sum of the row's values, with the factor's coefficients as weights. */
static tfhex_bounds product_bounds(tfhex_bounds row, const int64_t *factor, size_t size) {
    tfhex_bounds product = tfx_bounds_scale(row, factor[0], factor[0]);
    for (size_t j = 1; j < size; j++)
        if (factor[j] != 0) {
            tfx_bounds_add(&product, tfx_bounds_scale(tfx_bounds_scale(row, factor[j], factor[j]), -1, 1));
            product.entries = 0;
        }
    return product;
}

/* Multiplies by the keys in the stream's temporary batch. For GLWE rows, `coefficients` are the same factors. */
static tfhex_status multiply(tfx_call *call, const tfhex_batch *in, size_t size, const int64_t *coefficients) {
    const tfhex_batch *keys = call->stream->temporary;
    const size_t factors = keys->rows / WHOLE_WORD.levels;
    TRY(tfx_call_begin(call, true));
    TRY(tfx_call_read(call, in, coefficients ? TFX_GLWE : TFX_POLYNOMIAL, coefficients ? "in" : "a"));
    TRY(check_one_or_each(factors, in->rows, coefficients ? "coefficients" : "b"));
    TRY(tfx_call_shape(call, in->kind, in->rows, in->width));
    for (size_t row = 0; coefficients && row < in->rows; row++)
        call->bounds[row] = product_bounds(in->bounds[row], coefficients + one_or_each(factors, row) * size, size);
    return queue_products(call, product_shape(size, 1, WHOLE_WORD, true), in, NULL, keys, factors);
}

tfhex_status tfhex_polynomial_multiply(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a,
                                       const tfhex_batch *b) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(a);
    REQUIRE_GIVEN(b);
    TRY(tfx_check_kind(a->kind, TFX_POLYNOMIAL, "a"));
    TRY(tfx_check_kind(b->kind, TFX_POLYNOMIAL, "b"));
    REQUIRE(a->width == b->width, TFHEX_ERROR_ARGUMENT,
            "polynomials of %zu and %zu coefficients do not multiply; use one size", a->width, b->width);
    TRY(spread_over_gadget(stream, b));
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, multiply(&call, a, a->width, NULL));
}

tfhex_status tfhex_multiply_plain_polynomial(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                             const int64_t *coefficients, size_t count) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(coefficients);
    const size_t size = stream->context->owner.params.polynomial_size;
    TRY(check_whole_rows(count, size));
    TRY(tfx_batch_set(stream, stream->temporary,
                      (tfx_rows){TFHEX_POLYNOMIAL, count / size, size, (const uint64_t *)coefficients, NULL, 0}));
    TRY(spread_over_gadget(stream, stream->temporary));
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, multiply(&call, in, size, coefficients));
}
