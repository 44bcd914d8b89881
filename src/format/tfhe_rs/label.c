/*
 * Labels, which hold what a file of TFHE-rs says besides its words, and the frame in which every such file is read.
 *
 * The files name no key. So whether a ciphertext and a key belong together is judged by all that they do show: the
 * dimension, the moduli, the width of the keyswitch and the user's tag.
 */
#include "format/tfhe_rs/label.h"

#include "base/memory.h"
#include "format/tfhe_rs/sets.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>

tfhex_status tfx_rs_read(void *object, tfhex_tfhe_rs_label **label, tfhex_source *source, tfhex_object kind,
                         tfx_rs_parser *parse, const void *key) {
    if (label)
        *label = NULL;
    REQUIRE_GIVEN(source);
    tfhex_tfhe_rs_label *made = NULL;
    TRY(ALLOCATE(made, 1));
    tfx_rs_reader in = tfx_rs_begin(source, kind);
    memcpy(made->name, in.name, sizeof made->name);
    if (in.status == TFHEX_OK)
        parse(&in, object, made, key);
    if (in.status == TFHEX_OK && label)
        *label = made;
    else
        tfhex_tfhe_rs_label_free(made);
    return tfx_source_done(source, in.status);
}

void tfhex_tfhe_rs_label_free(tfhex_tfhe_rs_label *label) {
    if (!label)
        return;
    free(label->tag);
    free(label->values);
    free(label);
}

const char *tfhex_tfhe_rs_label_name(const tfhex_tfhe_rs_label *label) { return label ? label->name : ""; }

const uint8_t *tfhex_tfhe_rs_label_tag(const tfhex_tfhe_rs_label *label) { return label ? label->tag : NULL; }

size_t tfhex_tfhe_rs_label_tag_size(const tfhex_tfhe_rs_label *label) { return label ? label->tag_size : 0; }

size_t tfhex_tfhe_rs_label_values(const tfhex_tfhe_rs_label *label) { return label ? label->count : 0; }

tfhex_status tfhex_tfhe_rs_label_value(tfhex_tfhe_rs_value *value, const tfhex_tfhe_rs_label *label, size_t index) {
    REQUIRE_GIVEN(value);
    REQUIRE_GIVEN(label);
    REQUIRE(index < label->count, TFHEX_ERROR_ARGUMENT, "there is no value %zu in a %s of %zu", index, label->name,
            label->count);
    *value = label->values[index];
    return TFHEX_OK;
}

tfhex_type tfx_rs_common_type(const tfhex_tfhe_rs_label *label) {
    static const tfhex_encoding encodings[] = {
        [TFHEX_TFHE_RS_BOOL] = TFHEX_WIRES, [TFHEX_TFHE_RS_UINT] = TFHEX_UNSIGNED, [TFHEX_TFHE_RS_INT] = TFHEX_SIGNED};
    const tfhex_tfhe_rs_value *values = label->values;
    bool common = label->count > 0 && values->bits > 0 && values->bits <= TFHEX_TYPE_MAX_BITS;
    for (size_t i = 1; i < label->count; i++)
        common &= values[i].type == values->type && values[i].bits == values->bits;
    return common ? (tfhex_type){encodings[values->type], (uint32_t)values->bits} : (tfhex_type){0};
}

void tfx_rs_read_tag(tfx_rs_reader *in, tfhex_tfhe_rs_label *label) {
    tfx_rs_versions(in, "0");
    label->tag = tfx_rs_array(in, &label->tag_size, 1);
}

/* Key ids are stored in tfhex's own files, so this hash must never change. */
tfx_owner tfx_rs_owner(const tfhex_params *params, const tfhex_tfhe_rs_label *label) {
    tfx_owner owner = {.params = *params};
    const tfx_rs_shape shape = tfx_rs_shape_of(params);
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, TFX_KEY_ID_SIZE);
    crypto_generichash_update(&state, (const unsigned char *)&shape, sizeof shape);
    crypto_generichash_update(&state, label->tag, label->tag_size);
    crypto_generichash_final(&state, owner.key_id, TFX_KEY_ID_SIZE);
    memcpy(owner.key_id, TFX_IMPORTED_ID, strlen(TFX_IMPORTED_ID));
    return owner;
}

tfhex_status tfx_rs_check_key(const tfhex_tfhe_rs_label *key) {
    REQUIRE_GIVEN(key);
    REQUIRE(key->of_key, TFHEX_ERROR_ARGUMENT, "`key` is the label of a %s; give that of a client or server key",
            key->name);
    return TFHEX_OK;
}

void tfx_rs_match_params(tfx_rs_reader *in, tfx_rs_traits traits, const tfhex_params *params) {
    tfx_rs_consistent(in, traits.dimension && traits.message_modulus >= 2 && traits.carry_modulus,
                      "a dimension or a modulus is too small");
    tfx_rs_unsupported(in, !is_power_of_two(traits.message_modulus), "a message modulus that is no power of two",
                       "use a published set");
    if (!params)
        return;
    RS_REQUIRE(in, traits.message_modulus == params->message_modulus && traits.carry_modulus == params->carry_modulus,
               TFHEX_ERROR_KEY,
               "this %s has the message and carry moduli %" PRIu64 " and %" PRIu64
               ", but the set %s has %u and %u; use the key that it was made with",
               in->name, traits.message_modulus, traits.carry_modulus, params->name, params->message_modulus,
               params->carry_modulus);
    RS_REQUIRE(in, traits.dedicated || traits.dimension == large_dimension(params), TFHEX_ERROR_KEY,
               "this %s has the dimension %" PRIu64 ", but the set %s has %zu; use the key that it was made with",
               in->name, traits.dimension, params->name, large_dimension(params));
}

void tfx_rs_match_key(tfx_rs_reader *in, tfx_rs_traits traits, const tfhex_tfhe_rs_label *key) {
    tfx_rs_match_params(in, traits, key ? &key->owner.params : NULL);
    RS_REQUIRE(in, !key || traits.dedicated || traits.ks32 == key->ks32, TFHEX_ERROR_KEY,
               "this %s is %sfor a KS32 set, but the key is%s; use the key that it was made with", in->name,
               traits.ks32 ? "" : "not ", traits.ks32 ? " not" : "");
}

void tfx_rs_match_tag(tfx_rs_reader *in, tfhex_tfhe_rs_label *label, const tfhex_tfhe_rs_label *key) {
    tfx_rs_read_tag(in, label);
    RS_REQUIRE(in, !key || (label->tag_size == key->tag_size && memcmp(label->tag, key->tag, key->tag_size) == 0),
               TFHEX_ERROR_KEY,
               "this %s has another tag than the key; use the key that it was made with, and leave "
               "its tag as the key set it",
               in->name);
}
