/* Forges files with valid checksums, so that a test reaches the checks behind them. */
#include "seal.h"

#include <sodium.h>
#include <string.h>

uint64_t part_size(const uint8_t *part) {
    uint64_t size = 0;
    memcpy(&size, part + TAG, sizeof size);
    return size;
}

static void chain(uint8_t *sum, const uint8_t *before, const uint8_t *more) {
    uint8_t both[2 * SUM];
    memcpy(both, before, SUM);
    memcpy(both + SUM, more, SUM);
    crypto_generichash(sum, SUM, both, sizeof both, NULL, 0);
}

blob sealed(blob file) {
    crypto_generichash(file.bytes + SUM, SUM, file.bytes, SUM, NULL, 0);
    for (size_t at = HEADING; at + HEADING <= file.size;) {
        uint8_t *part = file.bytes + at, piece[SUM];
        chain(part + SUM, part - SUM, part);
        const size_t size = part_size(part);
        if (size > file.size || (at += HEADING + size + SUM) > file.size)
            break;
        uint8_t *sum = memcpy(part + HEADING + size, part + SUM, SUM);
        for (size_t done = 0; done < size; done += 1 << 20) {
            crypto_generichash(piece, SUM, part + HEADING + done, size - done < 1 << 20 ? size - done : 1 << 20, NULL,
                               0);
            chain(sum, sum, piece);
        }
    }
    return file;
}
