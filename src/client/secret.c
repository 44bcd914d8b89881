/* Secret keys: drawing or deriving their bits, and preparing what encryption needs from them. */
#include "client/secret.h"

#include "base/memory.h"

#include <sodium.h>
#include <stdlib.h>

/* A hash of the key and its shape: equal ids promise that the objects' words have one layout and one meaning. */
static void derive_key_id(tfhex_secret *secret) {
    static const unsigned char domain[crypto_generichash_KEYBYTES_MIN] = "tfhex key id v1";
    const tfhex_params *p = &secret->owner.params;
    const tfx_key_shape shape = key_shape(p);
    crypto_generichash_state state;
    crypto_generichash_init(&state, domain, sizeof domain, TFX_KEY_ID_SIZE);
    crypto_generichash_update(&state, (const unsigned char *)&shape, sizeof shape);
    crypto_generichash_update(&state, (const unsigned char *)secret->large, key_bits(p) * sizeof *secret->large);
    crypto_generichash_final(&state, secret->owner.key_id, TFX_KEY_ID_SIZE);
    sodium_memzero(&state, sizeof state);
    tfx_declassify(secret->owner.key_id, TFX_KEY_ID_SIZE);
}

static tfhex_status fill_secret(tfhex_secret *secret, const tfhex_params *params, const uint64_t *bits) {
    const size_t size = params->polynomial_size, dimension = large_dimension(params);
    TRY(ALLOCATE_GUARDED(secret->large, key_bits(params)));
    TRY(ALLOCATE_GUARDED(secret->spectra, dimension));
    TRY(ALLOCATE(secret->twiddles, fft_twiddle_count(size)));
    secret->owner.params = *params;
    secret->small = secret->large + dimension;
    secret->fft = tfx_fft_setup(secret->twiddles, size);
    secret->limbs = limbs_exact(size, params->glwe_dimension, 0);

    for (size_t i = 0; i < key_bits(params); i++)
        secret->large[i] = bits[i] & 1;
    for (size_t i = 0; i < dimension; i++)
        secret->spectra[i] = (double)(int64_t)secret->large[i];
    for (size_t first = 0; first < dimension; first += size)
        tfx_fft_forward(secret->fft, secret->spectra + first);
    derive_key_id(secret);
    (void)sodium_mprotect_readonly(secret->large);
    (void)sodium_mprotect_readonly(secret->spectra);
    return TFHEX_OK;
}

tfhex_status tfx_secret_from_bits(tfhex_secret **secret, const tfhex_params *params, const uint64_t *bits) {
    tfhex_secret *made = NULL;
    TRY(ALLOCATE(made, 1));
    const tfhex_status status = fill_secret(made, params, bits);
    if (status == TFHEX_OK)
        *secret = made;
    else
        tfhex_secret_free(made);
    return status;
}

tfhex_status tfhex_secret_generate(tfhex_secret **secret, const tfhex_params *params) {
    CLEAR_OUTPUT(secret);
    REQUIRE_GIVEN(params);
    uint64_t *bits = NULL;
    TRY(ALLOCATE_GUARDED(bits, key_bits(params)));
    randombytes_buf(bits, key_bits(params) * sizeof *bits);
    const tfhex_status status = tfx_secret_from_bits(secret, params, bits);
    tfx_guarded_free(bits);
    return status;
}

/* The set goes into the derivation: were keys shared between sets, the weakest set would give away the others. */
static tfhex_status derive_secret(tfhex_secret **secret, const tfhex_params *params, const uint8_t *seed,
                                  tfx_seed seeds[2], uint64_t *bits) {
    crypto_generichash_state state;
    tfx_derivation_begin(&state, memcpy(seeds, seed, sizeof *seeds), "tfhex secret v1", params);
    tfx_derivation_end(&state, seeds);
    tfx_random_words(bits, key_bits(params), &seeds[0], 0);
    TRY(tfx_secret_from_bits(secret, params, bits));
    TRY(ALLOCATE_GUARDED((*secret)->origin, 1));
    *(*secret)->origin = seeds[1];
    return TFHEX_OK;
}

tfhex_status tfhex_secret_from_seed(tfhex_secret **secret, const tfhex_params *params, const uint8_t *seed,
                                    size_t size) {
    CLEAR_OUTPUT(secret);
    REQUIRE_GIVEN(params);
    REQUIRE_GIVEN(seed);
    REQUIRE(size == sizeof(tfx_seed), TFHEX_ERROR_ARGUMENT, "a seed is %zu random bytes, not %zu", sizeof(tfx_seed),
            size);
    tfhex_secret *made = NULL;
    tfx_seed *seeds = NULL;
    uint64_t *bits = NULL;
    const tfhex_status status = ALLOCATE_GUARDED(seeds, 2) || ALLOCATE_GUARDED(bits, key_bits(params))
                                    ? TFHEX_ERROR_MEMORY
                                    : derive_secret(&made, params, seed, seeds, bits);
    tfx_guarded_free(seeds);
    tfx_guarded_free(bits);
    if (status == TFHEX_OK)
        *secret = made;
    else
        tfhex_secret_free(made);
    return status;
}

void tfhex_secret_free(tfhex_secret *secret) {
    if (!secret)
        return;
    tfx_guarded_free(secret->large);
    tfx_guarded_free(secret->spectra);
    tfx_guarded_free(secret->origin);
    tfx_guarded_free(secret->dedicated);
    free(secret->twiddles);
    free(secret);
}

const uint8_t *tfhex_secret_key_id(const tfhex_secret *secret) { return secret ? secret->owner.key_id : NULL; }

const tfhex_params *tfhex_secret_params(const tfhex_secret *secret) { return secret ? &secret->owner.params : NULL; }
