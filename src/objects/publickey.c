/* Public keys in host memory. */
#include "objects/objects.h"

#include <stdlib.h>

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
