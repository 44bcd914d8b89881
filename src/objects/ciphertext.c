/* Ciphertexts in host memory: making and freeing them, and what a caller can ask of them. */
#include "objects/objects.h"

#include "base/memory.h"

#include <stdlib.h>

static tfhex_status ciphertext_new(tfhex_ciphertext **ciphertext, const tfx_owner *owner, tfhex_kind kind,
                                   tfx_list list, size_t rows) {
    tfhex_ciphertext *made = NULL;
    TRY(ALLOCATE(made, 1));
    *made = (tfhex_ciphertext){.owner = *owner, .kind = kind, .list = list, .rows = rows};
    if (ALLOCATE(made->words, tfhex_ciphertext_word_count(made)) || ALLOCATE(made->bounds, rows)) {
        tfhex_ciphertext_free(made);
        return TFHEX_ERROR_MEMORY;
    }
    *ciphertext = made;
    return TFHEX_OK;
}

tfhex_status tfx_ciphertext_new(tfhex_ciphertext **ciphertext, const tfx_owner *owner, tfhex_kind kind, size_t rows) {
    TRY(tfx_check_kind(kind, TFX_WHOLE_ROWS, "kind"));
    return ciphertext_new(ciphertext, owner, kind, (tfx_list){0}, rows);
}

tfhex_status tfx_list_new(tfhex_ciphertext **ciphertext, const tfx_owner *owner, tfhex_kind kind, tfx_list list,
                          size_t rows) {
    TRY(tfx_check_list(&owner->params, kind, list));
    return ciphertext_new(ciphertext, owner, kind, list, rows);
}

void tfhex_ciphertext_free(tfhex_ciphertext *ciphertext) {
    if (!ciphertext)
        return;
    free(ciphertext->words);
    free(ciphertext->bounds);
    free(ciphertext);
}

const uint8_t *tfhex_ciphertext_key_id(const tfhex_ciphertext *ciphertext) {
    return ciphertext ? ciphertext->owner.key_id : NULL;
}

const tfhex_params *tfhex_ciphertext_params(const tfhex_ciphertext *ciphertext) {
    return ciphertext ? &ciphertext->owner.params : NULL;
}

tfhex_kind tfhex_ciphertext_kind(const tfhex_ciphertext *ciphertext) {
    return ciphertext ? ciphertext->kind : TFHEX_LWE;
}

tfhex_type tfhex_ciphertext_type(const tfhex_ciphertext *ciphertext) {
    return ciphertext ? ciphertext->type : (tfhex_type){0};
}

size_t tfhex_ciphertext_rows(const tfhex_ciphertext *ciphertext) { return ciphertext ? ciphertext->rows : 0; }

const uint64_t *tfhex_ciphertext_words(const tfhex_ciphertext *ciphertext) {
    return ciphertext ? ciphertext->words : NULL;
}

size_t tfhex_ciphertext_word_count(const tfhex_ciphertext *ciphertext) {
    if (!ciphertext)
        return 0;
    if (kind_in(ciphertext->kind, TFX_LISTS))
        return list_words(ciphertext->list, ciphertext->rows);
    return size_product(ciphertext->rows, tfhex_params_row_words(&ciphertext->owner.params, ciphertext->kind));
}

tfhex_status tfhex_ciphertext_expand(tfhex_ciphertext **expanded, const tfhex_ciphertext *compact) {
    CLEAR_OUTPUT(expanded);
    REQUIRE_GIVEN(compact);
    TRY(tfx_check_kind(compact->kind, TFX_COMPACT, "compact"));
    REQUIRE(!compact->list.dedicated, TFHEX_ERROR_KEY,
            "these rows are from a dedicated public key, and need the evaluation key's cast key; upload them instead");
    TRY(tfx_ciphertext_new(expanded, &compact->owner, TFHEX_LWE, compact->rows));
    (*expanded)->type = compact->type;
    const size_t size = compact->list.size, masks = list_mask_words(compact->list, compact->rows);
    for (size_t row = 0; row < compact->rows; row++) {
        (*expanded)->bounds[row] = compact->bounds[row];
        for (size_t i = 0; i <= size; i++)
            (*expanded)->words[row * (size + 1) + i] = compact_word(compact->list, compact->words, masks, row, i);
    }
    return TFHEX_OK;
}

tfhex_status tfhex_ciphertext_bounds(tfhex_bounds *bounds, const tfhex_ciphertext *ciphertext, size_t row) {
    REQUIRE_GIVEN(bounds);
    REQUIRE_GIVEN(ciphertext);
    REQUIRE(row < ciphertext->rows, TFHEX_ERROR_ARGUMENT, "there is no row %zu in a ciphertext of %zu", row,
            ciphertext->rows);
    *bounds = ciphertext->bounds[row];
    return TFHEX_OK;
}
