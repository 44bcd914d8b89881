/*
 * valgrind check-secrets SET, where SET is a built-in name or the text of a set
 *
 * Every random byte, seed and plaintext is marked as undefined. Memcheck follows those bits through the compiled code,
 * and reports each branch and each address that depends on one.
 */
#include "check.h"
#include "client/lists.h"

#include <valgrind/memcheck.h>

void __real_randombytes_buf(void *bytes, size_t size), __wrap_randombytes_buf(void *bytes, size_t size);
void __wrap_tfx_declassify(void *bytes, size_t size);

static void classify(void *bytes, size_t size) { (void)VALGRIND_MAKE_MEM_UNDEFINED(bytes, size); }

void __wrap_randombytes_buf(void *bytes, size_t size) {
    __real_randombytes_buf(bytes, size);
    classify(bytes, size);
}

void __wrap_tfx_declassify(void *bytes, size_t size) { (void)VALGRIND_MAKE_MEM_DEFINED(bytes, size); }

/* False outside valgrind, and if the marks were lost on the way, so that the check cannot pass by seeing nothing. */
static bool is_secret(const uint64_t *word) {
    uint64_t marks = 0;
    return VALGRIND_GET_VBITS(word, &marks, sizeof marks) == 1 && marks != 0;
}

static uint64_t *plain, *decrypted;

static void decrypt(const tfhex_secret *secret, tfhex_ciphertext *rows) {
    const size_t count = rows->rows * row_values(&rows->owner.params, rows->kind);
    MUST((rows->kind == TFHEX_GLWE ? tfhex_glwe_decrypt : tfhex_lwe_decrypt)(decrypted, count, secret, rows));
    CHECK(is_secret(decrypted));
    MUST(tfhex_decrypt_phases(decrypted, count, secret, rows));
    tfhex_ciphertext_free(rows);
}

static void make_keys(const tfhex_secret *secret) {
    tfhex_evalkey *key = NULL;
    tfhex_sink *sink = NULL;
    MUST(tfhex_evalkey_generate(&key, secret));
    MUST(tfhex_evalkey_extend(key, secret, TFHEX_PART_CAST_LARGE));
    MUST(tfhex_evalkey_extend(key, secret, TFHEX_PART_CAST_SMALL));
    MUST(tfhex_evalkey_extend(key, secret, TFHEX_PART_PACKING));
    CHECK(is_secret(key->keys[TFX_FOR_BOOTSTRAP].words) && is_secret(key->keys[TFX_FOR_PACKING].words));
    MUST(tfhex_sink_to_memory(&sink));
    MUST(tfhex_secret_write(sink, secret));
    tfhex_sink_free(sink);
    tfhex_evalkey_free(key);
}

/* Signed and short of a word, so that the range check and the sign's extension run. */
static void encrypt_integers(const tfhex_secret *secret, const tfhex_publickey *key) {
    const tfhex_type type = {TFHEX_SIGNED, 72};
    tfhex_ciphertext *rows = NULL;
    MUST(key ? tfhex_integer_public_encrypt(&rows, key, type, plain, 2)
             : tfhex_integer_encrypt(&rows, secret, type, plain, 2));
    MUST(tfhex_integer_decrypt(decrypted, 2, secret, rows));
    CHECK(is_secret(&decrypted[0]) && is_secret(&decrypted[1]));
    tfhex_ciphertext_free(rows);
}

static void encrypt_each_kind(const tfhex_secret *secret) {
    const size_t size = secret->owner.params.polynomial_size, space = tfhex_params_space(&secret->owner.params);
    tfhex_ciphertext *rows = NULL;
    MUST(tfhex_lwe_encrypt(&rows, secret, plain, 37, 1));
    decrypt(secret, rows);
    MUST(tfhex_encrypt(&rows, secret, TFHEX_LWE_SMALL, 2, plain, 37, 1));
    decrypt(secret, rows);
    MUST(tfhex_glwe_encrypt(&rows, secret, plain, size, 1));
    decrypt(secret, rows);
    MUST(tfhex_table_encrypt(&rows, secret, plain, space, 1));
    decrypt(secret, rows);
    MUST(tfhex_ggsw_encrypt(&rows, secret, plain, 2, 1));
    tfhex_ciphertext_free(rows);
    encrypt_integers(secret, NULL);
    tfhex_sink *sink = NULL;
    MUST(tfhex_sink_to_memory(&sink));
    MUST(tfhex_encrypt_to_sink(sink, secret, (tfhex_type){0}, plain, 37, 1));
    tfhex_sink_free(sink);
    for (int dedicated = 0; dedicated <= 1; dedicated++) {
        tfhex_publickey *key = NULL;
        MUST((dedicated ? tfhex_publickey_generate_dedicated : tfhex_publickey_generate)(&key, secret));
        MUST(tfhex_public_encrypt(&rows, key, plain, 37, 1));
        decrypt(secret, rows);
        encrypt_integers(secret, key);
        tfhex_publickey_free(key);
    }
}

/* Only a server makes these kinds. Zeros will do, because their products with the key are marked like any other. */
static void decrypt_results(const tfhex_secret *secret) {
    tfx_key_spec packing;
    tfhex_ciphertext *rows[2] = {NULL};
    MUST(tfx_default_packing(&packing, &secret->owner.params));
    MUST(tfx_list_new(&rows[0], &secret->owner, TFHEX_PACKED, packing.list, 1));
    MUST(tfx_ciphertext_new(&rows[1], &secret->owner, TFHEX_LWE_SWITCHED, 1));
    for (size_t i = 0; i < 2; i++) {
        rows[i]->bounds[0] = (tfhex_bounds){.max = 1, .space = 2};
        decrypt(secret, rows[i]);
    }
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    tfhex_params *params = NULL;
    MUST(strchr(argv[1], '=') ? tfhex_params_parse(&params, argv[1], strlen(argv[1]))
                              : tfhex_params_find(&params, argv[1]));
    const size_t size = params->polynomial_size;
    plain = calloc(size, sizeof *plain);
    decrypted = calloc(size, sizeof *decrypted);
    CHECK(plain && decrypted);
    classify(plain, size * sizeof *plain);

    for (int seeded = 0; seeded <= 1; seeded++) {
        tfhex_secret *secret = NULL;
        uint8_t seed[32] = {0};
        classify(seed, sizeof seed);
        MUST(seeded ? tfhex_secret_from_seed(&secret, params, seed, sizeof seed)
                    : tfhex_secret_generate(&secret, params));
        CHECK(is_secret(secret->large) && is_secret(secret->small));
        make_keys(secret);
        encrypt_each_kind(secret);
        decrypt_results(secret);
        tfhex_secret_free(secret);
    }
    free(plain);
    free(decrypted);
    tfhex_params_free(params);
    return 0;
}
