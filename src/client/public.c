/*
 * The compact public key of TFHE-rs: making one, and encrypting with it.
 *
 * For a secret s of d bits, the key is one GLWE encryption of zero: (A, B = A * reverse(s) + E), modulo X^d + 1. To
 * encrypt a bin of up to d values, draw a binary polynomial R and fresh noise, and take
 *
 *     mask = A * R + E1,     body_i = (B * R + E2)[d - 1 - i] + value_i * delta.
 *
 * The phase's error is E * R - E1 * reverse(s) + E2, whose variance is d + 1 times that of the noise. R hides the
 * values as s hides the key, so it is treated as a secret key, and never used twice.
 */
#include "client/lists.h"

#include "params/noise.h"

#include <sodium.h>

static tfhex_status generate(tfhex_publickey **key, const tfhex_secret *secret, tfx_list list, tfx_distribution noise) {
    tfhex_publickey *made = NULL;
    tfhex_secret *reversed = NULL;
    TRY(tfx_publickey_new(&made, &secret->owner, list, noise));
    tfhex_status status = tfx_list_key(&reversed, secret, TFHEX_COMPACT, list, noise);
    if (status == TFHEX_OK)
        status = tfx_encrypt_key_rows(reversed, TFHEX_GLWE, made->words, 1, &made->masks);
    tfhex_secret_free(reversed);
    if (status == TFHEX_OK)
        *key = made;
    else
        tfhex_publickey_free(made);
    return status;
}

tfhex_status tfhex_publickey_generate(tfhex_publickey **key, const tfhex_secret *secret) {
    CLEAR_OUTPUT(key);
    REQUIRE_GIVEN(secret);
    const tfhex_params *params = &secret->owner.params;
    const size_t dimension = large_dimension(params);
    REQUIRE(is_power_of_two(dimension) && floor_log2(dimension) <= TFX_MAX_SIZE_LOG, TFHEX_ERROR_PARAMS,
            "the large key of %s has %zu bits, and a public key needs a power of two up to %d; make a dedicated one",
            params->name, dimension, 1 << TFX_MAX_SIZE_LOG);
    return generate(key, secret, compact_list((unsigned)dimension, false), params->glwe_noise);
}

tfhex_status tfhex_publickey_generate_dedicated(tfhex_publickey **key, const tfhex_secret *secret) {
    CLEAR_OUTPUT(key);
    REQUIRE_GIVEN(secret);
    return generate(key, secret, dedicated_list(secret),
                    secret->dedicated ? secret->dedicated_noise : tfx_tuniform(TFX_DEDICATED_BOUND_LOG));
}

/* Places in the guarded scratch space, in polynomials: two GLWE rows, their phases, and the noise's random words. */
enum { ROWS_AT = 0, PHASES_AT = 4, RANDOM_AT = 6, SCRATCH_POLYS = RANDOM_AT + 2 * TFX_WORDS_A_SAMPLE };

/* A phase is body - mask * key. So the phases of the rows (-A, 0) and (-B, 0), under the key R, are A * R and B * R. */
static tfhex_status encrypt_bins(const tfhex_publickey *key, tfhex_ciphertext *ciphertext, tfx_seed *seed,
                                 uint64_t *scratch) {
    const size_t size = key->list.size;
    uint64_t *rows = scratch + ROWS_AT * size, *products = scratch + PHASES_AT * size;
    uint64_t *random = scratch + RANDOM_AT * size;
    uint64_t *bodies = ciphertext->words + list_mask_words(key->list, ciphertext->rows);
    for (size_t i = 0; i < 2 * size; i++)
        rows[i / size * size + i] = 0 - key->words[i];
    for (size_t first = 0; first < ciphertext->rows; first += size) {
        tfhex_secret *bits = NULL;
        tfx_seed_draw(seed);
        tfx_random_words(random, size, seed, 0);
        TRY(tfx_list_key_from_bits(&bits, key->list, key->noise, random));
        const tfhex_status status = tfx_phases(bits, TFHEX_GLWE, products, rows, 2);
        tfhex_secret_free(bits);
        TRY(status);
        tfx_add_noise(products, 2 * size, key->noise, seed, 1, random);
        memcpy(ciphertext->words + first, products, size * sizeof *products);
        for (size_t i = 0; i < smaller(size, ciphertext->rows - first); i++)
            bodies[first + i] += products[2 * size - 1 - i];
    }
    return TFHEX_OK;
}

tfhex_status tfx_public_encrypt_in_place(const tfhex_publickey *key, tfhex_ciphertext *ciphertext) {
    tfx_seed *seed = NULL;
    uint64_t *scratch = NULL;
    const tfhex_status status =
        ALLOCATE_GUARDED(seed, 1) || ALLOCATE_GUARDED(scratch, SCRATCH_POLYS * (size_t)key->list.size)
            ? TFHEX_ERROR_MEMORY
            : encrypt_bins(key, ciphertext, seed, scratch);
    if (status != TFHEX_OK)
        sodium_memzero(ciphertext->words, tfhex_ciphertext_word_count(ciphertext) * sizeof *ciphertext->words);
    tfx_guarded_free(seed);
    tfx_guarded_free(scratch);
    return status;
}
