/* The one parser of sizes, for the library's option `memory` and the command's --memory and --limit. */
#include "base/size.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Whether `c` is that letter, in either case. It does not depend on the locale, as tolower does. */
static bool is_letter(char c, char lower) { return (c | ('a' - 'A')) == lower; }

bool tfx_size_read(uint64_t *bytes, const char *text) {
    const char *unit = text + strspn(text, "0123456789");
    errno = 0;
    const uint64_t count = strtoull(text, NULL, 10);
    if (unit == text || errno)
        return false;
    unsigned shift = 0;
    for (unsigned i = 0; i < 4; i++)
        shift = is_letter(*unit, "kmgt"[i]) ? 10 * (i + 1) : shift;
    if (shift)
        unit += is_letter(unit[1], 'i') && is_letter(unit[2], 'b') ? 3 : 1;
    else
        unit += is_letter(*unit, 'b');
    *bytes = count << shift;
    return !*unit && count <= UINT64_MAX >> shift;
}
