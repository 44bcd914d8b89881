/*
 * The words of a netlist, statement by statement. A statement is a line, and the next too if it ends in a backslash.
 * A comment runs from # to the end of its line.
 */
#ifndef TFX_CIRCUIT_NETLIST_WORDS_H
#define TFX_CIRCUIT_NETLIST_WORDS_H

#include "base/error.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

/* A run of characters between blanks. It points into the netlist's text, and has no terminator. */
typedef struct tfx_word {
    const char *text;
    uint32_t length; /* 0 at the end of a statement */
    uint32_t line;
} tfx_word;

/* A place in the text. A copy of it can read ahead. */
typedef struct tfx_words {
    const char *at; /* in a string from tfx_text_decode */
    uint32_t line;
} tfx_words;

/* Reads the next word of this statement. At the statement's end it gives an empty word, and stays there. */
tfx_word tfx_next_word(tfx_words *words);

/* Goes on to the next word, be it in this statement or a later one. Returns false at the end of the text. */
bool tfx_next_statement(tfx_words *words);

/* Says whether a word is all decimal digits, and gives their number, or UINT32_MAX for any greater one. */
bool tfx_word_number(uint32_t *number, tfx_word word);

static inline bool word_is(tfx_word word, const char *text) {
    return word.length == strlen(text) && memcmp(word.text, text, word.length) == 0;
}

/* Whether a word is one of `texts`, which end with null. */
bool tfx_word_is_among(tfx_word word, const char *const *texts);

#define WORD_IS_AMONG(word, ...) tfx_word_is_among(word, (const char *const[]){__VA_ARGS__, NULL})

/* An order of words for sorting, which gives 0 for those with the same text. */
int tfx_compare_words(tfx_word a, tfx_word b);

/* The arguments of a "%.*s" that shows a word, or the start of a long one. */
#define SHOWN(word) (int)((word).length < 80 ? (word).length : 80), (word).text

/* FAIL and REQUIRE, with "line N: " before the message. */
#define FAIL_AT(line, status, ...)                                                                                     \
    (tfx_set_message(__VA_ARGS__), FAIL(status, "line %" PRIu32 ": %s", (uint32_t)(line), tfhex_last_error()))

#define REQUIRE_AT(line, condition, status, ...)                                                                       \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return FAIL_AT(line, status, __VA_ARGS__);                                                                 \
    } while (0)

/* TRY, for a call whose message should gain a line. */
#define TRY_AT(line, call)                                                                                             \
    do {                                                                                                               \
        const tfhex_status failure = (call);                                                                           \
        REQUIRE_AT(line, failure == TFHEX_OK, failure, "%s", tfhex_last_error());                                      \
    } while (0)

#endif
