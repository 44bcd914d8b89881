#include "client/declassify.h"

void tfx_declassify(void *bytes, size_t size) {
    (void)bytes;
    (void)size;
}
