/* A batch: rows of one kind on the context's first device, with their bounds on the host. */
#ifndef TFX_RUNTIME_BATCH_H
#define TFX_RUNTIME_BATCH_H

#include "runtime/context.h"

struct tfhex_batch {
    tfhex_context *context;
    tfhex_kind kind;
    tfhex_type type;
    size_t rows, width;
    tfx_buffer storage;
    tfhex_bounds *bounds;
    size_t bounds_capacity;
    struct tfx_history *history;
    atomic_bool exposed; /* its words were copied to or from the caller's memory */
    bool lost;           /* a fault struck while its words were being overwritten */
};

/* The words in that many rows of a batch, or SIZE_MAX. */
static inline size_t batch_words(const tfhex_context *context, tfhex_kind kind, size_t rows, size_t width) {
    return kind == TFHEX_PACKED ? list_words(context->keys[TFX_FOR_PACKING].list, rows) : size_product(rows, width);
}

/* Makes a batch with no rows, which holds a reference to the context. */
tfhex_status tfx_batch_empty(tfhex_batch **batch, const tfhex_context *context, tfhex_kind kind, size_t width);

#endif
