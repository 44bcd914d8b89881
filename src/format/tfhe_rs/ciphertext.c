/*
 * Reads FheBool, FheUint and FheInt, and their compressed forms, as LWE rows.
 *
 * TFHE-rs calls a row a block. Each block states its `degree`, which is its largest value, and its `noise_level`, in
 * multiples of a bootstrap's deviation. Those become the row's bounds. A compressed block has a seed in place of its
 * mask.
 */
#include "base/memory.h"
#include "format/tfhe_rs/label.h"
#include "format/tfhe_rs/seeded.h"
#include "params/noise.h"

#include <stdlib.h>

/* A lower bound on the bytes of a compressed block, by which a count of blocks is checked against the file's size. */
enum { LEAST_SEEDED_BYTES = 64 };

/* What a block says besides its words. */
typedef struct block {
    tfx_rs_traits traits;
    uint64_t degree, noise_level;
} block;

static void read_moduli(tfx_rs_reader *in, tfx_rs_traits *traits) {
    traits->message_modulus = tfx_rs_number(in);
    traits->carry_modulus = tfx_rs_number(in);
    traits->ks32 = tfx_rs_ks32(in);
}

/* Reads a block. Its words go to `words` only if there are `width` of them, and without a key `width` is 0. */
static block read_block(tfx_rs_reader *in, uint64_t *words, size_t width) {
    tfx_rs_versions(in, "10");
    const uint64_t count = tfx_rs_u64(in);
    RS_TRY(in, width && count == width ? tfx_source_read(in->source, words, width * sizeof *words)
                                       : tfx_source_skip(in->source, size_product(count, sizeof *words)));
    tfx_rs_native_modulus(in, 64);
    block found = {.traits.dimension = count - 1, .degree = tfx_rs_number(in)};
    found.noise_level = tfx_rs_number(in);
    read_moduli(in, &found.traits);
    return found;
}

/* Reads a compressed block, and expands it into `words` if it has `width` words. */
static block read_seeded_block(tfx_rs_reader *in, uint64_t *words, size_t width) {
    tfx_rs_versions(in, "10");
    const uint64_t body = tfx_rs_u64(in), count = tfx_rs_number(in);
    const tfx_rs_seed seed = tfx_rs_read_seed(in, 64);
    tfx_rs_unsupported(in, seed.modulus_log != 64, "a ciphertext modulus that is narrower than its words",
                       "use a set with the modulus 2^64");
    if (width && count == width)
        RS_TRY(in, tfx_rs_expand(words, 1, width - 1, 1, &body, &seed));
    block found = {.traits.dimension = count - 1, .degree = tfx_rs_number(in)};
    read_moduli(in, &found.traits);
    found.noise_level = tfx_rs_number(in);
    return found;
}

/* Allocates the ciphertext, once its first block has shown that it is for this key, and so how large the rest are. */
static void make_rows(tfx_rs_reader *in, tfhex_ciphertext **made, size_t rows, bool seeded, const tfx_owner *owner) {
    const size_t bytes = tfhex_params_row_words(&owner->params, TFHEX_LWE) * sizeof(uint64_t);
    RS_TRY(in, tfx_source_claim(in->source, size_product(rows - 1, seeded ? LEAST_SEEDED_BYTES : bytes),
                                size_product(rows, bytes + sizeof(tfhex_bounds))));
    RS_TRY(in, tfx_ciphertext_new(made, owner, TFHEX_LWE, rows));
}

/*
 * Reads `rows` blocks, into `*made` if there is a key, and returns their message modulus. TFHE-rs gives a fresh block
 * the noise level 1, as it does the result of a bootstrap.
 */
static uint64_t read_blocks(tfx_rs_reader *in, tfhex_ciphertext **made, size_t rows, bool seeded,
                            const tfhex_tfhe_rs_label *key) {
    const tfhex_params *params = key ? &key->owner.params : NULL;
    const size_t width = tfhex_params_row_words(params, TFHEX_LWE);
    uint64_t base = 0, *words = NULL;
    RS_TRY(in, ALLOCATE(words, width));
    for (size_t row = 0; row < rows && in->status == TFHEX_OK; row++) {
        const block found = seeded ? read_seeded_block(in, words, width) : read_block(in, words, width);
        tfx_rs_match_key(in, found.traits, key);
        tfx_rs_consistent(in, row == 0 || found.traits.message_modulus == base, "its blocks differ in their moduli");
        base = found.traits.message_modulus;
        if (key && row == 0)
            make_rows(in, made, rows, seeded, &key->owner);
        if (key && in->status == TFHEX_OK) {
            memcpy((*made)->words + row * width, words, width * sizeof *words);
            (*made)->bounds[row] =
                rs_bounds(params, found.degree, (double)found.noise_level * sqrt(tfx_bootstrap_variance(params)));
        }
    }
    free(words);
    return base;
}

void tfx_rs_parse_ciphertext(tfx_rs_reader *in, void *object, tfhex_tfhe_rs_label *label, const void *key) {
    enum { TYPES = 3, LIST = 2 * TYPES };
    static const char *const names[] = {"FheBool",
                                        "FheUint",
                                        "FheInt",
                                        "CompressedFheBool",
                                        "CompressedFheUint",
                                        "CompressedFheInt",
                                        [LIST] = "CompactCiphertextList",
                                        NULL};
    const size_t name = tfx_rs_type(in, names);
    if (name == LIST) {
        tfx_rs_parse_list(in, object, label, key);
        return;
    }
    const tfhex_tfhe_rs_type type = (tfhex_tfhe_rs_type)(name % TYPES);
    const bool seeded = name >= TYPES, boolean = type == TFHEX_TFHE_RS_BOOL;
    if (seeded)
        tfx_rs_unsupported(in, tfx_rs_branch(in, boolean ? "10" : "11", 2) == 1, "been compressed by a modulus switch",
                           "decompress it in TFHE-rs");
    if (!seeded || !boolean)
        tfx_rs_versions(in, seeded ? "0" : "200");
    const size_t rows = boolean ? 1 : tfx_rs_u64(in);
    tfx_rs_consistent(in, rows > 0, "it has no blocks");
    const uint64_t base = read_blocks(in, (tfhex_ciphertext **)object, rows, seeded, key);
    tfx_rs_match_tag(in, label, key);
    if (!seeded) { /* metadata for re-randomisation */
        tfx_rs_versions(in, "0");
        tfx_rs_skip_array(in, 1);
    }
    RS_TRY(in, ALLOCATE(label->values, 1));
    if (in->status != TFHEX_OK)
        return;
    label->values[label->count++] = rs_value(type, 0, rows, base);
    tfhex_ciphertext *made = key ? *(tfhex_ciphertext **)object : NULL;
    if (made && (!boolean || made->bounds->max <= 1)) /* TFHE-rs takes 2 as true, where a wire would wrap to false */
        made->type = tfx_rs_common_type(label);
}

tfhex_status tfhex_tfhe_rs_ciphertext_read(tfhex_ciphertext **ciphertext, tfhex_tfhe_rs_label **label,
                                           tfhex_source *source, const tfhex_tfhe_rs_label *key) {
    CLEAR_OUTPUT(ciphertext);
    if (label)
        *label = NULL;
    TRY(tfx_rs_check_key(key));
    tfhex_ciphertext *made = NULL;
    const tfhex_status status =
        tfx_rs_read((void *)&made, label, source, TFHEX_OBJECT_CIPHERTEXT, tfx_rs_parse_ciphertext, key);
    if (status == TFHEX_OK)
        *ciphertext = made;
    else
        tfhex_ciphertext_free(made);
    return status;
}
