/* Callbacks through which the library reads and writes a FILE. */
#include "cli/files/stream.h"

#include "cli/console/report.h"

#include <errno.h>

static int read_stream(void *user, void *buffer, size_t size, size_t *count) {
    *count = fread(buffer, 1, size, user);
    return ferror(user) ? errno : 0;
}

tfhex_source *source_from_stream(FILE *stream) {
    tfhex_source *source = NULL;
    must(tfhex_source_from_callback(&source, read_stream, stream));
    return source;
}

int write_stream(void *user, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, user) == size && fflush(user) == 0 ? 0 : errno;
}

tfhex_sink *sink_to_stream(FILE *stream) {
    tfhex_sink *sink = NULL;
    must(tfhex_sink_to_callback(&sink, write_stream, stream));
    return sink;
}
