/* The test vectors that TFHE-rs publishes: CBOR files in toy_params/ and valid_params_128/. */
#ifndef TESTS_VECTORS_VECTORS_H
#define TESTS_VECTORS_VECTORS_H

#include "support.h"

/* TFHEX_TEST_VECTORS, or the folder that the build found. */
const char *vectors_folder(void);

/* The words of one file, of which there must be `count`. */
uint64_t *vector_words(const char *set, const char *name, size_t count);

/* The published evaluation key, which is too large to ship, made again from its seed. */
tfhex_evalkey *vector_evalkey(const tfhex_secret *secret);

#endif
