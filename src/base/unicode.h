/* Bytes into text. It needs nothing else of the library, so the command compiles a copy into itself. */
#ifndef TFX_BASE_UNICODE_H
#define TFX_BASE_UNICODE_H

#include "tfhex/core.h"

#include <stdbool.h>

/* Characters that editors leave in a text unseen, in UTF-8. */
#define TFX_BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define TFX_NO_BREAK_SPACE "\xC2\xA0"

typedef struct tfx_decoded {
    char *text;          /* a string for free(), or null on failure */
    bool was_wide;       /* whether the bytes were UTF-16 or UTF-32 */
    const char *problem; /* on failure: why the bytes are not text, with the cure, or null if memory ran out */
} tfx_decoded;

/*
 * Converts UTF-16 or UTF-32 to UTF-8, and passes any superset of ASCII through. Every kind of line ending becomes '\n'.
 * Byte order marks stay, as TFX_BYTE_ORDER_MARK.
 */
tfx_decoded tfx_unicode_decode(const char *bytes, size_t length);

/* Replaces each `from` in `text` by `to`, in place, so `to` must be no longer. */
void tfx_unicode_replace(char *text, const char *from, const char *to);

#endif
