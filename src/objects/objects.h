/*
 * The host objects that pass between client and server: evaluation keys, public keys and ciphertexts.
 *
 * Each carries its owner, so that objects of different keys are refused rather than computed on. Each holds its words
 * whole, and remembers the seed of its masks if they have one, so that a file can store that in their place.
 */
#ifndef TFX_OBJECTS_OBJECTS_H
#define TFX_OBJECTS_OBJECTS_H

#include "objects/bounds.h"
#include "objects/seed.h"
#include "params/keys.h"

enum { TFX_KEY_ID_SIZE = TFHEX_KEY_ID_SIZE };

/* The start of an id that is no hash of the secret, because the key came from a file of TFHE-rs, which has none. */
#define TFX_IMPORTED_ID "TFHE-rs"

/* Whose object this is: a parameter set, and a public name for one secret key of that set. */
typedef struct tfx_owner {
    tfhex_params params;
    uint8_t key_id[TFX_KEY_ID_SIZE];
} tfx_owner;

/* Fails unless `what` and `other` belong to one key. */
tfhex_status tfx_check_owner(const tfx_owner *owner, const char *what, const tfx_owner *other_owner, const char *other);

/* One of the keys inside an evaluation key. It is all zero if it is absent. */
typedef struct tfx_key {
    tfx_key_spec spec;
    uint64_t *words; /* as tfx_key_layout gives them */
    tfx_masks masks;
} tfx_key;

struct tfhex_evalkey {
    tfx_owner owner;
    tfx_key keys[TFX_ROLES];
};

/* Gives a key that spec, and words that are all zero. They are for free(). */
tfhex_status tfx_key_new(tfx_key *key, const tfhex_params *params, tfx_key_spec spec);

/* An evaluation key with the keys that its set requires, whose words are all zero. */
tfhex_status tfx_evalkey_new(tfhex_evalkey **key, const tfx_owner *owner);

/* Checks the spec of an optional key, and replaces that role's key with one whose words are all zero. */
tfhex_status tfx_evalkey_add(tfhex_evalkey *key, tfx_role role, tfx_key_spec spec);

/* Gives the shape of a role's keyswitch, and returns its words. They are null if the role has no keyswitch key. */
const uint64_t *tfx_evalkey_keyswitch(tfx_keyswitch *shape, const tfhex_evalkey *key, tfx_role role);

/* What a tfhex_part stands for: the key of that role, with that destination. */
typedef struct tfx_optional_key {
    tfx_role role;
    tfhex_kind destination;
} tfx_optional_key;

/* Null if `part` is no tfhex_part. */
const tfx_optional_key *tfx_optional_key_of(tfhex_part part);

struct tfhex_publickey {
    tfx_owner owner;
    tfx_list list; /* of what it encrypts */
    tfx_distribution noise;
    uint64_t *words; /* A, then A * reverse(secret) + noise: a GLWE row of two polynomials that holds zero */
    tfx_masks masks;
};

/* Checks the figures, and makes a key whose words are all zero. */
tfhex_status tfx_publickey_new(tfhex_publickey **key, const tfx_owner *owner, tfx_list list, tfx_distribution noise);

struct tfhex_ciphertext {
    tfx_owner owner;
    tfhex_kind kind;
    tfhex_type type;
    tfx_list list; /* for the kinds of TFX_LISTS */
    size_t rows;
    uint64_t *words;
    tfhex_bounds *bounds;
    tfx_masks masks;
};

/* A ciphertext of any kind but a list's, whose words and bounds are all zero. */
tfhex_status tfx_ciphertext_new(tfhex_ciphertext **ciphertext, const tfx_owner *owner, tfhex_kind kind, size_t rows);

/* A compact or packed ciphertext whose words and bounds are all zero. It checks the shape of the list. */
tfhex_status tfx_list_new(tfhex_ciphertext **ciphertext, const tfx_owner *owner, tfhex_kind kind, tfx_list list,
                          size_t rows);

#endif
