/* A growing array of bytes, which may be secret. */
#ifndef TFX_FORMAT_BYTES_H
#define TFX_FORMAT_BYTES_H

#include "base/error.h"

/* It starts zeroed, which means empty. */
typedef struct tfx_bytes {
    uint8_t *data;
    size_t size, capacity;
} tfx_bytes;

/* Makes room for `more` bytes after `size`. The capacity at least doubles, and no copy is left in freed memory. */
tfhex_status tfx_bytes_reserve(tfx_bytes *bytes, size_t more);

/* Adds `size` bytes at the end. */
tfhex_status tfx_bytes_append(tfx_bytes *bytes, const void *more, size_t size);

/* Wipes the first `size` bytes, and leaves the array empty. */
void tfx_bytes_free(tfx_bytes *bytes);

#endif
