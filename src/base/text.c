/* Reading the library's small languages: parameter sets, options and names of devices. */
#include "base/text.h"

#include "base/unicode.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Leaves one `stand_in` for each UTF-16 unit that a character beyond ASCII takes. `text` is valid UTF-8. */
static void reduce_to_ascii(char *text, char stand_in) {
    char *out = text;
    for (const unsigned char *in = (const unsigned char *)text; *in; in++) {
        const unsigned byte = *in;
        if (byte < 0x80)
            *out++ = (char)byte;
        if (byte >= 0xC0) /* the first byte of a character */
            *out++ = stand_in;
        if (byte >= 0xF0) { /* the first of four, which are a surrogate pair in UTF-16 */
            *out++ = stand_in;
            in++;
        }
    }
    *out = '\0';
}

tfhex_status tfx_text_decode(char **text, const char *bytes, size_t length, char stand_in, tfhex_status refusal) {
    const tfx_decoded decoded = tfx_unicode_decode(bytes, length);
    REQUIRE(!decoded.problem, refusal, "%s", decoded.problem);
    REQUIRE(decoded.text, TFHEX_ERROR_MEMORY, "the host has no memory for a text of %zu bytes; free some", length);
    tfx_unicode_replace(decoded.text, TFX_NO_BREAK_SPACE, " ");
    tfx_unicode_replace(decoded.text, TFX_BYTE_ORDER_MARK, "");
    if (decoded.was_wide && stand_in)
        reduce_to_ascii(decoded.text, stand_in);
    *text = decoded.text;
    return TFHEX_OK;
}

char *tfx_text_cut(char **rest, const char *separators) {
    char *start = *rest, *end = start + strcspn(start, separators);
    *rest = *end ? end + 1 : NULL;
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return start + strspn(start, " \t");
}

static int lower_case(int c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

bool tfx_text_equal(const char *a, const char *b) {
    while (*a && lower_case(*a) == lower_case(*b))
        a++, b++;
    return *a == *b;
}

bool tfx_text_number(double *value, const char *text) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end = NULL;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && *end == '\0' && isfinite(*value);
}

bool tfx_text_count(unsigned *value, const char *text, unsigned min, unsigned max) {
    double number = 0;
    /* No point is allowed, because 2.000 may mean two thousand. */
    if (strchr(text, '.') || !tfx_text_number(&number, text) || number < min || number > max || number != floor(number))
        return false;
    *value = (unsigned)number;
    return true;
}
