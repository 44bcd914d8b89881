/* Allocation, and figures of parameter sets, with a failure turned into an exit. */
#include "cli/console/support.h"

#include "cli/console/report.h"

#include <stdlib.h>

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail("there is not enough memory");
    return memory;
}

void *reallocate(void *memory, size_t count, size_t size) {
    void *moved = reallocarray(memory, count ? count : 1, size);
    if (!moved)
        fail("there is not enough memory");
    return moved;
}

double figure(const tfhex_params *params, const char *name) {
    double value = 0;
    must(tfhex_params_get(&value, params, name));
    return value;
}
