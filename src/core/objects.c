#include "core/objects.h"

#include "core/memory.h"

#include <stdlib.h>

tfhex_status tfx_check_owner(const tfx_owner *owner, const char *what, const tfx_owner *other_owner,
                             const char *other) {
    if (memcmp(owner->key_id, other_owner->key_id, TFX_KEY_ID_SIZE) == 0) {
        /* An id covers its key's shape, but a file can state any id. */
        const tfx_key_shape shape = key_shape(&owner->params), other_shape = key_shape(&other_owner->params);
        REQUIRE(memcmp(&shape, &other_shape, sizeof shape) == 0, TFHEX_ERROR_KEY,
                "%s and %s have keys of different dimensions or gadgets; make both from one secret key", what, other);
        return TFHEX_OK;
    }
    REQUIRE(strcmp(owner->params.name, other_owner->params.name) == 0, TFHEX_ERROR_KEY,
            "%s is for the parameter set %s, but %s is for %s; make both from one secret key", what, owner->params.name,
            other, other_owner->params.name);
    return FAIL(TFHEX_ERROR_KEY, "%s and %s belong to different keys; make both from one secret key", what, other);
}

tfhex_status tfx_evalkey_new(tfhex_evalkey **key, const tfx_owner *owner) {
    const tfhex_params *params = &owner->params;
    tfhex_evalkey *made = NULL;
    TRY(ALLOCATE(made, 1));
    made->owner = *owner;
    if (ALLOCATE(made->keyswitch, keyswitch_key_rows(params) * tfhex_params_row_words(params, TFHEX_LWE_SMALL)) ||
        ALLOCATE(made->bootstrap, bootstrap_key_ggsws(params) * tfhex_params_row_words(params, TFHEX_GGSW))) {
        tfhex_evalkey_free(made);
        return TFHEX_ERROR_MEMORY;
    }
    *key = made;
    return TFHEX_OK;
}

void tfhex_evalkey_free(tfhex_evalkey *key) {
    if (!key)
        return;
    free(key->keyswitch);
    free(key->bootstrap);
    free(key);
}

const tfhex_params *tfhex_evalkey_params(const tfhex_evalkey *key) { return key ? &key->owner.params : NULL; }

tfhex_status tfx_ciphertext_new(tfhex_ciphertext **ciphertext, const tfx_owner *owner, tfhex_kind kind, size_t rows) {
    tfhex_ciphertext *made = NULL;
    TRY(ALLOCATE(made, 1));
    *made = (tfhex_ciphertext){.owner = *owner, .kind = kind, .rows = rows};
    if (ALLOCATE(made->words, size_product(rows, tfhex_params_row_words(&owner->params, kind))) ||
        ALLOCATE(made->bounds, rows)) {
        tfhex_ciphertext_free(made);
        return TFHEX_ERROR_MEMORY;
    }
    *ciphertext = made;
    return TFHEX_OK;
}

void tfhex_ciphertext_free(tfhex_ciphertext *ciphertext) {
    if (!ciphertext)
        return;
    free(ciphertext->words);
    free(ciphertext->bounds);
    free(ciphertext);
}

const tfhex_params *tfhex_ciphertext_params(const tfhex_ciphertext *ciphertext) {
    return ciphertext ? &ciphertext->owner.params : NULL;
}

tfhex_kind tfhex_ciphertext_kind(const tfhex_ciphertext *ciphertext) {
    return ciphertext ? ciphertext->kind : TFHEX_LWE;
}

size_t tfhex_ciphertext_rows(const tfhex_ciphertext *ciphertext) { return ciphertext ? ciphertext->rows : 0; }

const uint64_t *tfhex_ciphertext_words(const tfhex_ciphertext *ciphertext) {
    return ciphertext ? ciphertext->words : NULL;
}

tfhex_status tfhex_ciphertext_bounds(tfhex_bounds *bounds, const tfhex_ciphertext *ciphertext, size_t row) {
    REQUIRE_GIVEN(bounds);
    REQUIRE_GIVEN(ciphertext);
    REQUIRE(row < ciphertext->rows, TFHEX_ERROR_ARGUMENT, "there is no row %zu in a ciphertext of %zu", row,
            ciphertext->rows);
    *bounds = ciphertext->bounds[row];
    return TFHEX_OK;
}
