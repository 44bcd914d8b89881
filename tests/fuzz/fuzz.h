/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "harden/check.h"
#include "unit/files/seal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy of an input in our format, for the caller to free. Its checksums are mended, unless it ends in a zero. */
static inline blob mended_copy(const uint8_t *data, size_t size) {
    const blob file = {malloc(size ? size : 1), size};
    CHECK(file.bytes);
    memcpy(file.bytes, data, size);
    if (size >= HEADING && data[size - 1])
        sealed(file);
    return file;
}

/* ---- objects.c: whatever a reader accepts must be safe to use, and must survive being stored ---- */

/* Under a limit that keeps each run short. For an odd size it is a stream, which gives a few bytes at a time. */
tfhex_source *source_over(const uint8_t *data, size_t size);

/* Any may be null. */
typedef struct party {
    tfhex_secret *secret;
    tfhex_context *context;
    tfhex_stream *stream;
} party;

void party_free(party *keys);

/* Opens a context in place of the party's own, unless the key is refused or would be slow. */
void use_evalkey(party *keys, const tfhex_evalkey *key);

void use_secret(const tfhex_secret *secret);
void use_publickey(const party *keys, const tfhex_publickey *key);
void use_ciphertext(const party *keys, const tfhex_ciphertext *ciphertext);
void use_graph(const party *keys, const tfhex_graph *graph);

#endif
