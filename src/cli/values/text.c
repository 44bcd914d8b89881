/* Text files, as editors and spreadsheets save them. */
#include "cli/values/text.h"

#include "base/unicode.h"
#include "cli/console/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far more values than memory holds once encrypted. It stops the reading of an endless input. */
static const size_t MOST_BYTES = (size_t)1 << 26;

char *read_bytes(const char *path, size_t most, size_t *size) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!file)
        fail("%s: cannot read it: %s", path, strerror(errno));
    char *bytes = NULL, piece[4096];
    FILE *copy = open_memstream(&bytes, size);
    for (size_t total = 0; copy && !feof(file) && total <= most; total += sizeof piece) {
        const size_t count = fread(piece, 1, sizeof piece, file);
        if (ferror(file))
            fail("%s: cannot read it: %s", path, strerror(errno));
        if (fwrite(piece, 1, count, copy) != count)
            fail("there is not enough memory");
    }
    if (!copy || fclose(copy) != 0 || !bytes)
        fail("there is not enough memory");
    if (file != stdin)
        (void)fclose(file);
    return bytes;
}

/* Returns a string for free(), or else null and the `*problem`. */
static char *decode_text(const char *bytes, size_t size, const char **problem) {
    static const char no_break[] = {NO_BREAK, '\0'};
    const tfx_decoded decoded = tfx_unicode_decode(bytes, size);
    *problem = decoded.problem ? decoded.problem : "there is not enough memory";
    if (decoded.text) {
        tfx_unicode_replace(decoded.text, TFX_BYTE_ORDER_MARK, " "); /* where files were joined, it parts two values */
        tfx_unicode_replace(decoded.text, TFX_NO_BREAK_SPACE, no_break);
        tfx_unicode_replace(decoded.text, u8"\u202F", no_break); /* a narrow one */
        tfx_unicode_replace(decoded.text, u8"\u2009", no_break); /* a thin space */
        tfx_unicode_replace(decoded.text, u8"\u2019", "'");      /* as in the Swiss 1'234 */
        tfx_unicode_replace(decoded.text, u8"\u2212", "-");
    }
    return decoded.text;
}

char *read_text(const char *path) {
    size_t size = 0;
    const char *problem = NULL;
    char *bytes = read_bytes(path, MOST_BYTES, &size);
    char *text = size > MOST_BYTES ? NULL : decode_text(bytes, size, &problem);
    free(bytes);
    if (size > MOST_BYTES)
        fail("%s: the file is too large to be the right one, at over %zu MiB", path, MOST_BYTES >> 20);
    if (!text)
        fail("%s: %s", path, problem);
    return text;
}

char *text_of_argument(const char *argument, const char *name) {
    const char *problem = NULL;
    char *text = decode_text(argument, strlen(argument), &problem);
    if (!text)
        fail("%s: %s", name, problem);
    return text;
}
