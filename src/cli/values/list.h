/* A list of clear values, and the checks that a cell passes on its way into it. */
#ifndef CLI_VALUES_LIST_H
#define CLI_VALUES_LIST_H

#include "cli/values/cells.h"
#include "cli/values/number.h"

/* The caller sets the members that say what the list takes, and leaves the others zero. */
typedef struct values {
    tfhex_type type;
    uint64_t max;        /* without a type: the largest value */
    bool takes_negative; /* without a type: -x stands for max + 1 - x, as in two's complement, up to half of that */
    bool takes_rounded;  /* whether to take the likes of 1.5e+18, as encrypt does for TFHE-rs's types */
    size_t most;         /* for a table: reading stops with an error past this many entries. Else it is 0. */
    const char *advice;  /* null, or the end of the message for a value that is out of range */
    uint64_t *items;     /* the words of each value, for free() */
    size_t count, capacity;
} values;

/* Whether the list would take that cell. It adds nothing. */
bool is_value(values *list, cell which);

/*
 * Adds the cell's value, or fails with its line and the cure. `is_one_value` says that a heading shows the cell to hold
 * a single value, so that marks in it can only group digits.
 */
void append_value(values *list, cell which, bool is_one_value);

#endif
