/* Linear operations that lookups and integers build on. */
#ifndef TFX_OPS_ARITHMETIC_H
#define TFX_OPS_ARITHMETIC_H

#include "runtime/call.h"

/* A batch, or the constant 1 if that is null, with one weight for all rows or one for each. */
typedef struct tfx_weighted {
    const tfhex_batch *batch;
    const int64_t *weights;
    size_t count;
} tfx_weighted;

/* Row by row, the weighted sum of `count` operands. The first has a batch. */
tfhex_status tfx_combine(tfhex_stream *stream, tfhex_batch *out, const tfx_weighted *operands, size_t count);

/* Makes trivial TFHEX_LWE rows on the device. It uses the first of the stream's `operands`. */
tfhex_status tfx_set_constants(tfhex_stream *stream, tfhex_batch *out, const uint64_t *values, size_t count);

#endif
