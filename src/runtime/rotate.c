#include "runtime/rotate.h"

#include "runtime/multi/split.h"

tfhex_status tfx_rotate_on(tfx_queue *queue, tfx_lookup lookup, uint64_t *switched) {
    const tfx_backend *backend = queue->device->backend;
    const uint64_t *words = lookup.words;
    if (lookup.kind == TFHEX_LWE) {
        TRY(backend->keyswitch(queue, TFX_FOR_LOOKUP, switched, words, lookup.rows));
        words = switched;
    }
    if (lookup.kind != TFHEX_LWE_SWITCHED) {
        TRY(backend->modulus_switch(queue, switched, words, lookup.rows, queue->device->params.rounding));
        words = switched;
    }
    return backend->blind_rotate(queue, lookup.rotations, words, lookup.rows);
}

tfhex_status tfx_rotate_here(tfx_call *call, tfx_lookup lookup) {
    tfhex_stream *stream = call->stream;
    TRY(tfx_call_publish(call, lookup.rotations, lookup.rows * sizeof *lookup.rotations));
    TRY(tfx_buffer_reserve(call->device, &stream->switched, lookup.rows, switched_bytes(call->params, lookup.kind)));
    lookup.rotations = stream->arguments.data;
    return tfx_rotate_on(call->queue, lookup, stream->switched.data);
}

tfhex_status tfx_call_rotate(tfx_call *call, const tfx_rotation *rotations, tfhex_kind kind, const uint64_t *words,
                             size_t rows) {
    const tfx_lookup lookup = {rotations, kind, words, rows};
    const tfx_shares shares = tfx_devices_share(&call->stream->context->list, rows);
    return shares.rows[0] < rows ? tfx_split_rotate(call, lookup, &shares) : tfx_rotate_here(call, lookup);
}
