/*
 * Reads CompactPublicKey, its compressed form, and the CompactCiphertextList that it encrypts.
 *
 * Their words are laid out as tfhex's own public keys and compact lists are: see params/lists.h. A list holds the
 * digits of all its values in order, one to a row or, if it is packed, two.
 */
#include "base/memory.h"
#include "format/tfhe_rs/label.h"
#include "format/tfhe_rs/seeded.h"
#include "params/curve.h"
#include "params/noise.h"

#include <stdlib.h>

static void read_moduli(tfx_rs_reader *in, tfx_rs_traits *traits) {
    traits->message_modulus = tfx_rs_number(in);
    traits->carry_modulus = tfx_rs_number(in);
}

/* Reads whether a list needs a cast key, which is so if its public key has a secret of its own. */
static void read_expansion(tfx_rs_reader *in, tfx_rs_traits *traits) {
    traits->dedicated = tfx_rs_branch(in, "1", 2) == 0;
    traits->ks32 = !traits->dedicated && tfx_rs_ks32(in);
}

tfx_rs_traits tfx_rs_public_params(tfx_rs_reader *in, tfx_distribution *noise) {
    tfx_rs_versions(in, "1");
    tfx_rs_traits traits = {.dimension = tfx_rs_number(in)};
    *noise = tfx_rs_noise(in, 64);
    read_moduli(in, &traits);
    tfx_rs_native_modulus(in, 64);
    read_expansion(in, &traits);
    tfx_rs_branch(in, "0", 3); /* the scheme of zero-knowledge proofs */
    return traits;
}

void tfx_rs_parse_publickey(tfx_rs_reader *in, void *object, tfhex_tfhe_rs_label *label, const void *params) {
    tfhex_publickey **key = (tfhex_publickey **)object;
    const bool seeded = tfx_rs_type(in, (const char *const[]){"CompactPublicKey", "CompressedCompactPublicKey", NULL});
    tfx_rs_versions(in, "100100");
    size_t count = 0;
    uint64_t *words = tfx_rs_array(in, &count, sizeof *words);
    const uint64_t figure = tfx_rs_number(in); /* the number of polynomials if it is seeded, or else their size */
    const tfx_rs_seed seed = seeded ? tfx_rs_read_seed(in, 64) : (tfx_rs_seed){.modulus_log = tfx_rs_modulus(in, 64)};
    tfx_distribution noise;
    const tfx_rs_traits traits = tfx_rs_public_params(in, &noise);
    const size_t size = rs_narrow(traits.dimension);
    tfx_rs_consistent(in,
                      seed.modulus_log == 64 && count == (seeded ? size : 2 * size) && figure == (seeded ? 2 : size),
                      "its words do not fit its parameters");
    tfx_rs_match_params(in, traits, params);
    tfx_rs_read_tag(in, label);
    if (params && in->status == TFHEX_OK) {
        const tfx_owner owner = tfx_rs_owner(params, label);
        RS_TRY(in, tfx_source_claim(in->source, 0, 2 * size * sizeof *words));
        RS_TRY(in, tfx_publickey_new(key, &owner, compact_list((unsigned)size, traits.dedicated), noise));
        if (seeded)
            RS_TRY(in, tfx_rs_expand((*key)->words, 1, size, size, words, &seed));
        else if (in->status == TFHEX_OK)
            memcpy((*key)->words, words, count * sizeof *words);
    }
    free(words);
}

tfhex_status tfhex_tfhe_rs_publickey_read(tfhex_publickey **key, tfhex_tfhe_rs_label **label, tfhex_source *source,
                                          const tfhex_params *params) {
    CLEAR_OUTPUT(key);
    if (label)
        *label = NULL;
    REQUIRE_GIVEN(params);
    tfhex_publickey *made = NULL;
    const tfhex_status status =
        tfx_rs_read((void *)&made, label, source, TFHEX_OBJECT_PUBLICKEY, tfx_rs_parse_publickey, params);
    if (status == TFHEX_OK)
        *key = made;
    else
        tfhex_publickey_free(made);
    return status;
}

/* Reads the types of a list's values into the label, and returns the number of their digits. */
static size_t read_items(tfx_rs_reader *in, tfhex_tfhe_rs_label *label, uint64_t base) {
    static const tfhex_tfhe_rs_type types[] = {TFHEX_TFHE_RS_UINT, TFHEX_TFHE_RS_INT, TFHEX_TFHE_RS_BOOL};
    enum { STRING = sizeof types / sizeof *types };
    const size_t count = tfx_rs_u64(in);
    RS_TRY(in, tfx_source_claim(in->source, size_product(count, sizeof(uint32_t)),
                                size_product(count, sizeof *label->values)));
    RS_TRY(in, ALLOCATE(label->values, count));
    size_t digits = 0;
    while (in->status == TFHEX_OK && label->count < count) {
        const unsigned kind = tfx_rs_branch(in, "1", STRING + 1);
        tfx_rs_unsupported(in, kind == STRING, "an FheAsciiString", "send its bytes as FheUint8");
        const tfhex_tfhe_rs_type type = types[kind % STRING];
        const size_t rows = type == TFHEX_TFHE_RS_BOOL ? 1 : tfx_rs_u64(in);
        tfx_rs_consistent(in, rows > 0, "a value has no blocks");
        label->values[label->count++] = rs_value(type, digits, rows, base);
        digits = size_sum(digits, rows);
    }
    return digits;
}

/*
 * Makes the list's ciphertext. The file does not say how noisy its key is, so a dedicated one is taken to have the
 * least secure TUniform noise. No published set has more.
 */
static void make_list(tfx_rs_reader *in, tfhex_ciphertext **made, const tfx_owner *owner, tfx_list list, size_t rows,
                      uint64_t degree, const uint64_t *words) {
    const size_t bytes = list_words(list, rows) * sizeof *words;
    RS_TRY(in, tfx_source_claim(in->source, 0, bytes + rows * sizeof(tfhex_bounds)));
    RS_TRY(in, tfx_list_new(made, owner, TFHEX_COMPACT, list, rows));
    if (in->status != TFHEX_OK)
        return;
    memcpy((*made)->words, words, bytes);
    const tfx_distribution noise = list.dedicated ? tfx_least_secure_noise(list.size, false) : owner->params.glwe_noise;
    for (size_t row = 0; row < rows; row++)
        (*made)->bounds[row] = rs_bounds(&owner->params, degree, sqrt(tfx_public_variance(list.size, noise)));
}

void tfx_rs_parse_list(tfx_rs_reader *in, void *object, tfhex_tfhe_rs_label *label, const void *key) {
    tfx_rs_versions(in, "1120");
    size_t count = 0;
    uint64_t *words = tfx_rs_array(in, &count, sizeof *words);
    tfx_rs_traits traits = {.dimension = tfx_rs_number(in) - 1};
    const size_t rows = tfx_rs_number(in);
    tfx_rs_native_modulus(in, 64);
    const uint64_t degree = tfx_rs_number(in);
    read_moduli(in, &traits);
    read_expansion(in, &traits);
    tfx_rs_match_key(in, traits, key);
    label->digits_a_row = degree >= traits.message_modulus ? 2 : 1;
    const size_t digits = read_items(in, label, traits.message_modulus);
    tfx_rs_match_tag(in, label, key);

    const tfx_list list = compact_list(rs_narrow(traits.dimension), traits.dedicated);
    if (in->status == TFHEX_OK)
        tfx_rs_consistent(
            in, count == list_words(list, rows) && digits <= 2 * rows && rows == divide_up(digits, label->digits_a_row),
            "its words do not fit its values");
    if (key && in->status == TFHEX_OK)
        make_list(in, (tfhex_ciphertext **)object, &((const tfhex_tfhe_rs_label *)key)->owner, list, rows, degree,
                  words);
    free(words);
}
