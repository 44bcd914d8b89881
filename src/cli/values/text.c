/* Text files, as editors and spreadsheets save them. */
#include "cli/values/text.h"

#include "cli/console/report.h"
#include "cli/console/support.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far more values than memory holds once encrypted. It stops the reading of an endless input. */
static const size_t MOST_BYTES = (size_t)1 << 26;

char *read_bytes(const char *path, size_t most, size_t *size) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!file)
        fail("%s: cannot read it: %s", path, strerror(errno));
    char *bytes = NULL, portion[4096];
    FILE *copy = open_memstream(&bytes, size);
    for (size_t total = 0; copy && !feof(file) && total <= most; total += sizeof portion) {
        const size_t count = fread(portion, 1, sizeof portion, file);
        if (ferror(file))
            fail("%s: cannot read it: %s", path, strerror(errno));
        if (fwrite(portion, 1, count, copy) != count)
            fail("there is not enough memory");
    }
    if (!copy || fclose(copy) != 0 || !bytes)
        fail("there is not enough memory");
    if (file != stdin)
        (void)fclose(file);
    return bytes;
}

/* Null for an encoding that has ASCII in single bytes. Without a byte order mark, the zeros of digits show the order.
 */
static const char *wide_encoding(const char *bytes, size_t size) {
    if (size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
        return size >= 4 && memcmp(bytes + 2, "\0\0", 2) == 0 ? "UTF-32" : "UTF-16";
    size_t zeros[2] = {0};
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += bytes[i] == 0;
    return zeros[0] > size / 4 ? "UTF-16BE" : zeros[1] > size / 4 ? "UTF-16LE" : NULL;
}

static char *to_utf8(const char *path, char *bytes, size_t *size, const char *encoding) {
    size_t room = 2 * *size;
    char *text = allocate(room + 1, 1), *in = bytes, *out = text;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        fail("%s: this system cannot read %s; save it as UTF-8", path, encoding);
    const bool whole = iconv(converter, &in, size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    free(bytes);
    if (!whole)
        fail("%s: this is not text, or is %s that is cut short or damaged; save it as UTF-8", path, encoding);
    *size = (size_t)(out - text);
    return text;
}

char *read_text(const char *path) {
    /* Line endings, a byte order mark, no-break spaces and a minus sign. None is longer once replaced. A mark begins a
     * file, so where files were joined it parts two values. */
    static const char *const forms[][2] = {{"\r\r\n", "\n"},      {"\r\n", "\n"},    {"\r", "\n"},
                                           {"\xEF\xBB\xBF", " "}, {"\xC2\xA0", " "}, {"\xE2\x80\xAF", " "},
                                           {"\xE2\x88\x92", "-"}};
    size_t size = 0;
    char *text = read_bytes(path, MOST_BYTES, &size);
    if (size > MOST_BYTES)
        fail("%s: the file is too large to be the right one, at over %zu MiB", path, MOST_BYTES >> 20);
    const char *encoding = wide_encoding(text, size);
    if (encoding)
        text = to_utf8(path, text, &size, encoding);
    if (strlen(text) != size) {
        free(text);
        fail("%s: this is not text, for it holds a zero byte; save it as plain text or CSV", path);
    }
    char *out = text;
    for (const char *in = text; *in;) {
        size_t form = 0;
        while (form < COUNT(forms) &&
               (*in != *forms[form][0] || strncmp(in, forms[form][0], strlen(forms[form][0])) != 0))
            form++;
        const char next = *(form < COUNT(forms) ? forms[form][1] : in);
        in += form < COUNT(forms) ? strlen(forms[form][0]) : 1;
        if (next)
            *out++ = next;
    }
    *out = '\0';
    return text;
}
