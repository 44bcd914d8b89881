/* The results of a job's chunks, kept until all are there. Those past a budget wait in a temporary file. */
#ifndef CLI_FILES_STORE_H
#define CLI_FILES_STORE_H

#include <tfhex.h>

typedef struct store store;

/* A store for chunks that each give `result_count` ciphertexts, of which `budget` bytes in all may stay in memory. */
store *store_new(size_t result_count, size_t budget);
void store_free(store *self);

/* Takes over the results of the chunk that begins at instance `first`. Threads may call it at once. */
void store_keep(store *self, size_t first, tfhex_ciphertext *const *results);

/* The number of chunks that have been kept. */
size_t store_chunks(const store *self);

/* Takes one result of one chunk out, for the caller to free. Chunks are counted in the order of their instances. */
tfhex_ciphertext *store_take(store *self, size_t index, size_t result);

/* Takes that result of every chunk out, and writes them as one ciphertext. */
tfhex_status store_write(tfhex_sink *sink, store *self, size_t result);

#endif
