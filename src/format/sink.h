/* The byte writer under every format. */
#ifndef TFX_FORMAT_SINK_H
#define TFX_FORMAT_SINK_H

#include "base/error.h"
#include "format/group.h"
#include "tfhex/files.h"

/* Nothing is buffered, so gather small fields where there are many. After a failure the sink takes nothing more. */
tfhex_status tfx_sink_write(tfhex_sink *sink, const void *bytes, size_t size);

/* Writes a number, or an array, as it lies in memory. */
#define WRITE_VALUE(sink, value) tfx_sink_write(sink, &(value), sizeof(value))

/*
 * To be called before a secret key is written. It makes a file private, and fails if the key is not the file's first
 * object.
 */
tfhex_status tfx_sink_protect(tfhex_sink *sink);

/* Ends the writing of an object, and returns `status`. A failure spoils the sink, which then cannot commit. */
tfhex_status tfx_sink_done(tfhex_sink *sink, tfhex_status status);

/* Counts an object that is being written, and returns its place in its group. Outside one, it is the first of 1. */
tfx_group tfx_sink_next_member(tfhex_sink *sink);

#endif
