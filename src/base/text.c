#include "base/text.h"

#include "base/memory.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NO_BREAK_SPACE = 0xA0, BYTE_ORDER_MARK = 0xFEFF };

typedef struct reader {
    const unsigned char *at, *end;
    bool wide, big_endian;
} reader;

static bool skip(reader *input, const char *bytes) {
    const size_t length = strlen(bytes);
    const bool found = (size_t)(input->end - input->at) >= length && memcmp(input->at, bytes, length) == 0;
    input->at += found ? length : 0;
    return found;
}

static unsigned next_character(reader *input) {
    if (!input->wide) {
        if (skip(input, "\xEF\xBB\xBF"))
            return BYTE_ORDER_MARK;
        return skip(input, "\xC2\xA0") ? ' ' : *input->at++;
    }
    const unsigned unit = (unsigned)input->at[!input->big_endian] << 8 | input->at[input->big_endian];
    input->at += 2;
    return unit == NO_BREAK_SPACE ? ' ' : unit;
}

/* Returns the number of bytes, 2 or 3. */
static size_t put_utf8(char *to, unsigned unit) {
    const size_t count = unit < 0x800 ? 2 : 3;
    for (size_t i = count; i-- > 1; unit >>= 6)
        to[i] = (char)(0x80 | (unit & 0x3F));
    to[0] = (char)((count == 2 ? 0xC0 : 0xE0) | unit);
    return count;
}

tfhex_status tfx_text_decode(char **text, const char *bytes, size_t length, char stand_in, tfhex_status refusal) {
    reader input = {(const unsigned char *)bytes, (const unsigned char *)bytes + length, false, false};
    if (length >= 2 && length % 2 == 0) {
        const unsigned first = input.at[0], second = input.at[1];
        input.big_endian = first == 0 || (first == 0xFE && second == 0xFF);
        input.wide = input.big_endian || second == 0 || (first == 0xFF && second == 0xFE);
    }
    char *decoded = NULL;
    TRY(ALLOCATE(decoded, length + (input.wide ? length / 2 : 0) + 1));
    size_t count = 0;
    for (unsigned previous = 0, c = 0; input.at < input.end; previous = c) {
        c = next_character(&input);
        if (c == 0) {
            free(decoded);
            return FAIL(refusal, "this is not text, for it holds a zero byte; save it as UTF-8");
        }
        if (c == BYTE_ORDER_MARK || (c == '\n' && previous == '\r'))
            continue;
        if (input.wide && c >= 0x80 && stand_in)
            decoded[count++] = stand_in;
        else if (input.wide && c >= 0x80)
            count += put_utf8(decoded + count, c);
        else
            decoded[count++] = (char)(c == '\r' ? '\n' : c);
    }
    *text = decoded;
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
