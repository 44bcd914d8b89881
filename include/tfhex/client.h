/*
 * Everything that touches a secret: key generation, encryption and decryption. It all runs on the host, on every core
 * that the process may use. The library for servers has none of these calls.
 *
 * The rules at the top of core.h hold here. A call that is given objects of different keys returns TFHEX_ERROR_KEY.
 */
#ifndef TFHEX_CLIENT_H
#define TFHEX_CLIENT_H

#include "files.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Keys ---- */

/** The small LWE key and the GLWE key, in guarded memory. */
typedef struct tfhex_secret tfhex_secret;

/** Draws a secret key for the set `params` from the system's random generator, into `*secret`. */
TFHEX_API tfhex_status tfhex_secret_generate(tfhex_secret **secret, const tfhex_params *params);

/**
 * Derives a secret key from a seed.
 *
 * - `secret`: receives the key.
 * - `params`: its set.
 * - `seed`, `size`: exactly 32 random bytes, which are as secret as the key. A password is not a seed.
 *
 * A seed and a set give the same key in every release, and sets of another shape or noise give unrelated keys. The
 * other keys made from such a secret are repeatable too. Encryptions never are: they use the system's generator.
 */
TFHEX_API tfhex_status tfhex_secret_from_seed(tfhex_secret **secret, const tfhex_params *params, const uint8_t *seed,
                                              size_t size);

/**
 * Writes the key to `sink`, unencrypted. tfhex_sink_to_path says how a file is protected.
 *
 * Returns what files.h lists for writing. Where the sink is a file, it also returns TFHEX_ERROR_ARGUMENT if that holds
 * an object already, and TFHEX_ERROR_EXISTS if it would replace a file without TFHEX_OVERWRITE_ALWAYS.
 */
TFHEX_API tfhex_status tfhex_secret_write(tfhex_sink *sink, const tfhex_secret *secret);

/** Reads the next object of `source` into `*secret`. Returns what files.h lists for reading. */
TFHEX_API tfhex_status tfhex_secret_read(tfhex_secret **secret, tfhex_source *source);

/** Wipes the key and frees it. */
TFHEX_API void tfhex_secret_free(tfhex_secret *secret);

/** Returns the key's parameter set, which lives as long as `secret`. */
TFHEX_API const tfhex_params *tfhex_secret_params(const tfhex_secret *secret);

/** Returns the TFHEX_KEY_ID_SIZE bytes of the key id, which live as long as `secret`. */
TFHEX_API const uint8_t *tfhex_secret_key_id(const tfhex_secret *secret);

/** Makes an evaluation key for `secret`, into `*key`. It has every key that lookups need, and no optional part. */
TFHEX_API tfhex_status tfhex_evalkey_generate(tfhex_evalkey **key, const tfhex_secret *secret);

/**
 * Adds an optional part to an evaluation key, for the contexts that are made from it afterwards.
 *
 * - `key`: an evaluation key of `secret`. A failure leaves it as it was.
 * - `part`: replaces one that the key has already. Either cast key replaces the other.
 *
 * Returns TFHEX_ERROR_PARAMS if no packing key is precise enough for the set.
 */
TFHEX_API tfhex_status tfhex_evalkey_extend(tfhex_evalkey *key, const tfhex_secret *secret, tfhex_part part);

/**
 * Makes a public key for the large key of `secret`, into `*key`. What it encrypts needs no keyswitch, and has almost no
 * noise.
 *
 * Returns TFHEX_ERROR_PARAMS unless kN is a power of two up to 2^17, as it is in every built-in set.
 */
TFHEX_API tfhex_status tfhex_publickey_generate(tfhex_publickey **key, const tfhex_secret *secret);

/**
 * Makes a public key for a dedicated secret, which comes with `secret`, into `*key`. It suits any set, but a server
 * needs a cast key for what it encrypts: see tfhex_evalkey_extend.
 */
TFHEX_API tfhex_status tfhex_publickey_generate_dedicated(tfhex_publickey **key, const tfhex_secret *secret);

/* ---- Encryption ---- */

/**
 * Encrypts each value as one LWE row. The other calls of this section take these arguments in the same sense.
 *
 * - `ciphertext`: receives the rows.
 * - `secret`: the key.
 * - `values`, `count`: the values, and their number, which may be 0.
 * - `max`: the rows' range is 0 to `max`. It is public, so choose it from what the values could be, not from what they
 *   are.
 *
 * Returns TFHEX_ERROR_RANGE if `max` is not below the set's message space, or if a value exceeds it.
 */
TFHEX_API tfhex_status tfhex_lwe_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret,
                                         const uint64_t *values, size_t count, uint64_t max);

/**
 * tfhex_lwe_encrypt with the public key `key`. The rows are TFHEX_COMPACT, and tfhex_batch_upload makes LWE rows of
 * them.
 */
TFHEX_API tfhex_status tfhex_public_encrypt(tfhex_ciphertext **ciphertext, const tfhex_publickey *key,
                                            const uint64_t *values, size_t count, uint64_t max);

/** Encrypts each N values as one GLWE row. Returns TFHEX_ERROR_ARGUMENT unless `count` is a multiple of N. */
TFHEX_API tfhex_status tfhex_glwe_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret,
                                          const uint64_t *values, size_t count, uint64_t max);

/**
 * Encrypts each value as one GGSW row: a multiplier from 0 to `max`, which is below 2^32. A CMux needs `max` of at most
 * 1.
 */
TFHEX_API tfhex_status tfhex_ggsw_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret,
                                          const uint64_t *values, size_t count, uint64_t max);

/**
 * Encrypts tables for tfhex_lookup_encrypted, one GLWE row each. A table has an entry for every value of the set's
 * message space, so this returns TFHEX_ERROR_ARGUMENT unless `count` is a multiple of that.
 */
TFHEX_API tfhex_status tfhex_table_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret,
                                           const uint64_t *values, size_t count, uint64_t max);

/**
 * Encrypts in any message space.
 *
 * - `kind`: TFHEX_LWE, TFHEX_LWE_SMALL or TFHEX_GLWE. For the last, `count` is a multiple of N.
 * - `space`: a power of two from 2 to 2^32, which `max` is below.
 */
TFHEX_API tfhex_status tfhex_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, tfhex_kind kind,
                                     uint64_t space, const uint64_t *values, size_t count, uint64_t max);

/**
 * Encrypts LWE rows and writes them as one ciphertext, without holding their masks. That takes 8 bytes of memory a row,
 * as the file does, where a tfhex_ciphertext takes 8(kN + 1).
 *
 * - `sink`: gets what tfhex_ciphertext_write would write. If the values are refused, it gets nothing.
 * - `type`: with {TFHEX_UNTYPED, 0}, the rest is as for tfhex_lwe_encrypt. With any other, `values` and `count` are as
 *   for tfhex_integer_encrypt, and `max` is not used.
 *
 * Returns what those calls return, and what files.h lists for writing.
 */
TFHEX_API tfhex_status tfhex_encrypt_to_sink(tfhex_sink *sink, const tfhex_secret *secret, tfhex_type type,
                                             const uint64_t *values, size_t count, uint64_t max);

/* ---- Decryption ---- */

/**
 * Decrypts LWE rows of any of the three kinds, or compact or packed rows.
 *
 * - `values`: receives a value for each row, as uint64_t arithmetic would give it. Cast it to int64_t where it can be
 *   negative.
 * - `count`: exactly the number of rows.
 *
 * It fails rather than guess. It returns TFHEX_ERROR_NOISE if a row's noise is too large, and TFHEX_ERROR_RANGE if a
 * row's range holds more than twice its message space, or if its value lies outside that range.
 */
TFHEX_API tfhex_status tfhex_lwe_decrypt(uint64_t *values, size_t count, const tfhex_secret *secret,
                                         const tfhex_ciphertext *ciphertext);

/** tfhex_lwe_decrypt for GLWE rows, which have N values each. `count` is N times the number of rows. */
TFHEX_API tfhex_status tfhex_glwe_decrypt(uint64_t *values, size_t count, const tfhex_secret *secret,
                                          const tfhex_ciphertext *ciphertext);

/**
 * Gives the phases of any rows but GGSW: encoded value plus noise, unrounded and unchecked. This is for measuring
 * noise.
 *
 * - `phases`: receives a word for each value. Keep them as secret as the key, because a few thousand of them reveal it.
 * - `count`: exactly the number of values: the rows, times N if they are GLWE rows.
 */
TFHEX_API tfhex_status tfhex_decrypt_phases(uint64_t *phases, size_t count, const tfhex_secret *secret,
                                            const tfhex_ciphertext *ciphertext);

#ifdef __cplusplus
}
#endif

#endif
