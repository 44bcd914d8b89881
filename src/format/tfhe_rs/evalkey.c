/*
 * Reads a CompressedServerKey as an evaluation key.
 *
 * Each of its keys is stored as the bodies of its rows, then its shape, then a seed for its masks. The set is known
 * only at the end of the file, so the bodies are held until then, checked against it, and expanded. Keys that lookups
 * do not use are passed over.
 */
#include "base/memory.h"
#include "format/tfhe_rs/label.h"
#include "format/tfhe_rs/seeded.h"
#include "format/tfhe_rs/sets.h"

#include <stdlib.h>

/* A keyswitch or bootstrap key, as it is stored. */
typedef struct part {
    void *bodies;
    size_t count;
    tfx_gadget gadget;
    tfx_rs_seed seed;
    unsigned masks, size; /* a row has that many mask polynomials of that size, which for LWE is 1 */
    unsigned grouping;
    tfx_rounding rounding;
} part;

static void read_bodies(tfx_rs_reader *in, part *key, unsigned bits, bool keep) {
    if (keep)
        key->bodies = tfx_rs_array(in, &key->count, bits / 8);
    else
        tfx_rs_skip_array(in, bits / 8);
}

/* Reads a keyswitch key whose words have `bits` bits. */
static part read_keyswitch(tfx_rs_reader *in, unsigned bits) {
    part key = {.size = 1};
    tfx_rs_versions(in, "2");
    read_bodies(in, &key, bits, true);
    key.gadget = rs_gadget(in);
    key.masks = rs_narrow(tfx_rs_number(in) - 1);
    key.seed = tfx_rs_read_seed(in, bits);
    return key;
}

/* Reads a list of GGSWs, and passes over their bodies unless `keep`. */
static part read_ggsws(tfx_rs_reader *in, unsigned bits, bool keep) {
    part key = {.grouping = 1, .rounding = TFX_ROUNDING_GROUPED};
    tfx_rs_versions(in, "11");
    read_bodies(in, &key, bits, keep);
    key.masks = rs_narrow(tfx_rs_number(in) - 1);
    key.size = rs_narrow(tfx_rs_number(in));
    key.gadget = rs_gadget(in);
    key.seed = tfx_rs_read_seed(in, bits);
    return key;
}

/* Reads a bootstrap key: its GGSWs, then its modulus switch or its grouping. */
static part read_bootstrap(tfx_rs_reader *in, const char *versions, unsigned bits, bool keep) {
    const bool multi_bit = tfx_rs_branch(in, versions, 2) == 1;
    part key = read_ggsws(in, bits, keep);
    if (!multi_bit) {
        key.rounding = tfx_rs_rounding(in);
        return key;
    }
    key.grouping = rs_narrow(tfx_rs_number(in));
    tfx_rs_skip_numbers(in, bits == 128); /* a number of threads */
    tfx_rs_flag(in);                      /* deterministic_execution */
    return key;
}

static void skip_compression_keys(tfx_rs_reader *in) {
    if (tfx_rs_flag(in)) {
        tfx_rs_versions(in, "222");
        tfx_rs_skip_array(in, sizeof(uint64_t));
        tfx_rs_skip_numbers(in, 4);
        tfx_rs_read_seed(in, 64);
        tfx_rs_skip_numbers(in, 2);
    }
    if (tfx_rs_flag(in)) {
        read_bootstrap(in, "123", 64, false);
        tfx_rs_skip_numbers(in, 1);
    }
}

static void skip_other_keys(tfx_rs_reader *in) {
    skip_compression_keys(in);
    if (tfx_rs_flag(in)) { /* for noise squashing */
        tfx_rs_branch(in, "030", 2);
        read_bootstrap(in, "01", 128, false);
        tfx_rs_skip_numbers(in, 2);
        tfx_rs_modulus(in, 128);
    }
    tfx_rs_unknown_parts(in);
    if (tfx_rs_flag(in)) { /* for the oblivious pseudo-random function */
        const bool multi_bit = tfx_rs_branch(in, "000", 2) == 1;
        read_ggsws(in, 64, false);
        if (multi_bit) {
            tfx_rs_skip_numbers(in, 1);
            tfx_rs_flag(in);
        }
    }
}

/* Reads the keyswitch key from a dedicated public key's secret, and gives its figures in `cast`. */
static part read_cast(tfx_rs_reader *in, tfx_key_spec *cast) {
    tfx_rs_versions(in, "22");
    const part key = read_keyswitch(in, 64);
    uint8_t shift = 0;
    tfx_rs_bytes(in, &shift, sizeof shift);
    tfx_rs_unsupported(in, shift, "a cast key between different message spaces",
                       "give the public key the moduli of the main set");
    cast->destination = tfx_rs_branch(in, "0", 2) == 1 ? TFHEX_LWE_SMALL : TFHEX_LWE;
    tfx_rs_branch(in, "0", 2); /* whether that is of a KS32 set */
    cast->gadget = key.gadget;
    cast->dimension = key.gadget.levels ? rs_narrow(key.count / key.gadget.levels) : 0;
    return key;
}

/* Checks that a part has `rows` rows of `width` words, and claims the memory for them. */
static void claim(tfx_rs_reader *in, const part *key, size_t rows, size_t width) {
    tfx_rs_consistent(in, key->count == rows * key->size && ((size_t)key->masks + 1) * key->size == width,
                      "its keys do not fit each other");
    RS_TRY(in, tfx_source_claim(in->source, 0, size_product(rows, width * sizeof(uint64_t))));
}

static tfhex_status expand(uint64_t *words, const part *key) {
    return tfx_rs_expand(words, key->count / key->size, (size_t)key->masks * key->size, key->size, key->bodies,
                         &key->seed);
}

static void add_main_keys(tfx_rs_reader *in, tfhex_evalkey **key, const tfx_owner *owner, const part *keyswitch,
                          const part *bootstrap) {
    const tfhex_params *params = &owner->params;
    const size_t ggsw_rows = (size_t)params->bootstrap.levels * (params->glwe_dimension + 1);
    tfx_rs_unsupported(in, bootstrap->seed.modulus_log != 64, "a ciphertext modulus that is narrower than its words",
                       "use a set with the modulus 2^64");
    claim(in, keyswitch, keyswitch_key_rows(params), tfhex_params_row_words(params, TFHEX_LWE_SMALL));
    claim(in, bootstrap, bootstrap_key_ggsws(params) * ggsw_rows, tfhex_params_row_words(params, TFHEX_GLWE));
    RS_TRY(in, tfx_evalkey_new(key, owner));
    RS_TRY(in, expand((*key)->keys[TFX_FOR_LOOKUP].words, keyswitch));
    RS_TRY(in, expand((*key)->keys[TFX_FOR_BOOTSTRAP].words, bootstrap));
}

static void add_cast_key(tfx_rs_reader *in, tfhex_evalkey *key, tfx_key_spec cast, const part *stored) {
    claim(in, stored, (size_t)cast.dimension * cast.gadget.levels,
          tfhex_params_row_words(&key->owner.params, cast.destination));
    RS_TRY(in, tfx_evalkey_add(key, TFX_FOR_CAST, cast));
    RS_TRY(in, expand(key->keys[TFX_FOR_CAST].words, stored));
}

/* A tfx_rs_parser. `given` is the caller's set, or null. */
static void parse(tfx_rs_reader *in, void *object, tfhex_tfhe_rs_label *label, const void *given) {
    tfhex_evalkey **key = (tfhex_evalkey **)object;
    tfx_rs_type(in, (const char *const[]){"CompressedServerKey", NULL});
    label->ks32 = tfx_rs_branch(in, "27230", 2) == 1;
    tfx_rs_versions(in, "0");
    const part keyswitch = read_keyswitch(in, label->ks32 ? 32 : 64), bootstrap = read_bootstrap(in, "3", 64, true);
    if (!label->ks32)
        tfx_rs_large_key(in);
    tfx_rs_shape shape = {
        keyswitch.masks, bootstrap.masks, bootstrap.size, bootstrap.gadget, keyswitch.gadget, bootstrap.grouping, 0, 0};
    shape.message_modulus = rs_narrow(tfx_rs_number(in));
    shape.carry_modulus = rs_narrow(tfx_rs_number(in));
    tfx_rs_skip_numbers(in, 1); /* max_degree */
    const uint64_t weight = tfx_rs_number(in);
    tfx_key_spec cast = {0};
    const part cast_key = tfx_rs_flag(in) ? read_cast(in, &cast) : (part){0};
    skip_other_keys(in);
    tfx_rs_read_tag(in, label);

    tfhex_params params;
    RS_TRY(in, tfx_rs_server_set(&params, shape, bootstrap.rounding, weight, given));
    if (in->status == TFHEX_OK) {
        label->of_key = true;
        label->owner = tfx_rs_owner(&params, label);
        add_main_keys(in, key, &label->owner, &keyswitch, &bootstrap);
    }
    if (in->status == TFHEX_OK && cast_key.bodies)
        add_cast_key(in, *key, cast, &cast_key);
    free(keyswitch.bodies);
    free(bootstrap.bodies);
    free(cast_key.bodies);
}

tfhex_status tfhex_tfhe_rs_evalkey_read(tfhex_evalkey **key, tfhex_tfhe_rs_label **label, tfhex_source *source,
                                        const tfhex_params *params) {
    CLEAR_OUTPUT(key);
    tfhex_evalkey *made = NULL;
    const tfhex_status status = tfx_rs_read((void *)&made, label, source, TFHEX_OBJECT_EVALKEY, parse, params);
    if (status == TFHEX_OK)
        *key = made;
    else
        tfhex_evalkey_free(made);
    return status;
}
