/* tfhex keygen and tfhex encrypt. */
#include "cli.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SEED_SIZE = 32, MOST_SEED_BYTES = 1024 };

static tfhex_secret *secret_from_seed(const tfhex_params *params, const char *path) {
    size_t size = 0;
    char *bytes = read_bytes(path, MOST_SEED_BYTES, &size);
    uint8_t seed[SEED_SIZE];
    const size_t digits = strspn(bytes, "0123456789abcdefABCDEF");
    const bool hexadecimal = digits + strspn(bytes + digits, " \r\n") == size;
    if (size > MOST_SEED_BYTES || (hexadecimal ? digits != 2 * sizeof seed : size != sizeof seed))
        fail("%s: a seed is 32 random bytes, or 64 hexadecimal digits", path);
    for (size_t i = 0; i < sizeof seed; i++)
        seed[i] = (uint8_t)(hexadecimal ? strtol((char[]){bytes[2 * i], bytes[2 * i + 1], 0}, NULL, 16) : bytes[i]);
    tfhex_secret *secret = NULL;
    must(tfhex_secret_from_seed(&secret, params, seed, sizeof seed));
    explicit_bzero(seed, sizeof seed);
    explicit_bzero(bytes, size);
    free(bytes);
    return secret;
}

/* Where the large key does not suit a public key, a dedicated one is the only kind. */
static tfhex_publickey *make_public_key(const arguments *args, tfhex_evalkey *eval, const tfhex_secret *secret) {
    tfhex_publickey *key = NULL;
    const tfhex_status status = args->given[DEDICATED] ? TFHEX_ERROR_PARAMS : tfhex_publickey_generate(&key, secret);
    must(status == TFHEX_ERROR_PARAMS ? tfhex_evalkey_extend(eval, secret, TFHEX_PART_CAST_LARGE) : status);
    if (!key)
        must(tfhex_publickey_generate_dedicated(&key, secret));
    return key;
}

void run_keygen(const arguments *args) {
    if (args->given[DEDICATED] && !args->given[PUBLIC])
        misuse("--dedicated needs --public FILE");
    tfhex_params *params = params_named(args->given[PARAMS] ? args->given[PARAMS] : "default");
    contents secret = {.object = TFHEX_OBJECT_SECRET}, eval = {.object = TFHEX_OBJECT_EVALKEY};
    contents public = {.object = TFHEX_OBJECT_PUBLICKEY};
    check_output(args, SECRET, secret.object);
    check_output(args, EVAL, eval.object);
    if (args->given[PUBLIC])
        check_output(args, PUBLIC, public.object);
    double insecure = 0;
    must(tfhex_params_get(&insecure, params, "insecure"));
    if (insecure != 0)
        note("the set %s is insecure: use these keys only for tests", tfhex_params_name(params));

    if (args->given[SEED])
        secret.secret = secret_from_seed(params, args->given[SEED]);
    else
        must(tfhex_secret_generate(&secret.secret, params));
    working_on("making the evaluation key");
    must(tfhex_evalkey_generate(&eval.evalkey, secret.secret));
    if (args->given[PACK])
        must(tfhex_evalkey_extend(eval.evalkey, secret.secret, TFHEX_PART_PACKING));
    if (args->given[PUBLIC])
        public.publickey = make_public_key(args, eval.evalkey, secret.secret);
    const output outputs[] = {{SECRET, .file = secret}, {EVAL, .file = eval}, {PUBLIC, .file = public}};
    save(args, outputs, COUNT(outputs));
    contents_free(&public);
    contents_free(&eval);
    contents_free(&secret);
    tfhex_params_free(params);
}

/* For one of TFHE-rs's types, --max is only a check of the value, which then has one word. */
static values read_values(const arguments *args, const tfhex_params *params, asked_type asked) {
    const tfhex_type type = asked.type;
    const unsigned bits = type.bits - (type.encoding == TFHEX_SIGNED);
    const uint64_t largest = !has_type(type) ? tfhex_params_space(params) - 1
                             : bits < 64     ? (UINT64_C(1) << bits) - 1
                                             : UINT64_MAX;
    const char *max = args->given[MAX];
    values list = {max ? (tfhex_type){0} : type, .max = largest, .takes_rounded = asked.for_tfhe_rs};
    if (max && (read_number(&list.max, max, strlen(max)) || list.max > largest))
        misuse("with this key, --max takes a whole number from 0 to %" PRIu64 ", not \"%s\"", largest, max);
    if (args->given[IN])
        values_from_file(&list, args->given[IN]);
    for (size_t i = 0; i < args->count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "value %zu", list.count + 1);
        values_from_argument(&list, args->operands[i], name);
    }
    if (max && has_type(type) && list.count == 1) {
        list.items = reallocate(list.items, value_words(type), sizeof *list.items);
        memset(list.items + 1, 0, (value_words(type) - 1) * sizeof *list.items);
    }
    return list;
}

static tfhex_status encrypt(tfhex_ciphertext **made, const contents *key, tfhex_type type, const values *list) {
    const size_t words = list->count * value_words(type);
    if (has_type(type))
        return key->secret ? tfhex_integer_encrypt(made, key->secret, type, list->items, words)
                           : tfhex_integer_public_encrypt(made, key->publickey, type, list->items, words);
    return key->secret ? tfhex_lwe_encrypt(made, key->secret, list->items, words, list->max)
                       : tfhex_public_encrypt(made, key->publickey, list->items, words, list->max);
}

void run_encrypt(const arguments *args) {
    if (!args->given[IN] == !args->count)
        misuse("encrypt takes either values or --in TEXTFILE");
    if (!args->given[SECRET] == !args->given[PUBLIC])
        misuse("encrypt needs --secret FILE or --public FILE, and not both");
    check_output(args, OUT, TFHEX_OBJECT_CIPHERTEXT);
    contents key = args->given[SECRET] ? load(args, args->given[SECRET], TFHEX_OBJECT_SECRET)
                                       : load(args, args->given[PUBLIC], TFHEX_OBJECT_PUBLICKEY);
    const tfhex_params *params = key.secret ? tfhex_secret_params(key.secret) : tfhex_publickey_params(key.publickey);
    const asked_type asked = read_type(args, params);
    if (asked.for_tfhe_rs && !(IS_TFHE_RS(key) && key.secret))
        misuse("--type %s needs a ClientKey of TFHE-rs; any key takes such types as u8", args->given[TYPE]);
    if (has_type(asked.type) && !asked.for_tfhe_rs && args->given[MAX])
        misuse("--max is for values without a type");
    if (IS_TFHE_RS(key) && !asked.for_tfhe_rs && !args->given[QUIET])
        note("writing tfhex's format, which TFHE-rs cannot read; for one that it can, give --secret and a --type such "
             "as FheUint8");

    const values list = read_values(args, params, asked);
    contents result = {.object = TFHEX_OBJECT_CIPHERTEXT};
    if (asked.for_tfhe_rs && list.count != 1)
        fail("a file of TFHE-rs holds one value, not %zu; encrypt each to a file of its own", list.count);
    if (asked.for_tfhe_rs)
        address_to_tfhe_rs(&result, &key);
    working_on("encrypting");
    must(encrypt(&result.ciphertext, &key, asked.type, &list));
    save(args, &(output){OUT, .file = result}, 1);
    free(list.items);
    contents_free(&result);
    contents_free(&key);
}
