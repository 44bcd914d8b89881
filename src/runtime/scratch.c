/* A scratch array grows by being replaced, since nothing in it outlives a call. */
#include "runtime/scratch.h"

#include <stdlib.h>
#include <string.h>

void *tfx_scratch_take(tfx_scratch *scratch, size_t count, size_t size) {
    const size_t bytes = size_product(count, size);
    if (scratch->data && bytes <= scratch->bytes)
        return memset(scratch->data, 0, bytes);
    free(scratch->data);
    *scratch = (tfx_scratch){tfx_allocate(count, size), bytes};
    return scratch->data;
}
