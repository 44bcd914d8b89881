/* Allocation, and figures of parameter sets, with a failure turned into an exit. */
#include "cli/console/support.h"

#include "cli/console/report.h"

#include <ctype.h>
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

printable_name printable(const char *name) {
    printable_name shown = {""};
    for (size_t i = 0; name[i] && i + 1 < sizeof shown.text; i++)
        shown.text[i] = (char)(iscntrl((unsigned char)name[i]) ? '?' : name[i]);
    return shown;
}

double figure(const tfhex_params *params, const char *name) {
    double value = 0;
    must(tfhex_params_get(&value, params, name));
    return value;
}
