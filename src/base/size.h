/* Sizes as people write them. It needs nothing else of the library, so the command compiles a copy into itself. */
#ifndef TFX_BASE_SIZE_H
#define TFX_BASE_SIZE_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Reads a whole string as a number of bytes below 2^64: digits, and then B, or one of K, M, G and T with or without iB,
 * or nothing. The units are powers of 1,024, in either case. Returns whether the string is such a size.
 */
bool tfx_size_read(uint64_t *bytes, const char *text);

#endif
