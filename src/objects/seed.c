/* Expanding a seed with ChaCha20. */
#include "objects/seed.h"

#include <sodium.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "random bytes are read as little-endian words");
_Static_assert(sizeof(tfx_seed) == crypto_stream_chacha20_KEYBYTES, "a seed is a ChaCha20 key");

void tfx_random_words(uint64_t *words, size_t count, const tfx_seed *seed, uint64_t stream) {
    crypto_stream_chacha20((unsigned char *)words, count * sizeof *words, (const unsigned char *)&stream, seed->bytes);
}
