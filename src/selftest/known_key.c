/* Makes the self-test's key and ciphertexts from a fixed sequence of words, with schoolbook arithmetic alone. */
#include "selftest/known_key.h"

#include <stdlib.h>

enum { LARGE, SMALL, GLWE };

static const tfhex_kind zero_kinds[] = {[LARGE] = TFHEX_LWE, [SMALL] = TFHEX_LWE_SMALL, [GLWE] = TFHEX_GLWE};

static const tfhex_params *params_of(const tfx_known_key *key) { return &key->evalkey->owner.params; }

void tfx_known_words(tfx_known_key *key, uint64_t *words, size_t count) {
    static const tfx_seed seed = {"tfhex self-test"};
    tfx_random_words(words, count, &seed, key->streams_drawn++);
}

static uint64_t dot(const uint64_t *mask, const uint64_t *secret, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += mask[i] * secret[i];
    return sum;
}

uint64_t tfx_known_phase(const tfx_known_key *key, const uint64_t *row) {
    const size_t dimension = large_dimension(params_of(key));
    return row[dimension] - dot(row, key->large, dimension);
}

/* The product is the schoolbook one, so that no transform is tested against itself. */
static void make_zeros(tfx_known_key *key) {
    const tfhex_params *params = params_of(key);
    const size_t dimension = large_dimension(params), n = params->lwe_dimension, size = params->polynomial_size;
    tfx_known_words(key, key->zeros[LARGE], dimension);
    key->zeros[LARGE][dimension] = dot(key->zeros[LARGE], key->large, dimension);
    tfx_known_words(key, key->zeros[SMALL], n);
    key->zeros[SMALL][n] = dot(key->zeros[SMALL], key->small, n);
    tfx_known_words(key, key->zeros[GLWE], dimension);
    uint64_t *body = key->zeros[GLWE] + dimension;
    for (size_t i = 0; i < dimension; i++) {
        const size_t power = i % size;
        const uint64_t *mask = key->zeros[GLWE] + i - power;
        for (size_t j = 0; j < power; j++)
            body[j] -= key->large[i] * mask[size - power + j];
        for (size_t j = power; j < size; j++)
            body[j] += key->large[i] * mask[j - power];
    }
}

/* Fills a row with a fresh encryption of zero, and returns its end. */
static uint64_t *fill_zero(tfx_known_key *key, uint64_t *row, size_t which) {
    const size_t width = tfhex_params_row_words(params_of(key), zero_kinds[which]);
    uint64_t factor = 0;
    tfx_known_words(key, &factor, 1);
    for (size_t i = 0; i < width; i++)
        row[i] = factor * key->zeros[which][i];
    return row + width;
}

static uint64_t *fill_ggsw(tfx_known_key *key, uint64_t *words, uint64_t value) {
    const tfhex_params *params = params_of(key);
    for (unsigned slot = 0; slot < params->bootstrap.levels; slot++)
        for (size_t poly = 0; poly <= params->glwe_dimension; poly++) {
            uint64_t *row = words;
            words = fill_zero(key, row, GLWE);
            row[poly * params->polynomial_size] += value * gadget_weight(params->bootstrap, slot);
        }
    return words;
}

static void fill_bootstrap_key(tfx_known_key *key, const tfx_key *bootstrap) {
    const unsigned grouping = bootstrap->spec.grouping;
    uint64_t *words = bootstrap->words;
    for (size_t ggsw = 0; words && ggsw < key_ggsws(bootstrap->spec); ggsw++) {
        const unsigned pattern = grouping == 1 ? 1 : (unsigned)(ggsw % group_ggsws(grouping));
        bool matches = true;
        for (unsigned i = 0; i < grouping; i++)
            matches &= key->small[ggsw / group_ggsws(grouping) * grouping + i] == pattern_bit(grouping, pattern, i);
        words = fill_ggsw(key, words, matches);
    }
}

static void fill_evalkey(tfx_known_key *key) {
    const tfhex_params *params = params_of(key);
    const unsigned levels = params->keyswitch.levels;
    uint64_t *words = key->evalkey->keys[TFX_FOR_LOOKUP].words;
    for (size_t row = 0; row < keyswitch_key_rows(params); row++) {
        words = fill_zero(key, words, SMALL);
        words[-1] += key->large[row / levels] * gadget_weight(params->keyswitch, (unsigned)(row % levels));
    }
    fill_bootstrap_key(key, &key->evalkey->keys[TFX_FOR_BOOTSTRAP]);
    fill_bootstrap_key(key, &key->evalkey->keys[TFX_FOR_NARROW]);
}

tfhex_status tfx_known_key_make(tfx_known_key *key, const tfhex_params *params) {
    const size_t dimension = large_dimension(params);
    TRY(tfx_evalkey_new(&key->evalkey, &(tfx_owner){.params = *params}));
    TRY(ALLOCATE(key->large, dimension));
    TRY(ALLOCATE(key->small, params->lwe_dimension));
    for (size_t which = LARGE; which <= GLWE; which++)
        TRY(ALLOCATE(key->zeros[which], tfhex_params_row_words(params, zero_kinds[which])));
    tfx_known_words(key, key->large, dimension);
    for (size_t i = 0; i < dimension; i++)
        key->large[i] = 1 - (key->large[i] & 2);
    for (size_t i = 0; i < params->lwe_dimension; i++) /* too few to leave to chance: the groups must differ */
        key->small[i] = 0x6CD2B5AD >> i % 32 & 1;
    make_zeros(key);
    fill_evalkey(key);
    return TFHEX_OK;
}

void tfx_known_key_free(tfx_known_key *key) {
    tfhex_evalkey_free(key->evalkey);
    free(key->large);
    free(key->small);
    for (size_t which = LARGE; which <= GLWE; which++)
        free(key->zeros[which]);
}

tfhex_status tfx_known_rows(tfhex_ciphertext **ciphertext, tfx_known_key *key, tfhex_kind kind, size_t rows) {
    const tfhex_params *params = params_of(key);
    const size_t values = row_values(params, kind);
    TRY(tfx_ciphertext_new(ciphertext, &key->evalkey->owner, kind, rows));
    uint64_t *words = (*ciphertext)->words;
    for (size_t row = 0; row < rows; row++) {
        if (kind == TFHEX_GGSW) {
            words = fill_ggsw(key, words, 1);
            (*ciphertext)->bounds[row] = (tfhex_bounds){.max = 1};
            continue;
        }
        words = fill_zero(key, words, kind == TFHEX_GLWE ? GLWE : LARGE);
        for (size_t j = 0; j < values; j++)
            (words - values)[j] += known_value(row * values + j) * torus_delta(16);
        (*ciphertext)->bounds[row] = (tfhex_bounds){.max = 15, .space = 16};
    }
    return TFHEX_OK;
}
