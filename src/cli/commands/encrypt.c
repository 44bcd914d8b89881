/* tfhex encrypt: clear values into one ciphertext, under a secret or a public key. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/load.h"
#include "cli/files/save.h"
#include "cli/values/read.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
        values_from_file(&list, args->given[IN], args->given[COLUMN]);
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

/* What to encrypt, and with which key. */
typedef struct encryption {
    const contents *key;
    tfhex_type type;
    const values *list;
} encryption;

static tfhex_status encrypt(tfhex_ciphertext **made, encryption job) {
    const values *list = job.list;
    const size_t words = list->count * value_words(job.type);
    if (job.key->secret)
        return tfhex_integer_encrypt(made, job.key->secret, job.type, list->items, words);
    return has_type(job.type) ? tfhex_integer_public_encrypt(made, job.key->publickey, job.type, list->items, words)
                              : tfhex_public_encrypt(made, job.key->publickey, list->items, words, list->max);
}

/* Rows under a secret key are thousands of times larger in memory than in their file, so they are never held. */
static tfhex_status encrypt_to_sink(tfhex_sink *sink, const void *shared) {
    const encryption *job = shared;
    const size_t words = job->list->count * value_words(job->type);
    return tfhex_encrypt_to_sink(sink, job->key->secret, job->type, job->list->items, words, job->list->max);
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
    const encryption job = {&key, asked.type, &list};
    const bool direct = key.secret && !asked.for_tfhe_rs;
    if (!direct)
        must(encrypt(&result.ciphertext, job));
    save(args, &(output){OUT, .file = result, .write = direct ? encrypt_to_sink : NULL, .job = &job}, 1);
    free(list.items);
    contents_free(&result);
    contents_free(&key);
}
