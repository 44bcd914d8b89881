/* The stages of a lookup, in order. */
#include "backend/lookup.h"

tfhex_status tfx_lookup_on(tfx_queue *queue, tfx_lookup lookup, uint64_t *switched) {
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
