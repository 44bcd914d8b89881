/*
 * The client's side of lists. A list's secret is held as a tfhex_secret with only a GLWE key, so that rows.c does its
 * arithmetic.
 */
#ifndef TFX_CLIENT_LISTS_H
#define TFX_CLIENT_LISTS_H

#include "client/secret.h"

/* The shape of what the key's dedicated public key encrypts. */
static inline tfx_list dedicated_list(const tfhex_secret *secret) {
    return compact_list(secret->dedicated ? secret->dedicated_dimension : TFX_DEDICATED_DIMENSION, true);
}

/* A secret that has only a GLWE key, of the list's shape. It encrypts with `noise`. */
tfhex_status tfx_list_key_from_bits(tfhex_secret **key, tfx_list list, tfx_distribution noise, const uint64_t *bits);

/*
 * The secret for lists of that kind and shape. It encrypts with `noise`, and repeatably if `secret` does. A compact
 * list's is the reverse of the secret that its rows are under. `*key` is for tfhex_secret_free, even on failure.
 */
tfhex_status tfx_list_key(tfhex_secret **key, const tfhex_secret *secret, tfhex_kind kind, tfx_list list,
                          tfx_distribution noise);

/* The phase of each of a list's rows. */
tfhex_status tfx_list_phases(const tfhex_secret *secret, uint64_t *phases, const tfhex_ciphertext *ciphertext);

/* Encrypts a compact list that has its plaintexts in its bodies. On failure it is wiped. */
tfhex_status tfx_public_encrypt_in_place(const tfhex_publickey *key, tfhex_ciphertext *ciphertext);

#endif
