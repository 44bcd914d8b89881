/*
 * TFHE-rs draws masks and noise from AES-128 in counter mode, with a little-endian counter. The vectors encrypt two
 * ciphertexts, the keyswitch key and the bootstrap key, in that order, and each key row has a fixed range of the noise.
 */
#include "vectors.h"

#include "client/secret.h"

#include <openssl/evp.h>

enum { SEED = 0x74666865, WORDS_A_SAMPLE = 928 / 8, BUFFERED = 512 };

typedef struct generator {
    EVP_CIPHER_CTX *cipher;
    uint64_t position, first; /* in words: the next to be read, and the first in the buffer */
    uint64_t buffer[BUFFERED];
} generator;

static generator generator_new(const uint64_t key[2]) {
    generator made = {.cipher = EVP_CIPHER_CTX_new(), .first = (uint64_t)INT64_MIN};
    assert_true(EVP_EncryptInit_ex(made.cipher, EVP_aes_128_ecb(), NULL, (const unsigned char *)key, NULL));
    return made;
}

static uint64_t next_word(generator *g) {
    if (g->position - g->first >= BUFFERED) {
        g->first = g->position / 2 * 2;
        for (size_t i = 0; i < BUFFERED; i++)
            g->buffer[i] = i % 2 ? 0 : (g->first + i) / 2;
        int length = 0;
        unsigned char *bytes = (unsigned char *)g->buffer;
        assert_true(EVP_EncryptUpdate(g->cipher, bytes, &length, bytes, sizeof g->buffer));
    }
    return g->buffer[g->position++ - g->first];
}

/* The polar method, keeping only the first of its two samples. */
static uint64_t next_gaussian(generator *g, double deviation) {
    double x = 0, radius = 0;
    while (!(radius > 0 && radius < 1)) {
        x = (double)(int64_t)next_word(g) * 0x1p-63;
        const double y = (double)(int64_t)next_word(g) * 0x1p-63;
        radius = x * x + y * y;
    }
    const double sample = x * (deviation * sqrt(-2 * log(radius) / radius));
    return (uint64_t)llround((sample - round(sample)) * 0x1p64);
}

/* Encrypts rows in place, as tfx_encrypt_in_place would with TFHE-rs's randomness. */
static void encrypt_rows(const tfhex_secret *secret, tfhex_kind kind, uint64_t *words, size_t rows, generator *masks,
                         generator *noise) {
    const tfhex_params *params = &secret->owner.params;
    const size_t width = tfhex_params_row_words(params, kind), values = row_values(params, kind);
    const double deviation = (kind == TFHEX_GLWE ? params->glwe_noise : params->lwe_noise).deviation;
    for (size_t i = 0; i < rows * width; i++)
        if (i % width < width - values)
            words[i] = next_word(masks);
    uint64_t *phases = scratch(rows * values, sizeof *phases);
    OK(tfx_phases(secret, kind, phases, words, rows)); /* plaintext - mask * key */
    for (size_t row = 0; row < rows; row++) {
        const uint64_t range_end = noise->position + values * WORDS_A_SAMPLE;
        uint64_t *body = words + (row + 1) * width - values;
        for (size_t j = 0; j < values; j++)
            body[j] += body[j] - phases[row * values + j] + next_gaussian(noise, deviation);
        noise->position = range_end;
    }
}

tfhex_evalkey *vector_evalkey(const tfhex_secret *secret) {
    const tfhex_params *params = &secret->owner.params;
    const size_t n = params->lwe_dimension, size = params->polynomial_size, levels = params->keyswitch.levels;
    generator masks = generator_new((uint64_t[]){SEED, 0});
    uint64_t noise_seed[2];
    for (size_t i = 0; i < 2; i++)
        noise_seed[i] = next_word(&masks);
    generator noise = generator_new(noise_seed);
    masks.position = 2 * size;
    next_gaussian(&noise, 0);
    next_gaussian(&noise, 0);

    tfhex_evalkey *key = NULL;
    OK(tfx_evalkey_new(&key, &secret->owner));
    for (size_t row = 0; row < size * levels; row++)
        key->keys[TFX_FOR_LOOKUP].words[row * (n + 1) + n] =
            secret->large[row / levels] * gadget_weight(params->keyswitch, (unsigned)(row % levels));
    encrypt_rows(secret, TFHEX_LWE_SMALL, key->keys[TFX_FOR_LOOKUP].words, size * levels, &masks, &noise);
    for (size_t i = 0; i < n; i++) { /* both sets have k = 1 and one level */
        const uint64_t weighted = secret->small[i] * gadget_weight(params->bootstrap, 0);
        for (size_t j = 0; j < size; j++)
            key->keys[TFX_FOR_BOOTSTRAP].words[(4 * i + 1) * size + j] = 0 - weighted * secret->large[j];
        key->keys[TFX_FOR_BOOTSTRAP].words[(4 * i + 3) * size] = weighted;
    }
    encrypt_rows(secret, TFHEX_GLWE, key->keys[TFX_FOR_BOOTSTRAP].words, 2 * n, &masks, &noise);
    EVP_CIPHER_CTX_free(masks.cipher);
    EVP_CIPHER_CTX_free(noise.cipher);
    return key;
}
