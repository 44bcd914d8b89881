/* The stages of a lookup that has been checked. */
#include "server/call.h"

tfhex_status tfx_call_rotate(tfx_call *call, const tfx_rotation *rotations, tfhex_kind kind, const uint64_t *words,
                             size_t rows) {
    TRY(tfx_call_publish(call, rotations, rows * sizeof *rotations));
    if (kind != TFHEX_LWE_SWITCHED) {
        const size_t width = tfhex_params_row_words(call->params, TFHEX_LWE_SWITCHED);
        TRY(tfx_buffer_reserve(call->device, &call->stream->switched, rows, width * sizeof *words));
        uint64_t *switched = call->stream->switched.data;
        if (kind == TFHEX_LWE) {
            TRY(call->backend->keyswitch(call->queue, TFX_FOR_LOOKUP, switched, words, rows));
            words = switched;
        }
        TRY(call->backend->modulus_switch(call->queue, switched, words, rows, call->params->rounding));
        words = switched;
    }
    return call->backend->blind_rotate(call->queue, call->stream->arguments.data, words, rows);
}
