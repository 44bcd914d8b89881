/* Ways to fill a batch that other operations share. */
#ifndef TFX_OPS_TRANSFER_H
#define TFX_OPS_TRANSFER_H

#include "runtime/call.h"

/* Rows that are not in a batch yet. There is one `bounds` for all rows, or one for each. */
typedef struct tfx_rows {
    tfhex_kind kind;
    size_t count, width;
    const uint64_t *words;
    const tfhex_bounds *bounds;
    size_t bounds_count;
} tfx_rows;

/* Makes `out` a copy of rows in host or device memory. The caller vouches for their bounds. */
tfhex_status tfx_batch_set(tfhex_stream *stream, tfhex_batch *out, tfx_rows rows);

#endif
