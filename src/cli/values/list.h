/* Lists of clear values, from the command line or from a text file. */
#ifndef CLI_VALUES_LIST_H
#define CLI_VALUES_LIST_H

#include "cli/values/number.h"

typedef struct values {
    tfhex_type type;
    uint64_t max;    /* that a value may have, if there is no type */
    uint64_t *items; /* the words of each value, for free() */
    size_t count, capacity;
    size_t most;        /* reading stops with an error past this many, unless it is 0 */
    bool takes_rounded; /* such as 1.5e+18, as encrypt always has for TFHE-rs's types */
} values;

/* Each adds to `list`, and fails on anything that is doubtful. `name` is what messages call the text. */
void values_from_argument(values *list, const char *text, const char *name);
void values_from_file(values *list, const char *path);

/* For an option that gives either the values, or a file of them. */
void values_from_option(values *list, const char *name, const char *given);

#endif
