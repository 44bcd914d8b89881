/*
 * Hands work that the host has described to a stream's own queue, on the context's first device.
 *
 * The description travels through the stream's one argument buffer. The queue runs in order, so the next call may reuse
 * that buffer, and the host's memory, at once.
 */
#ifndef TFX_RUNTIME_SUBMIT_H
#define TFX_RUNTIME_SUBMIT_H

#include "backend/lookup.h"
#include "backend/map.h"
#include "runtime/stream.h"

/* Queues a copy of host memory to `stream->arguments`. `bytes` is not 0. */
tfhex_status tfx_submit_arguments(tfhex_stream *stream, const void *from, size_t bytes);

/* Queues a linear map, which may be empty. Its rows have `width` words, and their bodies begin at word `body`. */
tfhex_status tfx_submit_map(tfhex_stream *stream, const tfx_map *map, size_t width, size_t body);

/* Queues a lookup whose rotations are in host memory. */
tfhex_status tfx_submit_lookup(tfhex_stream *stream, tfx_lookup lookup);

#endif
