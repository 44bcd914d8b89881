/* Cutting a netlist's text into words. words.h has the rules. */
#include "circuit/netlist/words.h"

/* Control characters count as blanks, which keeps them out of messages. */
static bool is_blank(char c) { return c != '\0' && c != '\n' && (unsigned char)c <= ' '; }

static bool is_end(char c) { return c == '\0' || c == '\n'; }

/* Skips blanks and a comment, but not the line's end. */
static const char *past_blanks(const char *at) {
    while (is_blank(*at))
        at++;
    return *at == '#' ? strchrnul(at, '\n') : at;
}

/* Whether this is a backslash that ends its line. */
static bool continues(const char *at) { return *at == '\\' && is_end(*past_blanks(at + 1)); }

/* Skips blanks, comments and the ends of continued lines. */
static void skip_blanks(tfx_words *words) {
    for (words->at = past_blanks(words->at); continues(words->at); words->at = past_blanks(words->at)) {
        words->at = past_blanks(words->at + 1);
        words->line += *words->at == '\n';
        words->at += *words->at == '\n';
    }
}

tfx_word tfx_next_word(tfx_words *words) {
    skip_blanks(words);
    const char *start = words->at, *end = start;
    while ((unsigned char)*end > ' ' && *end != '#' && !continues(end))
        end++;
    words->at = end;
    return (tfx_word){start, (uint32_t)(end - start), words->line};
}

bool tfx_next_statement(tfx_words *words) {
    for (skip_blanks(words); *words->at == '\n'; skip_blanks(words))
        words->at++, words->line++;
    return *words->at != '\0';
}

bool tfx_word_number(uint32_t *number, tfx_word word) {
    uint64_t value = 0;
    for (uint32_t i = 0; i < word.length; i++) {
        if (word.text[i] < '0' || word.text[i] > '9')
            return false;
        value = value * 10 + (uint64_t)(word.text[i] - '0');
        value = value < UINT32_MAX ? value : UINT32_MAX;
    }
    *number = (uint32_t)value;
    return word.length > 0;
}

bool tfx_word_is_among(tfx_word word, const char *const *texts) {
    while (*texts && !word_is(word, *texts))
        texts++;
    return *texts;
}

int tfx_compare_words(tfx_word a, tfx_word b) {
    return a.length == b.length ? memcmp(a.text, b.text, a.length) : a.length < b.length ? -1 : 1;
}
