/*
 * Encryption: from values to ciphertexts. A value v is encoded as v * 2^63 / space in a row's body, which leaves the
 * top bit as padding for a lookup. The row's bounds come from the caller's public maximum, and never from the values.
 */
#include "client/lists.h"

#include "client/values.h"
#include "params/noise.h"

/* Fills the bodies. Each value of a table fills several coefficients. */
static void encode(tfhex_ciphertext *ciphertext, uint64_t space, const uint64_t *values, size_t per_row) {
    const tfhex_params *params = &ciphertext->owner.params;
    const size_t width = tfhex_params_row_words(params, ciphertext->kind), size = row_values(params, ciphertext->kind);
    for (size_t row = 0; row < ciphertext->rows; row++)
        for (size_t j = 0; j < size; j++)
            ciphertext->words[(row + 1) * width - size + j] =
                values[row * per_row + j * per_row / size] * torus_delta(space);
}

/* `space` is 0 for GGSW rows, and `entries` is 0 but for tables. */
static tfhex_status encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, tfhex_kind kind, uint64_t space,
                            uint64_t entries, const uint64_t *values, size_t count, uint64_t max) {
    CLEAR_OUTPUT(ciphertext);
    REQUIRE_GIVEN(secret);
    const tfhex_params *params = &secret->owner.params;
    const size_t per_row = entries ? entries : row_values(params, kind);
    TRY(check_whole_rows(count, per_row));
    TRY(tfx_check_values(values, count, max, space ? space : UINT64_C(1) << TFX_MAX_SPACE_LOG));

    tfhex_ciphertext *made = NULL;
    TRY(tfx_ciphertext_new(&made, &secret->owner, kind, count / per_row));
    const tfx_distribution noise = kind == TFHEX_LWE_SMALL ? params->lwe_noise : params->glwe_noise;
    for (size_t row = 0; row < made->rows; row++)
        made->bounds[row] = (tfhex_bounds){0, (int64_t)max, space, entries, noise.deviation};
    if (space)
        encode(made, space, values, per_row);
    const size_t rows = space ? made->rows : tfx_encode_ggsw(secret, params->bootstrap, made->words, values, count);
    const tfhex_status status =
        tfx_encrypt_in_place(secret, space ? kind : TFHEX_GLWE, made->words, rows, &made->masks);
    if (status == TFHEX_OK)
        *ciphertext = made;
    else
        tfhex_ciphertext_free(made);
    return status;
}

static uint64_t own_space(const tfhex_secret *secret) { return tfhex_params_space(tfhex_secret_params(secret)); }

tfhex_status tfhex_lwe_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, const uint64_t *values,
                               size_t count, uint64_t max) {
    return encrypt(ciphertext, secret, TFHEX_LWE, own_space(secret), 0, values, count, max);
}

tfhex_status tfhex_public_encrypt(tfhex_ciphertext **ciphertext, const tfhex_publickey *key, const uint64_t *values,
                                  size_t count, uint64_t max) {
    CLEAR_OUTPUT(ciphertext);
    REQUIRE_GIVEN(key);
    const uint64_t space = tfhex_params_space(&key->owner.params);
    TRY(tfx_check_values(values, count, max, space));
    tfhex_ciphertext *made = NULL;
    TRY(tfx_list_new(&made, &key->owner, TFHEX_COMPACT, key->list, count));
    uint64_t *bodies = made->words + list_mask_words(key->list, count);
    const double noise = sqrt(tfx_public_variance(key->list.size, key->noise));
    for (size_t row = 0; row < count; row++) {
        made->bounds[row] = (tfhex_bounds){0, (int64_t)max, space, 0, noise};
        bodies[row] = values[row] * torus_delta(space);
    }
    const tfhex_status status = tfx_public_encrypt_in_place(key, made);
    if (status == TFHEX_OK)
        *ciphertext = made;
    else
        tfhex_ciphertext_free(made);
    return status;
}

tfhex_status tfhex_glwe_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, const uint64_t *values,
                                size_t count, uint64_t max) {
    return encrypt(ciphertext, secret, TFHEX_GLWE, own_space(secret), 0, values, count, max);
}

tfhex_status tfhex_ggsw_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, const uint64_t *values,
                                size_t count, uint64_t max) {
    return encrypt(ciphertext, secret, TFHEX_GGSW, 0, 0, values, count, max);
}

tfhex_status tfhex_table_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, const uint64_t *values,
                                 size_t count, uint64_t max) {
    return encrypt(ciphertext, secret, TFHEX_GLWE, own_space(secret), own_space(secret), values, count, max);
}

tfhex_status tfhex_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, tfhex_kind kind, uint64_t space,
                           const uint64_t *values, size_t count, uint64_t max) {
    CLEAR_OUTPUT(ciphertext);
    TRY(tfx_check_kind(kind, TFX_ADDITIVE, "kind"));
    TRY(tfx_check_space(space));
    return encrypt(ciphertext, secret, kind, space, 0, values, count, max);
}
