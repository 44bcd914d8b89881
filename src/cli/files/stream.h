/* The library's sources and sinks, over C's streams. */
#ifndef CLI_FILES_STREAM_H
#define CLI_FILES_STREAM_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <tfhex.h>

/* Whether a path stands for the standard input or output. */
static inline bool is_standard(const char *path) { return strcmp(path, "-") == 0; }

/* A source or a sink for the caller to free. Neither closes the stream. */
tfhex_source *source_from_stream(FILE *stream);
tfhex_sink *sink_to_stream(FILE *stream);

/* The callback of such a sink: writes to the stream `user`, and flushes it. Returns 0 or an errno. */
int write_stream(void *user, const void *bytes, size_t size);

#endif
