/* Where values come from: arguments and text files. Each call adds to `list`, and fails on anything doubtful. */
#ifndef CLI_VALUES_READ_H
#define CLI_VALUES_READ_H

#include "cli/values/list.h"

/* Reads an argument, which messages call `name`. */
void values_from_argument(values *list, const char *argument, const char *name);

/* Reads a text file: all its cells if `column` is null, and else the column of that name or number. */
void values_from_file(values *list, const char *path, const char *column);

/* For the option `name`, which gives either the values or a file of them. Only a file may have a `column`. */
void values_from_option(values *list, const char *name, const char *given, const char *column);

#endif
