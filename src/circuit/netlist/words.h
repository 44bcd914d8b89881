/*
 * The words of a netlist, statement by statement. A statement is a line, and the next too if it ends in a backslash.
 * A comment runs from # to the end of its line.
 */
#ifndef TFX_CIRCUIT_WORDS_H
#define TFX_CIRCUIT_WORDS_H

#include "base/error.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

typedef struct tfx_word {
    const char *text;
    uint32_t length; /* 0 at the end of a statement */
    uint32_t line;
} tfx_word;

typedef struct tfx_words {
    const char *at; /* in a string from tfx_text_decode */
    uint32_t line;
} tfx_words;

tfx_word tfx_next_word(tfx_words *words);

/* Goes on to the next word, be it in this statement or a later one. Returns false at the end of the text. */
bool tfx_next_statement(tfx_words *words);

/* Reads decimal digits. Numbers past 2^32 give UINT32_MAX. */
bool tfx_word_number(uint32_t *number, tfx_word word);

static inline bool word_is(tfx_word word, const char *text) {
    return word.length == strlen(text) && memcmp(word.text, text, word.length) == 0;
}

/* The arguments of a "%.*s". */
#define SHOWN(word) (int)((word).length < 80 ? (word).length : 80), (word).text

#define FAIL_AT(line, status, ...)                                                                                     \
    (tfx_set_message(__VA_ARGS__), FAIL(status, "line %" PRIu32 ": %s", (uint32_t)(line), tfhex_last_error()))

#define REQUIRE_AT(line, condition, status, ...)                                                                       \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return FAIL_AT(line, status, __VA_ARGS__);                                                                 \
    } while (0)

#endif
