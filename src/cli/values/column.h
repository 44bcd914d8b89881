/* Reading one column of a table. */
#ifndef CLI_VALUES_COLUMN_H
#define CLI_VALUES_COLUMN_H

#include "cli/values/list.h"

/* Adds the values of one column of the file `text`. `column` is its name, or if it is all digits, its number from 1. */
void read_column(values *list, const char *text, const char *path, const char *column);

#endif
