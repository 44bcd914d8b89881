/*
 * A key for the self-test, which protects nothing: it is fixed, and has no noise. Every row is a multiple of
 * one encryption of zero, plus its plaintext. To a kernel that looks like any key, and it takes none of the client.
 */
#ifndef TFX_SELFTEST_KNOWN_KEY_H
#define TFX_SELFTEST_KNOWN_KEY_H

#include "objects/objects.h"

/* The self-test's known answers depend on all that these functions make. */
typedef struct tfx_known_key {
    tfhex_evalkey *evalkey;
    uint64_t *large;    /* 1 or -1 each, because a 0 would hide an error in its word of a mask */
    uint64_t *small;    /* bits */
    uint64_t *zeros[3]; /* a TFHEX_LWE, a TFHEX_LWE_SMALL and a TFHEX_GLWE row */
    uint64_t streams_drawn;
} tfx_known_key;

/* `key` starts zeroed, and is to be freed even if this fails. */
tfhex_status tfx_known_key_make(tfx_known_key *key, const tfhex_params *params);
void tfx_known_key_free(tfx_known_key *key);

/* The next words of a fixed sequence. */
void tfx_known_words(tfx_known_key *key, uint64_t *words, size_t count);

/* The value that the self-test's rows hold at an index. Every value below 16 occurs, in no simple order. */
static inline uint64_t known_value(size_t index) { return (7 * index + index / 16 + 1) % 16; }

/* LWE or GLWE rows that hold known_value(0) and onwards, or GGSW rows that hold 1. */
tfhex_status tfx_known_rows(tfhex_ciphertext **ciphertext, tfx_known_key *key, tfhex_kind kind, size_t rows);

/* The phase, body - <mask, key>, of a TFHEX_LWE row. */
uint64_t tfx_known_phase(const tfx_known_key *key, const uint64_t *row);

#endif
