/*
 * Encrypting straight to a sink. A stored fresh row is its body alone, since its mask comes from a seed, so each mask
 * is made, multiplied by the key and dropped. That takes one word of memory a row, where a ciphertext takes kN + 1.
 */
#include "client/secret.h"
#include "client/values.h"
#include "format/native/ciphertext.h"
#include "objects/type.h"

/* With no type, each value is its own digit. */
static tfhex_status copy_values(tfx_digits *digits, uint64_t space, const uint64_t *values, size_t count,
                                uint64_t max) {
    *digits = (tfx_digits){.count = count, .max = max};
    TRY(tfx_check_values(values, count, max, space));
    TRY(ALLOCATE_GUARDED(digits->at, count));
    if (count > 0)
        memcpy(digits->at, values, count * sizeof *values);
    return TFHEX_OK;
}

/* Each digit becomes its row's body, in place. */
static tfhex_status write_rows(tfhex_sink *sink, const tfhex_secret *secret, tfhex_type type, tfx_digits digits) {
    const tfhex_params *params = &secret->owner.params;
    const uint64_t space = tfhex_params_space(params);
    tfx_fresh_rows rows = {{.owner = secret->owner, .kind = TFHEX_LWE, .type = type, .rows = digits.count},
                           digits.at,
                           {0, (int64_t)digits.max, space, 0, params->glwe_noise.deviation}};
    for (size_t row = 0; row < digits.count; row++)
        digits.at[row] *= torus_delta(space);
    TRY(tfx_encrypt_bodies(secret, TFHEX_LWE, digits.at, digits.count, &rows.outline.masks));
    return tfx_fresh_rows_write(sink, &rows);
}

tfhex_status tfhex_encrypt_to_sink(tfhex_sink *sink, const tfhex_secret *secret, tfhex_type type,
                                   const uint64_t *values, size_t count, uint64_t max) {
    REQUIRE_GIVEN(sink);
    REQUIRE_GIVEN(secret);
    const tfhex_params *params = &secret->owner.params;
    tfx_digits digits;
    tfhex_status status = type_equal(type, (tfhex_type){TFHEX_UNTYPED, 0})
                              ? copy_values(&digits, tfhex_params_space(params), values, count, max)
                              : tfx_digits_new(&digits, params, type, values, count);
    if (status == TFHEX_OK)
        status = write_rows(sink, secret, type, digits);
    tfx_guarded_free(digits.at);
    return status;
}
