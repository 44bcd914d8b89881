/* The host keys that serve lists: public keys, and the optional parts of an evaluation key. */
#include "objects/objects.h"

#include <stdlib.h>

tfx_keyswitch tfx_lookup_keyswitch(const tfhex_params *params) {
    return (tfx_keyswitch){large_dimension(params), params->lwe_dimension + 1, params->lwe_dimension,
                           params->keyswitch};
}

tfx_keyswitch tfx_cast_keyswitch(const tfhex_params *params, tfx_cast cast) {
    const size_t width = tfhex_params_row_words(params, cast.destination);
    return (tfx_keyswitch){cast.dimension, width, width - 1, cast.gadget};
}

tfx_keyswitch tfx_packing_keyswitch(const tfhex_params *params, tfx_packing packing) {
    const size_t body = list_dimension(packing.list);
    return (tfx_keyswitch){large_dimension(params), body + packing.list.size, body, packing.gadget};
}

const uint64_t *tfx_evalkey_keyswitch(tfx_keyswitch *shape, const tfhex_evalkey *key, tfx_role role) {
    const tfhex_params *params = &key->owner.params;
    const tfx_keyswitch shapes[TFX_ROLES] = {tfx_lookup_keyswitch(params), tfx_cast_keyswitch(params, key->cast),
                                             tfx_packing_keyswitch(params, key->packing)};
    const uint64_t *const words[TFX_ROLES] = {key->keyswitch, key->cast_key, key->packing_key};
    *shape = words[role] ? shapes[role] : (tfx_keyswitch){0};
    return words[role];
}

static tfhex_status replace_words(uint64_t **words, tfx_keyswitch shape) {
    uint64_t *zeros = NULL;
    TRY(ALLOCATE(zeros, size_product(keyswitch_digits(shape), shape.width)));
    free(*words);
    *words = zeros;
    return TFHEX_OK;
}

tfhex_status tfx_evalkey_add_cast(tfhex_evalkey *key, tfx_cast cast) {
    TRY(tfx_check_cast(&key->owner.params, cast));
    TRY(replace_words(&key->cast_key, tfx_cast_keyswitch(&key->owner.params, cast)));
    key->cast = cast;
    key->cast_masks.seeded = false;
    return TFHEX_OK;
}

tfhex_status tfx_evalkey_add_packing(tfhex_evalkey *key, tfx_packing packing) {
    TRY(tfx_check_packing(&key->owner.params, packing));
    TRY(replace_words(&key->packing_key, tfx_packing_keyswitch(&key->owner.params, packing)));
    key->packing = packing;
    key->packing_masks.seeded = false;
    return TFHEX_OK;
}

int tfhex_evalkey_has(const tfhex_evalkey *key, tfhex_part part) {
    if (!key)
        return 0;
    if (part == TFHEX_PART_PACKING)
        return key->packing_key != NULL;
    return key->cast_key &&
           part == (key->cast.destination == TFHEX_LWE ? TFHEX_PART_CAST_LARGE : TFHEX_PART_CAST_SMALL);
}

tfhex_status tfx_publickey_new(tfhex_publickey **key, const tfx_owner *owner, tfx_list list, tfx_distribution noise) {
    TRY(tfx_check_public(&owner->params, list, noise));
    tfhex_publickey *made = NULL;
    TRY(ALLOCATE(made, 1));
    *made = (tfhex_publickey){.owner = *owner, .list = list, .noise = noise};
    if (ALLOCATE(made->words, 2 * (size_t)list.size)) {
        free(made);
        return TFHEX_ERROR_MEMORY;
    }
    *key = made;
    return TFHEX_OK;
}

void tfhex_publickey_free(tfhex_publickey *key) {
    if (key)
        free(key->words);
    free(key);
}

const uint8_t *tfhex_publickey_key_id(const tfhex_publickey *key) { return key ? key->owner.key_id : NULL; }

const tfhex_params *tfhex_publickey_params(const tfhex_publickey *key) { return key ? &key->owner.params : NULL; }
