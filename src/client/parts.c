/* The optional parts of an evaluation key. */
#include "client/lists.h"

#include <stdlib.h>

static tfhex_status make_cast(tfhex_evalkey *key, const tfhex_secret *secret, tfhex_kind destination) {
    const tfx_list list = dedicated_list(secret);
    const tfx_cast cast = tfx_default_cast(&key->owner.params, list.size, destination);
    tfhex_secret *reversed = NULL;
    uint64_t *bits = NULL;
    TRY(tfx_evalkey_add_cast(key, cast));
    tfhex_status status = tfx_list_key(&reversed, secret, TFHEX_COMPACT, list, (tfx_distribution){0});
    if (status == TFHEX_OK)
        status = ALLOCATE_GUARDED(bits, list.size);
    if (status == TFHEX_OK) {
        for (size_t i = 0; i < list.size; i++)
            bits[i] = reversed->large[list.size - 1 - i];
        status = tfx_encrypt_keyswitch_key(secret, destination, key->cast_key, &key->cast_masks, bits,
                                           tfx_cast_keyswitch(&key->owner.params, cast));
    }
    tfx_guarded_free(bits);
    tfhex_secret_free(reversed);
    return status;
}

static tfhex_status make_packing(tfhex_evalkey *key, const tfhex_secret *secret) {
    tfx_packing packing;
    tfhex_secret *destination = NULL;
    TRY(tfx_default_packing(&packing, &key->owner.params));
    TRY(tfx_evalkey_add_packing(key, packing));
    tfhex_status status = tfx_list_key(&destination, secret, TFHEX_PACKED, packing.list, packing.noise);
    if (status == TFHEX_OK)
        status = tfx_encrypt_keyswitch_key(destination, TFHEX_GLWE, key->packing_key, &key->packing_masks,
                                           secret->large, tfx_packing_keyswitch(&key->owner.params, packing));
    tfhex_secret_free(destination);
    return status;
}

/* The part is made in a copy of the key, so that a failure leaves the old one in place. */
tfhex_status tfhex_evalkey_extend(tfhex_evalkey *key, const tfhex_secret *secret, tfhex_part part) {
    REQUIRE_GIVEN(key);
    REQUIRE_GIVEN(secret);
    REQUIRE((unsigned)part <= TFHEX_PART_CAST_SMALL, TFHEX_ERROR_ARGUMENT, "%d is no tfhex_part", (int)part);
    TRY(tfx_check_owner(&key->owner, "the evaluation key", &secret->owner, "the secret key"));
    tfhex_evalkey extended = *key;
    const bool packing = part == TFHEX_PART_PACKING;
    uint64_t **words = packing ? &extended.packing_key : &extended.cast_key, *old = *words;
    *words = NULL;
    const tfhex_status status =
        packing ? make_packing(&extended, secret)
                : make_cast(&extended, secret, part == TFHEX_PART_CAST_LARGE ? TFHEX_LWE : TFHEX_LWE_SMALL);
    free(status == TFHEX_OK ? old : *words);
    if (status == TFHEX_OK)
        *key = extended;
    return status;
}
