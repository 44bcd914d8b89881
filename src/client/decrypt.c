/*
 * Decryption: from phases to values, refusing whatever could come out wrong.
 *
 * A phase is value * delta + noise, with delta = 2^63 / space, so rounding it gives the value modulo 2 * space. The
 * row's range picks one number from that class. That relies on the range holding at most 2 * space values, and on the
 * noise being below delta / 2, and the row's bounds must show both. Nothing branches on a phase or a value.
 */
#include "client/lists.h"

#include <inttypes.h>

static tfhex_status check_arguments(const uint64_t *values, size_t count, const tfhex_secret *secret,
                                    const tfhex_ciphertext *ciphertext, unsigned kinds) {
    REQUIRE_ARRAY(values, count);
    REQUIRE_GIVEN(secret);
    REQUIRE_GIVEN(ciphertext);
    TRY(tfx_check_owner(&ciphertext->owner, "the ciphertext", &secret->owner, "the secret key"));
    TRY(tfx_check_kind(ciphertext->kind, kinds, "ciphertext"));
    const size_t held = ciphertext->rows * row_values(&secret->owner.params, ciphertext->kind);
    REQUIRE(count == held, TFHEX_ERROR_ARGUMENT, "the ciphertext holds %zu values, but `count` is %zu", held, count);
    return TFHEX_OK;
}

/* Turns phases into values, each the one in its row's range. Returns false if the range holds none for some phase. */
static bool decode(uint64_t *phases, size_t count, tfhex_bounds bounds) {
    const uint64_t delta = torus_delta(bounds.space);
    const unsigned shift = floor_log2(delta);
    unsigned outside = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t above_min = torus_round(phases[i] - (uint64_t)bounds.min * delta, delta) >> shift;
        outside |= above_min > bounds_spread(bounds);
        phases[i] = (uint64_t)bounds.min + above_min;
    }
    tfx_declassify(&outside, sizeof outside);
    return !outside;
}

static tfhex_status phases_of(uint64_t *phases, const tfhex_secret *secret, const tfhex_ciphertext *ciphertext) {
    if (kind_in(ciphertext->kind, TFX_LISTS))
        return tfx_list_phases(secret, phases, ciphertext);
    return tfx_phases(secret, ciphertext->kind, phases, ciphertext->words, ciphertext->rows);
}

static tfhex_status decode_rows(uint64_t *phases, const tfhex_secret *secret, const tfhex_ciphertext *ciphertext) {
    const size_t per_row = row_values(&secret->owner.params, ciphertext->kind);
    TRY(phases_of(phases, secret, ciphertext));
    for (size_t row = 0; row < ciphertext->rows; row++) {
        const tfhex_bounds bounds = ciphertext->bounds[row];
        TRY(tfx_check_decodable(&secret->owner.params, bounds, row));
        REQUIRE(decode(phases + row * per_row, per_row, bounds), TFHEX_ERROR_RANGE,
                "row %zu decrypts to a value outside its range of %" PRId64 " to %" PRId64
                ": a range was stated falsely, or its words are damaged",
                row, bounds.min, bounds.max);
    }
    return TFHEX_OK;
}

static tfhex_status decrypt(uint64_t *values, size_t count, const tfhex_secret *secret,
                            const tfhex_ciphertext *ciphertext, unsigned kinds) {
    TRY(check_arguments(values, count, secret, ciphertext, kinds));
    uint64_t *decoded = NULL;
    TRY(ALLOCATE_GUARDED(decoded, count));
    const tfhex_status status = decode_rows(decoded, secret, ciphertext);
    if (status == TFHEX_OK && count > 0)
        memcpy(values, decoded, count * sizeof *values);
    tfx_guarded_free(decoded);
    return status;
}

tfhex_status tfhex_lwe_decrypt(uint64_t *values, size_t count, const tfhex_secret *secret,
                               const tfhex_ciphertext *ciphertext) {
    return decrypt(values, count, secret, ciphertext, TFX_ANY_LWE | TFX_LISTS);
}

tfhex_status tfhex_glwe_decrypt(uint64_t *values, size_t count, const tfhex_secret *secret,
                                const tfhex_ciphertext *ciphertext) {
    return decrypt(values, count, secret, ciphertext, TFX_GLWE);
}

tfhex_status tfhex_decrypt_phases(uint64_t *phases, size_t count, const tfhex_secret *secret,
                                  const tfhex_ciphertext *ciphertext) {
    TRY(check_arguments(phases, count, secret, ciphertext, TFX_ENCODED));
    return phases_of(phases, secret, ciphertext);
}
