/*
 * Generating evaluation keys. params/keys.h says what each key holds.
 *
 * Every key is made the same way: find the bits of its source, write its plaintexts into the bodies of zeroed rows, and
 * encrypt those in place under its destination. Nothing branches on a bit, and each key has seeds of its own.
 */
#include "client/lists.h"

#include <stdlib.h>

/* Copies the `spec.dimension` bits of the secret that rows of the kind `source` are under. */
static tfhex_status find_source(uint64_t *bits, const tfhex_secret *secret, tfhex_kind source, tfx_key_spec spec) {
    if (source != TFHEX_COMPACT) {
        memcpy(bits, source == TFHEX_LWE ? secret->large : secret->small, spec.dimension * sizeof *bits);
        return TFHEX_OK;
    }
    tfhex_secret *reversed = NULL;
    const tfhex_status status = tfx_list_key(&reversed, secret, source, dedicated_list(secret), (tfx_distribution){0});
    for (size_t i = 0; status == TFHEX_OK && i < spec.dimension; i++)
        bits[i] = reversed->large[spec.dimension - 1 - i];
    tfhex_secret_free(reversed);
    return status;
}

static void encode_keyswitch_key(uint64_t *words, tfx_keyswitch shape, const uint64_t *bits) {
    const unsigned levels = shape.gadget.levels;
    for (size_t row = 0; row < keyswitch_digits(shape); row++)
        words[row * shape.width + shape.body] =
            bits[row / levels] * gadget_weight(shape.gadget, (unsigned)(row % levels));
}

/* Each GGSW holds whether its step's key bits spell its pattern. A classic step stores only the pattern 1. */
static tfhex_status encode_bootstrap_key(tfx_key *key, const tfhex_secret *secret, const uint64_t *bits) {
    const unsigned grouping = key->spec.grouping;
    const size_t ggsws = key_ggsws(key->spec), per_step = group_ggsws(grouping);
    uint64_t *matches = NULL;
    TRY(ALLOCATE_GUARDED(matches, ggsws));
    for (size_t ggsw = 0; ggsw < ggsws; ggsw++) {
        const unsigned pattern = grouping == 1 ? 1 : (unsigned)(ggsw % per_step);
        uint64_t differs = 0;
        for (unsigned i = 0; i < grouping; i++)
            differs |= bits[ggsw / per_step * grouping + i] ^ pattern_bit(grouping, pattern, i);
        matches[ggsw] = differs ^ 1;
    }
    tfx_encode_ggsw(secret, key->spec.gadget, key->words, matches, ggsws);
    tfx_guarded_free(matches);
    return TFHEX_OK;
}

/* `under` is the destination's secret, and `kind` that of the key's rows. */
static tfhex_status encrypt_bits(tfx_key *key, const tfhex_params *params, const uint64_t *bits,
                                 const tfhex_secret *under, tfhex_kind kind) {
    if (key->spec.grouping)
        TRY(encode_bootstrap_key(key, under, bits));
    else
        encode_keyswitch_key(key->words, tfx_keyswitch_of(params, key->spec), bits);
    return tfx_encrypt_key_rows(under, kind, key->words, tfx_key_layout(params, key->spec).count, &key->masks);
}

/* Fills a key whose words are all zero. A failure leaves no plaintext in them. */
static tfhex_status generate(tfx_key *key, tfx_role role, const tfhex_secret *secret) {
    const tfx_key_spec spec = key->spec;
    uint64_t *bits = NULL;
    tfhex_secret *list_key = NULL;
    TRY(ALLOCATE_GUARDED(bits, spec.dimension));
    tfhex_status status = find_source(bits, secret, tfx_roles[role].source, spec);
    if (status == TFHEX_OK && spec.destination == TFHEX_PACKED)
        status = tfx_list_key(&list_key, secret, TFHEX_PACKED, spec.list, spec.noise);
    if (status == TFHEX_OK)
        status = encrypt_bits(key, &secret->owner.params, bits, list_key ? list_key : secret,
                              list_key ? TFHEX_GLWE : spec.destination);
    tfhex_secret_free(list_key);
    tfx_guarded_free(bits);
    return status;
}

tfhex_status tfhex_evalkey_generate(tfhex_evalkey **key, const tfhex_secret *secret) {
    CLEAR_OUTPUT(key);
    REQUIRE_GIVEN(secret);
    tfhex_evalkey *made = NULL;
    TRY(tfx_evalkey_new(&made, &secret->owner));
    tfhex_status status = TFHEX_OK;
    for (tfx_role role = 0; status == TFHEX_OK && role < TFX_ROLES; role++)
        if (made->keys[role].words)
            status = generate(&made->keys[role], role, secret);
    if (status == TFHEX_OK)
        *key = made;
    else
        tfhex_evalkey_free(made);
    return status;
}

/* The new key is made aside, so that a failure leaves the old one in place. */
tfhex_status tfhex_evalkey_extend(tfhex_evalkey *key, const tfhex_secret *secret, tfhex_part part) {
    REQUIRE_GIVEN(key);
    REQUIRE_GIVEN(secret);
    const tfx_optional_key *wanted = tfx_optional_key_of(part);
    REQUIRE(wanted, TFHEX_ERROR_ARGUMENT, "%d is no tfhex_part", (int)part);
    TRY(tfx_check_owner(&key->owner, "the evaluation key", &secret->owner, "the secret key"));

    const tfhex_params *params = &key->owner.params;
    const tfx_role_traits *traits = &tfx_roles[wanted->role];
    tfx_key_spec spec = tfx_blank_key(params, wanted->role);
    spec.destination = wanted->destination;
    if (traits->source == TFHEX_COMPACT)
        spec.dimension = dedicated_list(secret).size;
    TRY(traits->choose(&spec, params));
    TRY(traits->check(params, spec));

    tfx_key made, *old = &key->keys[wanted->role];
    TRY(tfx_key_new(&made, params, spec));
    const tfhex_status status = generate(&made, wanted->role, secret);
    free(status == TFHEX_OK ? old->words : made.words);
    if (status == TFHEX_OK)
        *old = made;
    return status;
}
