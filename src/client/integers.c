/* Integers: between values of a type and the rows that hold their digits, with no branch on either. */
#include "tfhex/integer.h"

#include "client/secret.h"
#include "client/values.h"
#include "objects/type.h"

/* Encrypts with whichever key is not null. */
static tfhex_status encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, const tfhex_publickey *key,
                            tfhex_type type, const uint64_t *words, size_t count) {
    const tfhex_params *params = secret ? &secret->owner.params : &key->owner.params;
    tfx_digits digits;
    tfhex_status status = tfx_digits_new(&digits, params, type, words, count);
    if (status == TFHEX_OK)
        status = secret ? tfhex_lwe_encrypt(ciphertext, secret, digits.at, digits.count, digits.max)
                        : tfhex_public_encrypt(ciphertext, key, digits.at, digits.count, digits.max);
    tfx_guarded_free(digits.at);
    if (status == TFHEX_OK)
        (*ciphertext)->type = type;
    return status;
}

tfhex_status tfhex_integer_encrypt(tfhex_ciphertext **ciphertext, const tfhex_secret *secret, tfhex_type type,
                                   const uint64_t *words, size_t count) {
    CLEAR_OUTPUT(ciphertext);
    REQUIRE_GIVEN(secret);
    return encrypt(ciphertext, secret, NULL, type, words, count);
}

tfhex_status tfhex_integer_public_encrypt(tfhex_ciphertext **ciphertext, const tfhex_publickey *key, tfhex_type type,
                                          const uint64_t *words, size_t count) {
    CLEAR_OUTPUT(ciphertext);
    REQUIRE_GIVEN(key);
    return encrypt(ciphertext, NULL, key, type, words, count);
}

/* A row may exceed a digit, or be negative. What it has over goes to the next, and the last one's is dropped. */
static void join_digits(uint64_t *value, tfhex_type type, unsigned width, const uint64_t *digits) {
    __extension__ __int128 carry = 0;
    memset(value, 0, type_words(type) * sizeof *value);
    for (size_t bit = 0; bit < type.bits; bit++, carry >>= 1) {
        if (bit % width == 0)
            carry += (int64_t)digits[bit / width];
        value[bit / 64] |= ((uint64_t)carry & 1) << bit % 64;
    }
    const unsigned used = type.bits % 64;
    uint64_t *top = &value[type_words(type) - 1];
    if (type.encoding == TFHEX_SIGNED && used)
        *top |= (0 - (*top >> (used - 1))) << used;
}

tfhex_status tfhex_integer_decrypt(uint64_t *words, size_t count, const tfhex_secret *secret,
                                   const tfhex_ciphertext *ciphertext) {
    REQUIRE_ARRAY(words, count);
    REQUIRE_GIVEN(ciphertext);
    const tfhex_type type = ciphertext->type;
    REQUIRE(type.encoding != TFHEX_UNTYPED, TFHEX_ERROR_ARGUMENT,
            "the ciphertext has no type; decrypt its rows with tfhex_lwe_decrypt");
    const unsigned width = tfx_digit_bits(&ciphertext->owner.params, type);
    const size_t per_value = type.bits / width, values = ciphertext->rows / per_value;
    REQUIRE(count == values * type_words(type), TFHEX_ERROR_ARGUMENT,
            "the ciphertext holds %zu values of %s, which take %zu words, but `count` is %zu", values,
            tfx_name_type(type).text, values * type_words(type), count);

    uint64_t *digits = NULL;
    TRY(ALLOCATE_GUARDED(digits, ciphertext->rows));
    const tfhex_status status = tfhex_lwe_decrypt(digits, ciphertext->rows, secret, ciphertext);
    for (size_t i = 0; status == TFHEX_OK && i < values; i++)
        join_digits(words + i * type_words(type), type, width, digits + i * per_value);
    tfx_guarded_free(digits);
    return status;
}
