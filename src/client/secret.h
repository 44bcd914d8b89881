/* The secret key, and the operations on raw rows that the rest of the client is built from. */
#ifndef TFX_CLIENT_SECRET_H
#define TFX_CLIENT_SECRET_H

#include "client/declassify.h"
#include "client/random.h"
#include "objects/objects.h"
#include "tfhex/client.h"

struct tfhex_secret {
    tfx_owner owner;
    uint64_t *large; /* kN bits, one a word: the GLWE key's polynomials. Guarded, with `small` after it. */
    uint64_t *small; /* n bits */
    double *spectra; /* of the GLWE key's polynomials. Guarded. */
    double *twiddles;
    tfx_fft fft;
    tfx_limbs limbs;  /* make a mask times the key exact */
    tfx_seed *origin; /* if the key came from a caller's seed, what makes its other keys repeatable. Guarded. */

    /* The secret of a dedicated public key, if it came from outside. Guarded. If it is null, lists.c derives one. */
    uint64_t *dedicated;
    unsigned dedicated_dimension;
    tfx_distribution dedicated_noise;
};

/* Gives a key the secret of a dedicated public key: the lowest bits of `dimension` words, in the order of TFHE-rs. */
tfhex_status tfx_secret_set_dedicated(tfhex_secret *secret, const uint64_t *bits, unsigned dimension,
                                      tfx_distribution noise);

/* The bits of both keys together: kN + n. */
static inline size_t key_bits(const tfhex_params *params) { return large_dimension(params) + params->lwe_dimension; }

/* A key from the lowest bits of kN + n words: the large key's, then the small key's. */
tfhex_status tfx_secret_from_bits(tfhex_secret **secret, const tfhex_params *params, const uint64_t *bits);

/*
 * Encrypts LWE or GLWE rows in place. They come with their plaintexts in their bodies, and leave with fresh masks and
 * noise, and with the seed of those masks in `masks`. On failure they are wiped.
 */
tfhex_status tfx_encrypt_in_place(const tfhex_secret *secret, tfhex_kind kind, uint64_t *words, size_t rows,
                                  tfx_masks *masks);

/*
 * tfx_encrypt_in_place for the rows of a key, which are repeatable if `secret` has an origin. It is never for a
 * caller's values, since equal values would then give equal rows.
 */
tfhex_status tfx_encrypt_key_rows(const tfhex_secret *secret, tfhex_kind kind, uint64_t *words, size_t rows,
                                  tfx_masks *masks);

/* As tfx_encrypt_in_place, for the bodies alone: each mask is dropped after use. A failure leaves the plaintexts. */
tfhex_status tfx_encrypt_bodies(const tfhex_secret *secret, tfhex_kind kind, uint64_t *bodies, size_t rows,
                                tfx_masks *masks);

/* Puts the plaintexts for `values` in zeroed GGSW rows, and returns the number of GLWE rows to encrypt. */
size_t tfx_encode_ggsw(const tfhex_secret *secret, tfx_gadget gadget, uint64_t *words, const uint64_t *values,
                       size_t count);

/* Body minus mask times key, for each value of LWE or GLWE rows. */
tfhex_status tfx_phases(const tfhex_secret *secret, tfhex_kind kind, uint64_t *phases, const uint64_t *words,
                        size_t rows);

#endif
