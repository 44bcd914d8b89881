/* Reading every cell of a text, line by line. */
#ifndef CLI_VALUES_GRID_H
#define CLI_VALUES_GRID_H

#include "cli/values/list.h"

/*
 * Adds all the values of `text` to the list, or fails if it could mean something else. `where` is its start. Only a
 * file, whose lines have numbers, may have a title. It overwrites the text's brackets.
 */
void read_grid(values *list, char *text, place where);

#endif
