/* The stages of a lookup that has been checked, on one device. */
#ifndef TFX_BACKEND_LOOKUP_H
#define TFX_BACKEND_LOOKUP_H

#include "backend/backend.h"

/* The arguments of tfx_call_rotate, or a stretch of them. */
typedef struct tfx_lookup {
    const tfx_rotation *rotations;
    tfhex_kind kind;
    const uint64_t *words;
    size_t rows;
} tfx_lookup;

/* `rows` of its rows from `first` on, where each has `width` words. */
static inline tfx_lookup lookup_stretch(tfx_lookup whole, size_t width, size_t first, size_t rows) {
    return (tfx_lookup){whole.rotations + first, whole.kind, whole.words + first * width, rows};
}

/* The rows that a rotation writes. */
static inline size_t rotation_rows(tfx_rotation rotation) { return rotation.samples ? rotation.samples : 1; }

/* The scratch space that a row of that kind needs between its stages. */
static inline size_t switched_bytes(const tfhex_params *params, tfhex_kind kind) {
    return kind == TFHEX_LWE_SWITCHED ? 0 : tfhex_params_row_words(params, TFHEX_LWE_SWITCHED) * sizeof(uint64_t);
}

/* With everything on the queue's device, the rotations too. `switched` has that space for each row. */
tfhex_status tfx_lookup_on(tfx_queue *queue, tfx_lookup lookup, uint64_t *switched);

#endif
