/* Whole files, as bytes or as text. A path of "-" is the standard input. */
#ifndef CLI_VALUES_TEXT_H
#define CLI_VALUES_TEXT_H

#include <stddef.h>

/* In the text that these functions give, this one byte stands for every no-break or thin space. */
#define NO_BREAK '\v'

/*
 * Reads a whole file, for free(), and puts a zero byte after it. Of a file that is longer than `most` bytes, it reads
 * only a little more than that, which the caller can tell from `*size`.
 */
char *read_bytes(const char *path, size_t most, size_t *size);

/* Reads a text file as a string for free(), whatever its encoding. Lines end in '\n', and minus signs are '-'. */
char *read_text(const char *path);

/* The same for an argument, which messages call `name`. */
char *text_of_argument(const char *argument, const char *name);

#endif
