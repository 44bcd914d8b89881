/* Words from a seed. Masks are public, so both sides make them. */
#ifndef TFX_OBJECTS_SEED_H
#define TFX_OBJECTS_SEED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A ChaCha20 key. Each row of an object has its own stream of it, so no word depends on which thread made it. */
typedef struct tfx_seed {
    uint8_t bytes[32];
} tfx_seed;

/*
 * The first `count` words of the seed's stream with that 64-bit nonce. Stored files depend on them, so they can never
 * change.
 */
void tfx_random_words(uint64_t *words, size_t count, const tfx_seed *seed, uint64_t stream);

/* If `seeded`, the mask of LWE or GLWE row r is stream r of `seed`, and a file stores only the seed and the bodies. */
typedef struct tfx_masks {
    bool seeded;
    tfx_seed seed;
} tfx_masks;

#endif
