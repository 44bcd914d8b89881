/* Numbers as locales format them, with marks between thousands or a decimal comma: 1,234.00, 1 234 and 12,50. */
#ifndef CLI_VALUES_FORMATTED_H
#define CLI_VALUES_FORMATTED_H

#include <stdbool.h>
#include <stddef.h>

typedef struct formatted {
    size_t length;     /* with its sign and its fraction, or 0 if there is no such number */
    size_t whole;      /* the length up to its decimal mark */
    char mark, point;  /* what stands between its groups, and before its fraction. Either may be 0, but not both. */
    size_t lead;       /* the digits of its first group */
    size_t marks;      /* how many times `mark` occurs */
    bool is_in_threes; /* false for India's groups, as in 1,23,456 */
} formatted;

/* The formatted number at the start of a string, with groups if it can have them. The caller judges what follows it. */
formatted match_formatted(const char *text);

#endif
