/*
 * Lists on a device. A compact list of a public key is expanded into LWE rows, which a dedicated key's cast then
 * switches to the client's key. Packing switches LWE rows into the coefficients of a few GLWE rows.
 */
#include "ops/lists.h"

#include "params/noise.h"

static tfhex_status check_cast(const tfhex_context *context, tfx_list list) {
    REQUIRE(context->keys[TFX_FOR_CAST].dimension, TFHEX_ERROR_KEY,
            "these rows are from a dedicated public key, but the evaluation key has no cast key; use one that was made "
            "with it, or add one with tfhex_evalkey_extend");
    REQUIRE(
        context->keys[TFX_FOR_CAST].dimension == list.size, TFHEX_ERROR_KEY,
        "these rows are from a public key of dimension %u, but the cast key is for %u; make both from one secret key",
        list.size, context->keys[TFX_FOR_CAST].dimension);
    return TFHEX_OK;
}

static tfhex_status expand(tfx_call *call, const tfhex_ciphertext *compact) {
    TRY(tfx_call_begin(call, true));
    tfhex_stream *stream = call->stream;
    const tfx_list list = compact->list;
    const tfx_key_spec cast = stream->context->keys[TFX_FOR_CAST];
    const size_t rows = compact->rows;
    if (list.dedicated)
        TRY(check_cast(stream->context, list));
    TRY(tfx_call_widen(call, list.dedicated ? cast.destination : TFHEX_LWE, compact->bounds, rows,
                       list.dedicated ? tfx_cast_variance(call->params, cast) : 0));
    call->type = compact->type;
    TRY(tfx_call_storage(call, false));
    if (rows == 0)
        return TFHEX_OK;
    if (list.dedicated)
        TRY(tfx_buffer_reserve(call->device, &stream->switched, rows, (list.size + 1) * sizeof(uint64_t)));
    TRY(tfx_submit_arguments(call->stream, compact->words, list_words(list, rows) * sizeof(uint64_t)));
    uint64_t *expanded = list.dedicated ? stream->switched.data : call->words;
    TRY(call->backend->expand(call->queue, expanded, stream->arguments.data, list, rows));
    return list.dedicated ? call->backend->keyswitch(call->queue, TFX_FOR_CAST, call->words, expanded, rows) : TFHEX_OK;
}

/* It stays on the stream's first queue, which owns the scratch space. */
tfhex_status tfx_batch_expand(tfhex_stream *stream, tfhex_batch *out, const tfhex_ciphertext *compact) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, expand(&call, compact));
}

static tfhex_status pack(tfx_call *call, const tfhex_batch *in) {
    TRY(tfx_call_begin(call, true));
    TRY(tfx_call_read(call, in, TFX_LWE, "in"));
    const tfx_key_spec packing = call->stream->context->keys[TFX_FOR_PACKING];
    REQUIRE(packing.list.size, TFHEX_ERROR_KEY,
            "the evaluation key has no packing key; add one with tfhex_evalkey_extend, or `tfhex keygen --pack`");
    TRY(tfx_call_widen(call, TFHEX_PACKED, in->bounds, in->rows, tfx_packing_variance(call->params, packing)));
    call->type = in->type;
    for (size_t row = 0; row < in->rows; row++) /* now, while a lookup can still mend the row */
        TRY(tfx_check_decodable(call->params, call->bounds[row], row));
    TRY(tfx_call_storage(call, false)); /* all of the input moves to scratch space before any result is written */
    if (in->rows == 0)
        return TFHEX_OK;
    tfx_buffer *glwes = &call->stream->switched;
    TRY(tfx_buffer_reserve(call->device, glwes, in->rows,
                           call->device->keyswitches[TFX_FOR_PACKING].width * sizeof(uint64_t)));
    TRY(call->backend->keyswitch(call->queue, TFX_FOR_PACKING, glwes->data, tfx_call_words(call, in, 0), in->rows));
    return call->backend->pack(call->queue, call->words, glwes->data, packing.list, in->rows);
}

tfhex_status tfhex_pack(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in) {
    tfx_call call = {.stream = stream, .out = out};
    return CALL_RUN(&call, pack(&call, in));
}
