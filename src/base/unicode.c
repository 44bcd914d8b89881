/* The one decoder of text files: parameter sets, netlists and the command's values. iconv does the converting. */
#include "base/unicode.h"

#include "base/magic.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool begins_with(const char *bytes, size_t length, const char *mark, size_t mark_length) {
    return length >= mark_length && memcmp(bytes, mark, mark_length) == 0;
}

/*
 * iconv's name for the encoding, or null if that keeps ASCII in single bytes. UTF-16 without a byte order mark shows by
 * the zero byte in each ASCII character, if most characters are ASCII, or the first is.
 */
static const char *wide_encoding(const char *bytes, size_t length) {
    if (begins_with(bytes, length, "\xFF\xFE", 2))
        return begins_with(bytes, length, "\xFF\xFE\0\0", 4) ? "UTF-32LE" : "UTF-16LE";
    if (begins_with(bytes, length, "\xFE\xFF", 2))
        return "UTF-16BE";
    if (begins_with(bytes, length, "\0\0\xFE\xFF", 4))
        return "UTF-32BE";
    size_t zeros[2] = {0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == 0;
    if (zeros[0] > length / 4 || zeros[1] > length / 4)
        return zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE";
    return length < 2 ? NULL : !bytes[0] ? "UTF-16BE" : !bytes[1] ? "UTF-16LE" : NULL;
}

/*
 * Converts `*length` bytes into `text`, which has `room` for them, and sets `*length` to what it wrote. Returns null,
 * or the problem. Windows lets half of a UTF-16 surrogate pair into text, which becomes the replacement character.
 */
static const char *convert(char *text, size_t room, const char *bytes, size_t *length, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return "this system's iconv cannot read UTF-16 or UTF-32; save it as UTF-8";
    char *in = (char *)bytes, *out = text;
    while (iconv(converter, &in, length, &out, &room) == (size_t)-1 && *length >= 2 && strstr(encoding, "16")) {
        out = mempcpy(out, "\xEF\xBF\xBD", 3);
        room -= 3, in += 2, *length -= 2;
    }
    iconv_close(converter);
    if (*length)
        return "this is not text, or is UTF-16 or UTF-32 that is cut short or damaged; save it as UTF-8";
    *length = (size_t)(out - text);
    return NULL;
}

tfx_decoded tfx_unicode_decode(const char *bytes, size_t length) {
    if (begins_with(bytes, length, TFX_MAGIC, sizeof TFX_MAGIC - 1))
        return (tfx_decoded){.problem =
                                 "this is not text, but a key, a ciphertext or a graph; `tfhex info` says which, "
                                 "and `tfhex run` runs a graph"};
    const char *encoding = wide_encoding(bytes, length), *problem = NULL;
    const size_t room = encoding ? length + length / 2 : length; /* two bytes of UTF-16 give up to three of UTF-8 */
    char *text = calloc(room + 1, 1);
    if (!text)
        return (tfx_decoded){0};
    if (encoding)
        problem = convert(text, room, bytes, &length, encoding);
    else
        memcpy(text, bytes, length);
    if (!problem && strlen(text) != length)
        problem = "this is not text, for it holds a zero byte; save it as UTF-8";
    if (problem) {
        free(text);
        return (tfx_decoded){.problem = problem};
    }
    tfx_unicode_replace(text, "\r\r\n", "\n"); /* a CR LF that went through Windows' text mode a second time */
    tfx_unicode_replace(text, "\r\n", "\n");
    tfx_unicode_replace(text, "\r", "\n");
    return (tfx_decoded){.text = text, .was_wide = encoding != NULL};
}

void tfx_unicode_replace(char *text, const char *from, const char *to) {
    const size_t from_length = strlen(from), to_length = strlen(to);
    char *out = strchr(text, *from);
    if (!out)
        return;
    for (const char *in = out; *in;) {
        if (*in == *from && strncmp(in, from, from_length) == 0) {
            out = mempcpy(out, to, to_length);
            in += from_length;
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
}
