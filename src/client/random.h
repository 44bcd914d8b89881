/* Secret randomness and the memory that holds it, both from libsodium. */
#ifndef TFX_CLIENT_RANDOM_H
#define TFX_CLIENT_RANDOM_H

#include "objects/seed.h"
#include "params/params.h"

#include <sodium.h>

/* Zeroed memory between guard pages, locked where the system allows. Null, with the message set, if there is none. */
void *tfx_guarded_allocate(size_t count, size_t size);

/* Wipes and frees. */
void tfx_guarded_free(void *memory);

/* Points `pointer` at `count` zeroed, guarded elements, and evaluates to a status. */
#define ALLOCATE_GUARDED(pointer, count)                                                                               \
    (((pointer) = tfx_guarded_allocate(count, sizeof *(pointer))) ? TFHEX_OK : TFHEX_ERROR_MEMORY)

/* Draws a seed from the system's generator, so a forked child never repeats its parent. */
void tfx_seed_draw(tfx_seed *seed);

/*
 * Derives two independent seeds from `seed`, by keyed BLAKE2b over a purpose, a set's shape and noise, and whatever the
 * caller adds to `state` in between. Users' keys depend on this, so it can never change.
 */
void tfx_derivation_begin(crypto_generichash_state *state, const tfx_seed *seed, const char *purpose,
                          const tfhex_params *params);
void tfx_derivation_end(crypto_generichash_state *state, tfx_seed seeds[2]);

/* The most random words that one sample of noise takes. */
enum { TFX_WORDS_A_SAMPLE = 2 };

/* Adds a noise sample to each word. `scratch` has TFX_WORDS_A_SAMPLE words for each, and is left secret. */
void tfx_add_noise(uint64_t *words, size_t count, tfx_distribution noise, const tfx_seed *seed, uint64_t stream,
                   uint64_t *scratch);

#endif
