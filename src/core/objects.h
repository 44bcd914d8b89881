/* The host objects that pass between client and server. */
#ifndef TFX_CORE_OBJECTS_H
#define TFX_CORE_OBJECTS_H

#include "core/bounds.h"
#include "core/seed.h"

enum { TFX_KEY_ID_SIZE = 16 };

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
};

static inline size_t keyswitch_key_rows(const tfhex_params *params) {
    return large_dimension(params) * params->keyswitch.levels;
}

/* A key whose words are all zero. */
tfhex_status tfx_evalkey_new(tfhex_evalkey **key, const tfx_owner *owner);

struct tfhex_ciphertext {
    tfx_owner owner;
    tfhex_kind kind;
    size_t rows;
    uint64_t *words;
    tfhex_bounds *bounds;
    tfx_masks masks;
};

/* A ciphertext whose words and bounds are all zero. */
tfhex_status tfx_ciphertext_new(tfhex_ciphertext **ciphertext, const tfx_owner *owner, tfhex_kind kind, size_t rows);

#endif
