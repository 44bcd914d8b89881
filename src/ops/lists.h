/* The part of an upload that runs on the device. */
#ifndef TFX_OPS_LISTS_H
#define TFX_OPS_LISTS_H

#include "runtime/call.h"

/* tfhex_batch_assign, for compact rows of the context's key. */
tfhex_status tfx_batch_expand(tfhex_stream *stream, tfhex_batch *out, const tfhex_ciphertext *compact);

#endif
