/* Rows that are stored as their bodies, with a seed for their masks. */
#ifndef TFX_FORMAT_TFHE_RS_SEEDED_H
#define TFX_FORMAT_TFHE_RS_SEEDED_H

#include "format/tfhe_rs/reader.h"

/* The masks are consecutive words of AES-128 on little-endian counters, from byte `offset` of block `counter` on. */
typedef struct tfx_rs_seed {
    uint8_t key[16];
    tfx_u128 counter;
    size_t offset;
    unsigned word_bits;   /* of the stored bodies */
    unsigned modulus_log; /* a mask word is that many bits of the stream, moved to the top */
} tfx_rs_seed;

/* Reads a seed, and the modulus that follows it, on words of `bits`. */
tfx_rs_seed tfx_rs_read_seed(tfx_rs_reader *in, unsigned bits);

/* Fills `rows` rows of `mask` + `body` words. `bodies` has words of the seed's width, which move to the top of ours. */
tfhex_status tfx_rs_expand(uint64_t *words, size_t rows, size_t mask, size_t body, const void *bodies,
                           const tfx_rs_seed *seed);

#endif
