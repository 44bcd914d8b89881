/* The self-test's checks. Each fails with TFHEX_ERROR_DEVICE if an answer is wrong. */
#ifndef TFX_SELFTEST_CHECKS_H
#define TFX_SELFTEST_CHECKS_H

#include "selftest/known_key.h"
#include "tfhex/server.h"

/* A known key on the device under test. It owns everything, so that a check can return at any point. */
typedef struct tfx_rig {
    tfx_known_key key;
    tfhex_context *context;
    tfhex_stream *stream;
    tfhex_table *table;
    tfhex_batch *x, *y, *z;
    tfhex_ciphertext *host;
} tfx_rig;

/* The rig's table. It is a permutation, so that no wrong input gives the right output. */
static inline uint64_t known_entry(uint64_t value) { return (5 * value + 3) % 16; }

/* Lookups at widths up to `widest`, and a blind rotation that keeps its GLWE rows. */
tfhex_status tfx_check_lookups(tfx_rig *rig, size_t widest);

/* Gives the key the cast and packing keys that tfx_check_integer_stages needs. */
tfhex_status tfx_add_known_parts(tfx_known_key *key);

/*
 * The stages that are exact modulo 2^64, and the products. These two have answers only for the first of the self-test's
 * shapes, and must run in this order on a fresh rig.
 */
tfhex_status tfx_check_integer_stages(tfx_rig *rig);
tfhex_status tfx_check_products(tfx_rig *rig);

/* The keyswitch with a key of 32 bits. It has an answer only for the shape with a narrow key, on a fresh rig. */
tfhex_status tfx_check_rounded_keyswitch(tfx_rig *rig);

#endif
