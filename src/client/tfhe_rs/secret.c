/*
 * Reads a ClientKey of TFHE-rs as a secret key. It is apart from format/tfhe_rs so that a server can be built without
 * it.
 *
 * The file has a word for each key bit. Those of the large key, the small key and a dedicated public key's secret are
 * read into guarded memory, and other secrets are passed over.
 */
#include "client/secret.h"

#include "base/memory.h"
#include "format/tfhe_rs/label.h"
#include "format/tfhe_rs/sets.h"

/* A secret as it is stored: `count` words of `size` bytes, each one bit, in guarded memory. */
typedef struct stored_bits {
    uint8_t *words;
    size_t count, size;
} stored_bits;

static stored_bits read_bits(tfx_rs_reader *in, size_t size) {
    tfx_rs_versions(in, "0");
    stored_bits bits = {.count = tfx_rs_u64(in), .size = size};
    const size_t bytes = size_product(bits.count, size);
    RS_TRY(in, tfx_source_claim(in->source, bytes, bytes));
    RS_TRY(in, ALLOCATE_GUARDED(bits.words, bytes));
    tfx_rs_bytes(in, bits.words, bytes);
    return bits;
}

/* Widens the bits into `out`, from word `first` on, and refuses a secret that is not binary. */
static void copy_bits(tfx_rs_reader *in, uint64_t *out, size_t first, stored_bits bits) {
    uint64_t all = 0;
    for (size_t i = 0; out && bits.words && i < bits.count; i++) {
        memcpy(&out[first + i], bits.words + i * bits.size, bits.size);
        all |= out[first + i];
    }
    tfx_rs_consistent(in, all <= 1, "a secret is not binary");
}

static void read_params(tfx_rs_reader *in, tfhex_params *params, bool ks32) {
    const bool multi_bit = !ks32 && tfx_rs_branch(in, "0", 2) == 1;
    const char *const standard = multi_bit ? "0" : "2";
    tfx_rs_versions(in, ks32 ? "1" : standard);
    tfx_rs_shape shape = {.lwe_dimension = rs_narrow(tfx_rs_number(in)), .grouping = 1};
    shape.glwe_dimension = rs_narrow(tfx_rs_number(in));
    shape.polynomial_size = rs_narrow(tfx_rs_number(in));
    const tfx_distribution lwe_noise = tfx_rs_noise(in, ks32 ? 32 : 64), glwe_noise = tfx_rs_noise(in, 64);
    shape.bootstrap = rs_gadget(in);
    shape.keyswitch = rs_gadget(in);
    shape.message_modulus = rs_narrow(tfx_rs_number(in));
    shape.carry_modulus = rs_narrow(tfx_rs_number(in));
    tfx_rs_skip_numbers(in, 1); /* max_noise_level */
    const double failure_log2 = tfx_rs_double(in);
    if (ks32)
        tfx_rs_native_modulus(in, 32);
    tfx_rs_native_modulus(in, 64);
    if (!ks32)
        tfx_rs_large_key(in);
    tfx_rounding rounding = TFX_ROUNDING_GROUPED;
    if (multi_bit) {
        shape.grouping = rs_narrow(tfx_rs_number(in));
        tfx_rs_flag(in); /* deterministic_execution */
    } else {
        rounding = tfx_rs_rounding(in);
    }
    tfx_rs_unsupported(in, !ks32 && tfx_rs_flag(in), "WoPBS parameters", "use a published set");
    RS_TRY(in, tfx_rs_client_set(params, shape, rounding, lwe_noise, glwe_noise, failure_log2));
}

static stored_bits read_dedicated_secret(tfx_rs_reader *in, tfx_distribution *noise) {
    tfx_rs_versions(in, "00");
    const stored_bits bits = read_bits(in, sizeof(uint64_t));
    const tfx_rs_traits traits = tfx_rs_public_params(in, noise);
    tfx_rs_consistent(in, bits.count == traits.dimension, "its secrets do not fit its parameters");
    tfx_rs_versions(in, "0");
    rs_gadget(in);
    tfx_rs_branch(in, "0", 2); /* where the cast leads */
    return bits;
}

static void skip_glwe_secret(tfx_rs_reader *in, size_t size) {
    tfx_rs_versions(in, "000");
    tfx_rs_skip_array(in, size);
    tfx_rs_skip_numbers(in, 1);
}

static void skip_compression_secret(tfx_rs_reader *in) {
    skip_glwe_secret(in, sizeof(uint64_t));
    const unsigned multi_bit = tfx_rs_branch(in, "1", 2);
    tfx_rs_versions(in, "0");
    tfx_rs_skip_numbers(in, 8);
    tfx_rs_noise(in, 64);
    tfx_rs_skip_numbers(in, multi_bit);
}

static void skip_squashing_secret(tfx_rs_reader *in) {
    skip_glwe_secret(in, sizeof(tfx_u128));
    const unsigned multi_bit = tfx_rs_branch(in, "2", 2);
    tfx_rs_versions(in, "0");
    tfx_rs_skip_numbers(in, 2);
    tfx_rs_noise(in, 128);
    tfx_rs_skip_numbers(in, 2 + multi_bit);
    if (!multi_bit)
        tfx_rs_rounding(in);
    tfx_rs_skip_numbers(in, 2);
    tfx_rs_modulus(in, 128);
    if (multi_bit)
        tfx_rs_flag(in);
}

static void skip_other_secrets(tfx_rs_reader *in) {
    if (tfx_rs_flag(in))
        skip_compression_secret(in);
    if (tfx_rs_flag(in))
        skip_squashing_secret(in);
    tfx_rs_unknown_parts(in);
    if (tfx_rs_flag(in)) { /* for the oblivious pseudo-random function */
        const bool ks32 = tfx_rs_branch(in, "000", 2) == 1;
        tfx_rs_versions(in, "0");
        tfx_rs_skip_array(in, ks32 ? sizeof(uint32_t) : sizeof(uint64_t));
    }
}

/* A tfx_rs_parser that needs no key. */
static void parse(tfx_rs_reader *in, void *object, tfhex_tfhe_rs_label *label, const void *unused) {
    (void)unused;
    tfhex_secret **secret = (tfhex_secret **)object;
    tfx_rs_type(in, (const char *const[]){"ClientKey", NULL});
    label->ks32 = tfx_rs_branch(in, "18010", 2) == 1;
    tfx_rs_versions(in, "0");
    const stored_bits large = read_bits(in, sizeof(uint64_t));
    const uint64_t size = tfx_rs_number(in);
    const stored_bits small = read_bits(in, label->ks32 ? sizeof(uint32_t) : sizeof(uint64_t));
    tfhex_params params = {0};
    read_params(in, &params, label->ks32);
    tfx_rs_consistent(in,
                      size == params.polynomial_size && large.count == large_dimension(&params) &&
                          small.count == params.lwe_dimension,
                      "its secrets do not fit its parameters");
    tfx_distribution noise = {0};
    const stored_bits dedicated = tfx_rs_flag(in) ? read_dedicated_secret(in, &noise) : (stored_bits){0};
    skip_other_secrets(in);
    tfx_rs_read_tag(in, label);

    uint64_t *bits = NULL;
    const size_t main_bits = large.count + small.count;
    RS_TRY(in, ALLOCATE_GUARDED(bits, main_bits + dedicated.count));
    copy_bits(in, bits, 0, large);
    copy_bits(in, bits, large.count, small);
    copy_bits(in, bits, main_bits, dedicated);
    RS_TRY(in, tfx_secret_from_bits(secret, &params, bits));
    if (bits && dedicated.words)
        RS_TRY(in, tfx_secret_set_dedicated(*secret, bits + main_bits, rs_narrow(dedicated.count), noise));
    if (in->status == TFHEX_OK)
        (*secret)->owner = label->owner = tfx_rs_owner(&params, label);
    label->of_key = true;
    tfx_guarded_free(bits);
    tfx_guarded_free(large.words);
    tfx_guarded_free(small.words);
    tfx_guarded_free(dedicated.words);
}

tfhex_status tfhex_tfhe_rs_secret_read(tfhex_secret **secret, tfhex_tfhe_rs_label **label, tfhex_source *source) {
    CLEAR_OUTPUT(secret);
    tfhex_secret *made = NULL;
    const tfhex_status status = tfx_rs_read((void *)&made, label, source, TFHEX_OBJECT_SECRET, parse, NULL);
    if (status == TFHEX_OK)
        *secret = made;
    else
        tfhex_secret_free(made);
    return status;
}
