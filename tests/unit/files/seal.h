/* Checksums for forged files, by the words of docs/format.md and not by the library's code. */
#ifndef TESTS_SEAL_H
#define TESTS_SEAL_H

#include <stddef.h>
#include <stdint.h>

enum { HEADING = 32, SUM = 16, TAG = 8 };

typedef struct blob {
    uint8_t *bytes;
    size_t size;
} blob;

uint64_t part_size(const uint8_t *part);

/* Makes the checksums right, as far as the sizes stay within the file, which holds a heading at least. */
blob sealed(blob file);

#endif
