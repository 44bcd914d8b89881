/* Text as people save it. Nothing here depends on the locale. */
#ifndef TFX_BASE_TEXT_H
#define TFX_BASE_TEXT_H

#include "base/error.h"

#include <stdbool.h>

/*
 * Makes a string, for free(), as tfx_unicode_decode does, but without byte order marks, and with plain spaces for
 * no-break ones. If the bytes are UTF-16 or UTF-32 and `stand_in` is not 0, it replaces each UTF-16 unit beyond ASCII.
 * Bytes that are not text are refused with the status `refusal`.
 */
tfhex_status tfx_text_decode(char **text, const char *bytes, size_t length, char stand_in, tfhex_status refusal);

/* Cuts `*rest` at the first of `separators` and returns what came before, trimmed. `*rest` is null after the last. */
char *tfx_text_cut(char **rest, const char *separators);

/* Equality, whatever the case of the ASCII letters. */
bool tfx_text_equal(const char *a, const char *b);

/* Reads a whole string as a finite number with a decimal point. */
bool tfx_text_number(double *value, const char *text);

/* Reads a whole string as a whole number from `min` to `max`. */
bool tfx_text_count(unsigned *value, const char *text, unsigned min, unsigned max);

#endif
