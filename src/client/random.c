/* Guarded memory, seeds and their derivation, and the sampling of noise from random words. */
#include "client/random.h"

#include "base/memory.h"

void *tfx_guarded_allocate(size_t count, size_t size) {
    /* Every secret lives in this memory, so this is the first of libsodium that any path reaches. */
    void *memory = sodium_init() < 0 ? NULL : sodium_malloc(size_product(count ? count : 1, size));
    if (memory)
        memset(memory, 0, count * size);
    else
        tfx_set_message("the host has no guarded memory for %.1f MiB of secrets; free some, or use a smaller batch",
                        (double)count * (double)size / 0x1p20);
    return memory;
}

void tfx_guarded_free(void *memory) { sodium_free(memory); }

void tfx_seed_draw(tfx_seed *seed) { randombytes_buf(seed->bytes, sizeof seed->bytes); }

/* One number that names a distribution exactly. A TUniform deviation would not do, as its last bit depends on libm. */
static double noise_figure(tfx_distribution noise) { return noise.gaussian ? noise.deviation : -1.0 - noise.bound_log; }

void tfx_derivation_begin(crypto_generichash_state *state, const tfx_seed *seed, const char *purpose,
                          const tfhex_params *params) {
    const tfx_key_shape shape = key_shape(params);
    const double noise[] = {noise_figure(params->lwe_noise), noise_figure(params->glwe_noise)};
    crypto_generichash_init(state, seed->bytes, sizeof *seed, 2 * sizeof *seed);
    crypto_generichash_update(state, (const uint8_t *)purpose, strlen(purpose) + 1);
    crypto_generichash_update(state, (const uint8_t *)&shape, sizeof shape);
    crypto_generichash_update(state, (const uint8_t *)noise, sizeof noise);
}

void tfx_derivation_end(crypto_generichash_state *state, tfx_seed seeds[2]) {
    crypto_generichash_final(state, (uint8_t *)seeds, 2 * sizeof *seeds);
    sodium_memzero(state, sizeof *state);
}

/* Uniform from -2^bound_log to 2^bound_log, with the two ends half as likely as the rest. */
static uint64_t tuniform_sample(unsigned bound_log, uint64_t random) {
    const uint64_t bits = random >> (62 - bound_log);
    return (bits >> 1) + (bits & 1) - (UINT64_C(1) << bound_log);
}

/* Box and Muller's method. Unlike tuniform_sample, it does not run in constant time. */
static uint64_t gaussian_sample(double deviation, uint64_t radial, uint64_t angular) {
    const double radius = sqrt(-2 * log(((double)radial + 1) * 0x1p-64));
    const double sample = deviation * radius * cos(2 * M_PI * (double)angular * 0x1p-64);
    return (uint64_t)llround(fmin(remainder(sample, 1) * 0x1p64, 0x1.fffffffffffffp62));
}

void tfx_add_noise(uint64_t *words, size_t count, tfx_distribution noise, const tfx_seed *seed, uint64_t stream,
                   uint64_t *scratch) {
    tfx_random_words(scratch, noise.gaussian ? 2 * count : count, seed, stream);
    for (size_t i = 0; i < count; i++)
        words[i] += noise.gaussian ? gaussian_sample(noise.deviation, scratch[2 * i], scratch[2 * i + 1])
                                   : tuniform_sample(noise.bound_log, scratch[i]);
}
