/* The stages around a blind rotation as calls of their own: keyswitch, modulus switch and sample extraction. */
#include "base/memory.h"
#include "params/noise.h"
#include "runtime/call.h"

static tfhex_status keyswitch(tfx_call *call, const tfhex_batch *in) {
    TRY(tfx_call_begin(call, true));
    TRY(tfx_call_read(call, in, TFX_LWE, "in"));
    TRY(tfx_call_widen(call, TFHEX_LWE_SMALL, in->bounds, in->rows, tfx_keyswitch_variance(call->params)));
    TRY(tfx_call_storage(call, in == call->out));
    return in->rows ? call->backend->keyswitch(call->queue, TFX_FOR_LOOKUP, call->words, tfx_call_words(call, in, 0),
                                               in->rows)
                    : TFHEX_OK;
}

tfhex_status tfhex_keyswitch(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, keyswitch(&call, in));
}

static tfhex_status modulus_switch(tfx_call *call, const tfhex_batch *in, tfhex_rounding rounding) {
    TRY(tfx_call_begin(call, true));
    TRY(tfx_call_read(call, in, TFX_SMALL, "in"));
    REQUIRE((unsigned)rounding <= TFHEX_ROUNDING_CENTRED, TFHEX_ERROR_ARGUMENT, "%d is no tfhex_rounding",
            (int)rounding);
    const tfx_rounding ways[] = {[TFHEX_ROUNDING_DEFAULT] = call->params->rounding,
                                 [TFHEX_ROUNDING_STANDARD] = TFX_ROUNDING_STANDARD,
                                 [TFHEX_ROUNDING_CENTRED] = TFX_ROUNDING_CENTRED};
    const tfx_rounding way = ways[rounding];
    TRY(tfx_call_widen(call, TFHEX_LWE_SWITCHED, in->bounds, in->rows, tfx_switch_variance(call->params, way)));
    TRY(tfx_call_storage(call, false));
    if (in->rows == 0)
        return TFHEX_OK;
    return call->backend->modulus_switch(call->queue, call->words, tfx_call_words(call, in, 0), in->rows, way);
}

tfhex_status tfhex_modulus_switch(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                  tfhex_rounding rounding) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, modulus_switch(&call, in, rounding));
}

static tfhex_status sample_extract(tfx_call *call, const tfhex_batch *in, const size_t *coefficients, size_t count) {
    TRY(tfx_call_begin(call, true));
    TRY(tfx_call_read(call, in, TFX_GLWE, "in"));
    REQUIRE_ARRAY(coefficients, count);
    for (size_t i = 0; i < count; i++)
        REQUIRE(coefficients[i] < call->params->polynomial_size, TFHEX_ERROR_ARGUMENT,
                "there is no coefficient %zu in a polynomial of %u", coefficients[i], call->params->polynomial_size);
    TRY(tfx_call_rows(call, TFHEX_LWE, size_product(in->rows, count)));
    for (size_t row = 0; row < in->rows; row++)
        for (size_t i = row * count; i < (row + 1) * count; i++) {
            call->bounds[i] = in->bounds[row];
            call->bounds[i].entries = 0;
        }
    TRY(tfx_call_storage(call, in == call->out));
    if (call->rows == 0)
        return TFHEX_OK;
    TRY(tfx_submit_arguments(call->stream, coefficients, count * sizeof *coefficients));
    return call->backend->sample_extract(call->queue, call->words, tfx_call_words(call, in, 0), in->rows,
                                         call->stream->arguments.data, count);
}

tfhex_status tfhex_sample_extract(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in,
                                  const size_t *coefficients, size_t count) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, sample_extract(&call, in, coefficients, count));
}
