/* Everything that touches a secret: key generation, encryption and decryption. It all runs on the host. */
#ifndef TFHEX_CLIENT_H
#define TFHEX_CLIENT_H

#include "files.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Keys ---- */

/** The small LWE key and the GLWE key, in guarded memory. */
typedef struct tfhex_secret tfhex_secret;

/** Draws a secret key from the system's random generator. */
TFHEX_API tfhex_status tfhex_secret_generate(tfhex_secret **secret, const tfhex_params *params);

/**
 * Derives a secret key from a seed of 32 random bytes, which is as secret as the key. A password is not a seed.
 *
 * A seed and a set give the same key in every release, and sets of another shape or noise give unrelated keys. The
 * other keys made from such a secret are repeatable too. Encryptions never are: they use the system's generator.
 */
TFHEX_API tfhex_status tfhex_secret_from_seed(tfhex_secret **secret, const tfhex_params *params, const uint8_t *seed,
                                              size_t size);

/** Writes the key, unencrypted. See tfhex_sink_to_path for how a file is protected. */
TFHEX_API tfhex_status tfhex_secret_write(tfhex_sink *sink, const tfhex_secret *secret);

TFHEX_API tfhex_status tfhex_secret_read(tfhex_secret **secret, tfhex_source *source);

/** Wipes the key and frees it. */
TFHEX_API void tfhex_secret_free(tfhex_secret *secret);

/** The key's parameter set, which lives as long as `secret`. */
TFHEX_API const tfhex_params *tfhex_secret_params(const tfhex_secret *secret);

/** The key id, which lives as long as `secret`. */
TFHEX_API const uint8_t *tfhex_secret_key_id(const tfhex_secret *secret);

/** Makes an evaluation key for `secret`, on every core that the process may use. */
TFHEX_API tfhex_status tfhex_evalkey_generate(tfhex_evalkey **key, const tfhex_secret *secret);

/**
 * Adds an optional part to an evaluation key of `secret`, for the contexts that are made from it afterwards. The part
 * replaces one that the key has already, and either cast key replaces the other.
 */
TFHEX_API tfhex_status tfhex_evalkey_extend(tfhex_evalkey *key, const tfhex_secret *secret, tfhex_part part);

/**
 * Makes a public key for the large key itself, so that what it encrypts needs no keyswitch and has almost no noise.
 * kN must be a power of two, as it is in every built-in set.
 */
TFHEX_API tfhex_status tfhex_publickey_generate(tfhex_publickey **key, const tfhex_secret *secret);

/** Makes a public key for a dedicated secret, which comes with `secret`. It suits any set, but needs a cast key. */
TFHEX_API tfhex_status tfhex_publickey_generate_dedicated(tfhex_publickey **key, const tfhex_secret *secret);

/* ---- Encryption ---- */

/**
 * Encrypts each value as one LWE row.
 *
 * `max` is public: it becomes the rows' range, 0 to `max`, so choose it from what the values could be, not from what
 * they are. It must be below the set's message space, and no value may exceed it.
 */
TFHEX_API tfhex_status tfhex_lwe_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret,
                                         const uint64_t *values, size_t count, uint64_t max);

/** The same with a public key. The rows are TFHEX_COMPACT, and tfhex_batch_upload makes LWE rows of them. */
TFHEX_API tfhex_status tfhex_public_encrypt(tfhex_ciphertext **ciphertext, const tfhex_publickey *key,
                                            const uint64_t *values, size_t count, uint64_t max);

/** Encrypts each N values as one GLWE row. `count` is a multiple of N, and `max` is as for tfhex_lwe_encrypt. */
TFHEX_API tfhex_status tfhex_glwe_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret,
                                          const uint64_t *values, size_t count, uint64_t max);

/** Encrypts each value as one GGSW row, a multiplier from 0 to the public `max`. A CMux needs `max` of at most 1. */
TFHEX_API tfhex_status tfhex_ggsw_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret,
                                          const uint64_t *values, size_t count, uint64_t max);

/**
 * Encrypts tables for tfhex_lookup_encrypted, one GLWE row each. A table has an entry for every value of the set's
 * message space, so `count` is a multiple of that. `max` is as for tfhex_lwe_encrypt.
 */
TFHEX_API tfhex_status tfhex_table_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret,
                                           const uint64_t *values, size_t count, uint64_t max);

/** Encrypts TFHEX_LWE, TFHEX_LWE_SMALL or TFHEX_GLWE rows in any message space, a power of two from 2 to 2^32. */
TFHEX_API tfhex_status tfhex_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, tfhex_kind kind,
                                     uint64_t space, const uint64_t *values, size_t count, uint64_t max);

/** X */
TFHEX_API tfhex_status tfhex_encrypt_to_sink(tfhex_sink *sink, const tfhex_secret *secret, tfhex_type type,
                                             const uint64_t *values, size_t count, uint64_t max);

/* ---- Decryption ---- */

/**
 * Decrypts LWE rows of any of the three kinds, or compact or packed rows. `count` is the number of rows.
 *
 * A value comes out as uint64_t arithmetic would give it: cast it to int64_t where it can be negative. The call fails,
 * rather than guess, if a row's range holds more than twice its message space, if its noise is too large, or if a
 * value lies outside its row's range.
 */
TFHEX_API tfhex_status tfhex_lwe_decrypt(uint64_t *values, size_t count, const tfhex_secret *secret,
                                         const tfhex_ciphertext *ciphertext);

/** The same for GLWE rows. `count` is N times the number of rows. */
TFHEX_API tfhex_status tfhex_glwe_decrypt(uint64_t *values, size_t count, const tfhex_secret *secret,
                                          const tfhex_ciphertext *ciphertext);

/**
 * Gives the phases of any rows but GGSW: encoded value plus noise, unrounded and unchecked. This is for measuring
 * noise. Keep phases as secret as the key, because a few thousand of them reveal it.
 */
TFHEX_API tfhex_status tfhex_decrypt_phases(uint64_t *phases, size_t count, const tfhex_secret *secret,
                                            const tfhex_ciphertext *ciphertext);

#ifdef __cplusplus
}
#endif

#endif
