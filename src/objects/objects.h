/* The host objects that pass between client and server. */
#ifndef TFX_OBJECTS_OBJECTS_H
#define TFX_OBJECTS_OBJECTS_H

#include "objects/bounds.h"
#include "objects/seed.h"
#include "params/lists.h"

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

struct tfhex_evalkey {
    tfx_owner owner;
    uint64_t *keyswitch; /* [kN][levels][n + 1]: large key bit times gadget weight, under the small key */
    uint64_t *bootstrap; /* GGSW rows: [n] of the key's bits, or [n / g][2^g] of whether g bits spell a pattern */
    tfx_masks keyswitch_masks, bootstrap_masks;

    /* Optional parts, whose words are null if they are absent. */
    tfx_cast cast;
    tfx_packing packing;
    uint64_t *cast_key;    /* [dimension][levels] rows of the destination: dedicated key bit times gadget weight */
    uint64_t *packing_key; /* [kN][levels] GLWE rows of the list's shape: the constant large key bit times weight */
    tfx_masks cast_masks, packing_masks;
};

static inline size_t keyswitch_key_rows(const tfhex_params *params) {
    return large_dimension(params) * params->keyswitch.levels;
}

/* A key whose words are all zero. */
tfhex_status tfx_evalkey_new(tfhex_evalkey **key, const tfx_owner *owner);

/* Each checks the figures, and replaces that part of the key with one whose words are all zero. */
tfhex_status tfx_evalkey_add_cast(tfhex_evalkey *key, tfx_cast cast);
tfhex_status tfx_evalkey_add_packing(tfhex_evalkey *key, tfx_packing packing);

/* The keyswitch keys that an evaluation key can have. */
typedef enum tfx_role { TFX_FOR_LOOKUP, TFX_FOR_CAST, TFX_FOR_PACKING, TFX_ROLES } tfx_role;

/*
 * A keyswitch takes rows of `dimension` + 1 words to rows of `width`. It puts the input's body at word `body` of a row
 * of zeros, and subtracts each digit of the mask times its row of the key. An absent key has dimension 0.
 */
typedef struct tfx_keyswitch {
    size_t dimension, width, body;
    tfx_gadget gadget;
} tfx_keyswitch;

TFX_INLINE size_t keyswitch_digits(tfx_keyswitch shape) { return shape.dimension * shape.gadget.levels; }

tfx_keyswitch tfx_lookup_keyswitch(const tfhex_params *params);
tfx_keyswitch tfx_cast_keyswitch(const tfhex_params *params, tfx_cast cast);
tfx_keyswitch tfx_packing_keyswitch(const tfhex_params *params, tfx_packing packing);

/* Gives the shape of one of them, and returns its words. */
const uint64_t *tfx_evalkey_keyswitch(tfx_keyswitch *shape, const tfhex_evalkey *key, tfx_role role);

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

/* A ciphertext whose words and bounds are all zero. */
tfhex_status tfx_ciphertext_new(tfhex_ciphertext **ciphertext, const tfx_owner *owner, tfhex_kind kind, size_t rows);

/* The same for a list, whose shape it checks. A fresh compact row's noise is the root of tfx_public_variance. */
tfhex_status tfx_list_new(tfhex_ciphertext **ciphertext, const tfx_owner *owner, tfhex_kind kind, tfx_list list,
                          size_t rows);

#endif
