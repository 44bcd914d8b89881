/*
 * A lookup over the devices of a list. Each takes a stretch of the rows, on a host thread of its own, and leaves their
 * results in scratch space on the first device. Only then does one linear map move them to the outputs. So an output
 * may be an input, a failure on any device changes nothing, and the stream's own queue orders it all.
 */
#ifndef TFX_RUNTIME_MULTI_SPLIT_H
#define TFX_RUNTIME_MULTI_SPLIT_H

#include "backend/lookup.h"
#include "runtime/multi/needs.h"
#include "runtime/stream.h"

/* What a stream keeps for lookups that are split. */
typedef struct tfx_split tfx_split;

/* Queues a lookup, whose rotations are in host memory, in these shares. */
tfhex_status tfx_split_lookup(tfhex_stream *stream, tfx_lookup lookup, const tfx_shares *shares);

/* Takes the buffers now, on every device, so that none grows between the lookups of one call. */
tfhex_status tfx_split_reserve(tfhex_stream *stream, const tfx_needs *needs);

/* One gives back the buffers on every device, and the other frees everything. Both take null. */
void tfx_split_trim(tfx_split *split);
void tfx_split_free(tfx_split *split);

#endif
