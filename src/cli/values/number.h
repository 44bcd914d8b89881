/*
 * Whole numbers of any width, from text and to it.
 *
 * Each reader takes `length` bytes. It returns null on success, or else the end of a sentence about them, such as "is
 * not a number".
 */
#ifndef CLI_VALUES_NUMBER_H
#define CLI_VALUES_NUMBER_H

#include <stdbool.h>
#include <tfhex.h>

__extension__ typedef unsigned __int128 double_word;

static inline bool has_type(tfhex_type type) { return type.encoding != TFHEX_UNTYPED; }

/* The 64-bit words that one value takes in the clear. An untyped value takes one. */
static inline size_t value_words(tfhex_type type) { return has_type(type) ? (type.bits + 63) / 64 : 1; }

/* Reads a whole number from 0 to 2^64 - 1. */
const char *read_number(uint64_t *value, const char *text, size_t length);

/* Reads a value of that type into its words, which are laid out as tfhex/integer.h says. */
const char *read_value(uint64_t *words, tfhex_type type, const char *text, size_t length);

/* Two of those problems, for callers to compare with: the text is no number, or is only beyond its type's range. */
extern const char NO_NUMBER[], BEYOND_TYPE[];

/* Prints a value on a line of the standard output. It uses `words` as scratch space. */
void print_value(uint64_t *words, tfhex_type type, bool hexadecimal);

#endif
