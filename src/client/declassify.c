/* The empty tfx_declassify. It has a file to itself, so that the constant-time check can replace it at link time. */
#include "client/declassify.h"

void tfx_declassify(void *bytes, size_t size) {
    (void)bytes;
    (void)size;
}
