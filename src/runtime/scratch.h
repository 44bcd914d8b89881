/* Host memory that is kept from call to call, so that repeating a call allocates nothing. */
#ifndef TFX_RUNTIME_SCRATCH_H
#define TFX_RUNTIME_SCRATCH_H

#include "base/memory.h"

/* It starts zeroed, which means empty, and `data` is for free(). */
typedef struct tfx_scratch {
    void *data;
    size_t bytes;
} tfx_scratch;

/* Gives `count` zeroed elements in place of what it held. Null, with the message set, if there is no memory. */
void *tfx_scratch_take(tfx_scratch *scratch, size_t count, size_t size);

#define TAKE_SCRATCH(scratch, pointer, count)                                                                          \
    (((pointer) = tfx_scratch_take(scratch, count, sizeof *(pointer))) ? TFHEX_OK : TFHEX_ERROR_MEMORY)

#endif
