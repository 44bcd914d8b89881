/*
 * The self-test's checks. A result that passes through rounded floating point is checked by its phase under the known
 * key. Every other result has fixed bytes, and is checked by their hash.
 */
#include "selftest/checks.h"

#include <math.h>
#include <sodium.h>

static const double DEVIATIONS = 32; /* of a row's bound: far beyond chance, and far short of a wrong value */

enum {
    CAST_DIMENSION = 64,
    ROWS = 131, /* more than a tile of the keyswitch, or a bin of either list */
};

static tfhex_status wrong(const tfx_rig *rig, const char *what, size_t rows) {
    const tfhex_params *params = tfhex_context_params(rig->context);
    return FAIL(TFHEX_ERROR_DEVICE,
                "the %s engine on %s gave a wrong answer for %s of %zu rows (N = %u, k = %u, pbs_level %u, grouping "
                "%u); do not compute with it, and check the hardware, the driver and this build",
                tfhex_context_engine(rig->context), tfhex_context_device(rig->context), what, rows,
                params->polynomial_size, params->glwe_dimension, params->bootstrap.levels, params->grouping);
}

static tfhex_ciphertext **emptied_host(tfx_rig *rig) {
    tfhex_ciphertext_free(rig->host);
    rig->host = NULL;
    return &rig->host;
}

static tfhex_status load(tfx_rig *rig, tfhex_batch *out, tfhex_kind kind, size_t rows) {
    TRY(tfx_known_rows(emptied_host(rig), &rig->key, kind, rows));
    return tfhex_batch_assign(rig->stream, out, rig->host);
}

/* Row r of `x` must hold known_value(r * stride), or that value's entry. */
static tfhex_status expect_values(tfx_rig *rig, const char *what, size_t stride, bool looked_up) {
    TRY(tfhex_batch_download(rig->stream, emptied_host(rig), rig->x));
    for (size_t row = 0; row < rig->host->rows; row++) {
        const uint64_t input = known_value(row * stride), value = looked_up ? known_entry(input) : input;
        const uint64_t phase = tfx_known_phase(&rig->key, rig->host->words + row * tfhex_batch_row_words(rig->x));
        const double error = (double)(int64_t)(phase - value * torus_delta(16)) * 0x1p-64;
        if (fabs(error) > DEVIATIONS * rig->host->bounds[row].noise)
            return wrong(rig, what, rig->host->rows);
    }
    return TFHEX_OK;
}

/* `known` is the start of the BLAKE2b hash of the words of `x`. */
static tfhex_status expect_bytes(tfx_rig *rig, const char *what, uint64_t known) {
    uint64_t hash[2];
    TRY(tfhex_batch_download(rig->stream, emptied_host(rig), rig->x));
    crypto_generichash((uint8_t *)hash, sizeof hash, (const uint8_t *)rig->host->words,
                       tfhex_ciphertext_word_count(rig->host) * sizeof(uint64_t), NULL, 0);
    return hash[0] == known ? TFHEX_OK : wrong(rig, what, rig->host->rows);
}

/*
 * A kernel is chosen for widths up to the number of rows that it runs at once, and those numbers lie about twofold
 * apart. So widths that grow by a third meet each kernel, whatever the size of the GPU.
 */
tfhex_status tfx_check_lookups(tfx_rig *rig, size_t widest) {
    for (size_t rows = 1; rows <= widest; rows += 1 + rows / 3) {
        TRY(load(rig, rig->x, TFHEX_LWE, rows));
        TRY(tfhex_lookup(rig->stream, rig->x, rig->x, rig->table));
        TRY(expect_values(rig, "a lookup", 1, true));
    }
    TRY(load(rig, rig->x, TFHEX_LWE, 2));
    TRY(tfhex_table_to_glwe(rig->stream, rig->y, rig->table));
    TRY(tfhex_blind_rotate(rig->stream, rig->x, rig->x, rig->y));
    TRY(tfhex_sample_extract(rig->stream, rig->x, rig->x, (size_t[]){0}, 1));
    return expect_values(rig, "a blind rotation", 1, true);
}

/* Only their results' bytes are checked, so any words will do. The cast's digits are too wide for the tensor cores. */
tfhex_status tfx_add_known_parts(tfx_known_key *key) {
    tfhex_evalkey *evalkey = key->evalkey;
    const tfhex_params *params = &evalkey->owner.params;
    const tfx_key_spec cast = {.dimension = CAST_DIMENSION, .gadget = {12, 2}, .destination = TFHEX_LWE_SMALL};
    tfx_key_spec packing = tfx_blank_key(params, TFX_FOR_PACKING);
    packing.gadget = (tfx_gadget){6, 3};
    packing.list = (tfx_list){2, 64, 16, true};
    packing.noise = params->glwe_noise;
    TRY(tfx_evalkey_add(evalkey, TFX_FOR_CAST, cast));
    TRY(tfx_evalkey_add(evalkey, TFX_FOR_PACKING, packing));
    for (tfx_role role = TFX_FOR_CAST; role <= TFX_FOR_PACKING; role++) {
        const tfx_row_layout layout = tfx_key_layout(params, evalkey->keys[role].spec);
        tfx_known_words(key, evalkey->keys[role].words, layout.count * layout.width);
    }
    return TFHEX_OK;
}

static tfhex_status check_cast(tfx_rig *rig) {
    const tfx_list list = compact_list(CAST_DIMENSION, true);
    TRY(tfx_list_new(emptied_host(rig), &rig->key.evalkey->owner, TFHEX_COMPACT, list, ROWS));
    tfx_known_words(&rig->key, rig->host->words, list_words(list, ROWS));
    for (size_t row = 0; row < ROWS; row++)
        rig->host->bounds[row] = (tfhex_bounds){.max = 15, .space = 16};
    TRY(tfhex_batch_assign(rig->stream, rig->x, rig->host));
    return expect_bytes(rig, "an expansion and a cast", 0x5B6553D555812FB8);
}

tfhex_status tfx_check_integer_stages(tfx_rig *rig) {
    tfhex_stream *stream = rig->stream;
    const tfhex_term terms[] = {{0, -3, rig->y, 130}, {0, 5, rig->y, 7}, {2, 9, NULL, 0}, {2, 1, rig->y, 0}};
    TRY(load(rig, rig->y, TFHEX_LWE, ROWS));
    TRY(tfhex_linear(stream, rig->x, 3, terms, sizeof terms / sizeof *terms));
    TRY(expect_bytes(rig, "a linear map", 0x610084833D5B644A));
    TRY(tfhex_keyswitch(stream, rig->x, rig->y));
    TRY(expect_bytes(rig, "a keyswitch", 0xAA37096E573C51C8));
    TRY(tfhex_modulus_switch(stream, rig->x, rig->x, TFHEX_ROUNDING_CENTRED));
    TRY(expect_bytes(rig, "a modulus switch", 0xE74A772DAD9C47AC));
    TRY(tfhex_pack(stream, rig->x, rig->y));
    TRY(expect_bytes(rig, "packing", 0x53025D879796EBFB));
    TRY(check_cast(rig));

    TRY(load(rig, rig->x, TFHEX_LWE, 3)); /* on every engine, so that the next check draws the same words */
    if (strcmp(tfhex_context_engine(rig->context), "exact") != 0)
        return TFHEX_OK;
    TRY(tfhex_lookup(stream, rig->x, rig->x, rig->table));
    return expect_bytes(rig, "an exact lookup", 0x249DA1418A8E93B5);
}

tfhex_status tfx_check_rounded_keyswitch(tfx_rig *rig) {
    TRY(load(rig, rig->y, TFHEX_LWE, ROWS));
    TRY(tfhex_keyswitch(rig->stream, rig->x, rig->y));
    return expect_bytes(rig, "a keyswitch with a key of 32 bits", 0xF9AEF088BE251024);
}

tfhex_status tfx_check_products(tfx_rig *rig) {
    enum { SIZE = 2048, STRIDE = 9, EXTRACTED = SIZE / STRIDE };
    tfhex_stream *stream = rig->stream;
    uint64_t words[SIZE];
    tfx_known_words(&rig->key, words, SIZE);
    TRY(load(rig, rig->x, TFHEX_GLWE, 2));
    TRY(tfhex_multiply_plain_polynomial(stream, rig->x, rig->x, (const int64_t *)words, SIZE));
    TRY(expect_bytes(rig, "a polynomial product", 0xD0D1019954AB9524));

    size_t coefficients[EXTRACTED];
    for (size_t i = 0; i < EXTRACTED; i++)
        coefficients[i] = i * STRIDE;
    TRY(load(rig, rig->y, TFHEX_GLWE, 1));
    TRY(load(rig, rig->z, TFHEX_GGSW, 1));
    TRY(tfhex_negate(stream, rig->x, rig->y));
    TRY(tfhex_cmux(stream, rig->x, rig->z, rig->x, rig->y));
    TRY(tfhex_external_product(stream, rig->x, rig->z, rig->x));
    TRY(tfhex_sample_extract(stream, rig->x, rig->x, coefficients, EXTRACTED));
    return expect_values(rig, "a CMux, an external product and an extraction", STRIDE, false);
}
