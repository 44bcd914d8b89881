/* Evaluation keys in host memory: one key for each role of params/keys.h, where the role has one. */
#include "objects/objects.h"

#include <stdlib.h>

tfhex_status tfx_key_new(tfx_key *key, const tfhex_params *params, tfx_key_spec spec) {
    const tfx_row_layout layout = tfx_key_layout(params, spec);
    *key = (tfx_key){.spec = spec};
    return spec.dimension ? ALLOCATE(key->words, size_product(layout.count, layout.width)) : TFHEX_OK;
}

tfhex_status tfx_evalkey_new(tfhex_evalkey **key, const tfx_owner *owner) {
    tfhex_evalkey *made = NULL;
    TRY(ALLOCATE(made, 1));
    made->owner = *owner;
    for (tfx_role role = 0; role < TFX_ROLES; role++)
        if (tfx_key_new(&made->keys[role], &owner->params, tfx_required_key(&owner->params, role)) != TFHEX_OK) {
            tfhex_evalkey_free(made);
            return TFHEX_ERROR_MEMORY;
        }
    *key = made;
    return TFHEX_OK;
}

tfhex_status tfx_evalkey_add(tfhex_evalkey *key, tfx_role role, tfx_key_spec spec) {
    tfx_key added;
    TRY(tfx_roles[role].check(&key->owner.params, spec));
    TRY(tfx_key_new(&added, &key->owner.params, spec));
    free(key->keys[role].words);
    key->keys[role] = added;
    return TFHEX_OK;
}

void tfhex_evalkey_free(tfhex_evalkey *key) {
    for (tfx_role role = 0; key && role < TFX_ROLES; role++)
        free(key->keys[role].words);
    free(key);
}

const uint8_t *tfhex_evalkey_key_id(const tfhex_evalkey *key) { return key ? key->owner.key_id : NULL; }

const tfhex_params *tfhex_evalkey_params(const tfhex_evalkey *key) { return key ? &key->owner.params : NULL; }

const uint64_t *tfx_evalkey_keyswitch(tfx_keyswitch *shape, const tfhex_evalkey *key, tfx_role role) {
    *shape = tfx_keyswitch_of(&key->owner.params, key->keys[role].spec);
    return shape->dimension ? key->keys[role].words : NULL;
}

const tfx_optional_key *tfx_optional_key_of(tfhex_part part) {
    static const tfx_optional_key parts[] = {
        [TFHEX_PART_PACKING] = {TFX_FOR_PACKING, TFHEX_PACKED},
        [TFHEX_PART_CAST_LARGE] = {TFX_FOR_CAST, TFHEX_LWE},
        [TFHEX_PART_CAST_SMALL] = {TFX_FOR_CAST, TFHEX_LWE_SMALL},
    };
    return (unsigned)part < sizeof parts / sizeof *parts ? &parts[part] : NULL;
}

int tfhex_evalkey_has(const tfhex_evalkey *key, tfhex_part part) {
    const tfx_optional_key *wanted = tfx_optional_key_of(part);
    return key && wanted && key->keys[wanted->role].words &&
           key->keys[wanted->role].spec.destination == wanted->destination;
}
