/* tfhex keygen: a secret key, its evaluation key, and if asked its public key. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/save.h"
#include "cli/values/text.h"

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
    if (figure(params, "name_borrowed") != 0)
        note("the set has the name of a built-in one, but other figures, so it goes by %s; give it a name of its own",
             tfhex_params_name(params));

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
