/* Growing arrays. This is apart from memory.c, because the tests can fail an allocation only if it crosses files. */
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

tfhex_status tfx_grow(void *at, size_t *capacity, size_t needed, size_t size) {
    enum { LEAST = 64 };
    const size_t count = size_sum(needed, *capacity + LEAST);
    void *old = NULL, *grown = tfx_allocate(count, size);
    if (!grown)
        return TFHEX_ERROR_MEMORY;
    memcpy((void *)&old, at, sizeof old);
    if (old)
        memcpy(grown, old, *capacity * size);
    free(old);
    memcpy(at, (void *)&grown, sizeof grown);
    *capacity = count;
    return TFHEX_OK;
}
