/* Telling a title or a column's name from a value that has gone wrong, which must never be skipped. */
#ifndef CLI_VALUES_TITLE_H
#define CLI_VALUES_TITLE_H

#include "cli/values/list.h"

/* Whether a cell is a word: not a number gone wrong, such as 1x or $5, nor what a program writes in place of one. */
bool is_word(cell which);

typedef struct title {
    size_t names; /* the columns that it could name, or 0 if the line is no title */
    gap between;  /* what parts those names: SPACES only if nothing else does, and LOOSE_COMMA for either comma */
} title;

/*
 * Judges the line that begins at `line`. A title begins with a word, perhaps after a comment's mark. What `list` could
 * take as a value may stand only inside a phrase, as in "Squares of 4 bits".
 */
title read_title(values *list, const char *line);

#endif
