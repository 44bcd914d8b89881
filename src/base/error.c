/* Formatting the message of a failure. It goes through a copy, since an argument may be the message itself. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tfx_set_message(const char *format, ...) {
    char next[TFX_MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(next, sizeof next, format, arguments);
    va_end(arguments);
    memcpy((char *)tfhex_last_error(), next, sizeof next);
}
