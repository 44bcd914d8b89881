/* A growing array of bytes. It never calls realloc, which could leave a copy of a secret behind. */
#include "format/bytes.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

tfhex_status tfx_bytes_reserve(tfx_bytes *bytes, size_t more) {
    if (bytes->data && more <= bytes->capacity - bytes->size)
        return TFHEX_OK;
    const size_t needed = size_sum(bytes->size, more), doubled = size_product(bytes->capacity, 2);
    tfx_bytes grown = {.size = bytes->size, .capacity = needed > doubled ? needed : doubled};
    TRY(ALLOCATE(grown.data, grown.capacity));
    if (bytes->data)
        memcpy(grown.data, bytes->data, bytes->size);
    tfx_bytes_free(bytes);
    *bytes = grown;
    return TFHEX_OK;
}

tfhex_status tfx_bytes_append(tfx_bytes *bytes, const void *more, size_t size) {
    TRY(tfx_bytes_reserve(bytes, size));
    memcpy(bytes->data + bytes->size, more, size);
    bytes->size += size;
    return TFHEX_OK;
}

void tfx_bytes_free(tfx_bytes *bytes) {
    if (bytes->data)
        explicit_bzero(bytes->data, bytes->size);
    free(bytes->data);
    *bytes = (tfx_bytes){0};
}
