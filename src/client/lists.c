/*
 * The secrets of lists, and the phases of their rows.
 *
 * A compact list is under the large key or a dedicated secret, and a packed list under a secret of its own. Those two
 * are derived from the large key by a hash, unless they were imported. Value i of a compact bin is the LWE row (X^i *
 * mask, body), whose product with a secret s is coefficient size - 1 - i of mask * reverse(s). So one polynomial
 * product decrypts a whole bin of either kind.
 */
#include "client/lists.h"

#include <sodium.h>

tfhex_status tfx_list_key_from_bits(tfhex_secret **key, tfx_list list, tfx_distribution noise, const uint64_t *bits) {
    const tfhex_params shape = {.glwe_dimension = list.polys, .polynomial_size = list.size, .glwe_noise = noise};
    return tfx_secret_from_bits(key, &shape, bits);
}

/* Dedicated secrets follow from the key's own bits, so that a stored secret serves parts that are made later. */
static tfhex_status derive_bits(uint64_t *bits, const tfhex_secret *secret, tfhex_kind kind, tfx_list list) {
    static const unsigned char domain[crypto_generichash_KEYBYTES_MIN] = "tfhex list key1";
    const uint32_t shape[] = {kind, list.polys, list.size};
    tfx_seed *seed = NULL;
    TRY(ALLOCATE_GUARDED(seed, 1));
    crypto_generichash_state state;
    crypto_generichash_init(&state, domain, sizeof domain, sizeof seed->bytes);
    crypto_generichash_update(&state, (const unsigned char *)shape, sizeof shape);
    crypto_generichash_update(&state, (const unsigned char *)secret->large,
                              large_dimension(&secret->owner.params) * sizeof *secret->large);
    crypto_generichash_final(&state, seed->bytes, sizeof seed->bytes);
    sodium_memzero(&state, sizeof state);
    tfx_random_words(bits, list_dimension(list), seed, 0);
    tfx_guarded_free(seed);
    return TFHEX_OK;
}

static tfhex_status find_bits(uint64_t *bits, const tfhex_secret *secret, tfhex_kind kind, tfx_list list) {
    if (kind == TFHEX_PACKED || (list.dedicated && !secret->dedicated))
        return derive_bits(bits, secret, kind, list);
    REQUIRE(!list.dedicated || list.size == secret->dedicated_dimension, TFHEX_ERROR_KEY,
            "these rows are from a public key of dimension %u, but that of the secret key has %u; use their own key",
            list.size, secret->dedicated_dimension);
    const uint64_t *forwards = list.dedicated ? secret->dedicated : secret->large;
    for (size_t i = 0; i < list.size; i++)
        bits[i] = forwards[list.size - 1 - i];
    return TFHEX_OK;
}

tfhex_status tfx_list_key(tfhex_secret **key, const tfhex_secret *secret, tfhex_kind kind, tfx_list list,
                          tfx_distribution noise) {
    uint64_t *bits = NULL;
    TRY(ALLOCATE_GUARDED(bits, list_dimension(list)));
    tfhex_status status = find_bits(bits, secret, kind, list);
    if (status == TFHEX_OK)
        status = tfx_list_key_from_bits(key, list, noise, bits);
    tfx_guarded_free(bits);
    TRY(status);
    if (secret->origin) {
        TRY(ALLOCATE_GUARDED((*key)->origin, 1));
        *(*key)->origin = *secret->origin;
    }
    return TFHEX_OK;
}

tfhex_status tfx_secret_set_dedicated(tfhex_secret *secret, const uint64_t *bits, unsigned dimension,
                                      tfx_distribution noise) {
    TRY(tfx_check_public(&secret->owner.params, compact_list(dimension, true), noise));
    uint64_t *copied = NULL;
    TRY(ALLOCATE_GUARDED(copied, dimension));
    for (size_t i = 0; i < dimension; i++)
        copied[i] = bits[i] & 1;
    (void)sodium_mprotect_readonly(copied);
    tfx_guarded_free(secret->dedicated);
    secret->dedicated = copied;
    secret->dedicated_dimension = dimension;
    secret->dedicated_noise = noise;
    return TFHEX_OK;
}

/* `row` has room for a GLWE row whose body is zero, and for its phases. Compact values run down the coefficients. */
static tfhex_status find_phases(const tfhex_secret *key, uint64_t *phases, const tfhex_ciphertext *ciphertext,
                                uint64_t *row) {
    const size_t size = ciphertext->list.size, dimension = list_dimension(ciphertext->list);
    const uint64_t *bodies = ciphertext->words + list_mask_words(ciphertext->list, ciphertext->rows);
    uint64_t *of_mask = row + dimension + size;
    for (size_t first = 0; first < ciphertext->rows; first += size) {
        memcpy(row, ciphertext->words + first / size * dimension, dimension * sizeof *row);
        TRY(tfx_phases(key, TFHEX_GLWE, of_mask, row, 1));
        for (size_t i = 0; i < smaller(size, ciphertext->rows - first); i++)
            phases[first + i] = bodies[first + i] + of_mask[ciphertext->kind == TFHEX_COMPACT ? size - 1 - i : i];
    }
    return TFHEX_OK;
}

tfhex_status tfx_list_phases(const tfhex_secret *secret, uint64_t *phases, const tfhex_ciphertext *ciphertext) {
    const tfx_list list = ciphertext->list;
    tfhex_secret *key = NULL;
    uint64_t *row = NULL;
    tfhex_status status = tfx_list_key(&key, secret, ciphertext->kind, list, (tfx_distribution){0});
    if (status == TFHEX_OK)
        status = ALLOCATE_GUARDED(row, list_dimension(list) + 2 * (size_t)list.size);
    if (status == TFHEX_OK)
        status = find_phases(key, phases, ciphertext, row);
    tfx_guarded_free(row);
    tfhex_secret_free(key);
    return status;
}
