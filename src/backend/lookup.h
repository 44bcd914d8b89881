/*
 * A lookup that has been checked, on one device: keyswitch, modulus switch, and blind rotation with sample extraction.
 */
#ifndef TFX_BACKEND_LOOKUP_H
#define TFX_BACKEND_LOOKUP_H

#include "backend/backend.h"

/*
 * `rows` LWE rows at `words`, with a rotation for each. Their kind says which stages they still need. Either all the
 * rotations extract samples, or none does.
 */
typedef struct tfx_lookup {
    const tfx_rotation *rotations;
    tfhex_kind kind;
    const uint64_t *words;
    size_t rows;
} tfx_lookup;

/* `rows` of a lookup's rows from `first` on, where each has `width` words. */
static inline tfx_lookup lookup_stretch(tfx_lookup whole, size_t width, size_t first, size_t rows) {
    return (tfx_lookup){whole.rotations + first, whole.kind, whole.words + first * width, rows};
}

/* The rows that a rotation writes. */
static inline size_t rotation_rows(tfx_rotation rotation) { return rotation.samples ? rotation.samples : 1; }

/* The scratch space that a row of that kind needs between its stages. */
static inline size_t switched_bytes(const tfhex_params *params, tfhex_kind kind) {
    return kind == TFHEX_LWE_SWITCHED ? 0 : tfhex_params_row_words(params, TFHEX_LWE_SWITCHED) * sizeof(uint64_t);
}

/*
 * Queues the stages. All is on the queue's device, the rotations too, and `switched` has switched_bytes for each row.
 */
tfhex_status tfx_lookup_on(tfx_queue *queue, tfx_lookup lookup, uint64_t *switched);

#endif
