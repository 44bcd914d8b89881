#include "cli.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name, *value, *help;
} known[OPTION_COUNT] = {
    [PARAMS] = {"params", "SET", "a built-in set (4bit is the default), or the path of a .params file"},
    [SEED] = {"seed", "FILE", "derive the keys from 32 secret random bytes, raw or in hexadecimal"},
    [SECRET] = {"secret", "FILE", "the secret key, which stays with the client"},
    [EVAL] = {"eval", "FILE", "the evaluation key, which goes to the server"},
    [PUBLIC] = {"public", "FILE", "the public key, with which anyone can encrypt"},
    [DEDICATED] = {"dedicated", NULL, "give the public key a secret of its own, and the evaluation key a cast from it"},
    [PACK] = {"pack", NULL, "make results small, to be only decrypted; keygen needs it too"},
    [MAX] = {"max", "M", "the public limit of the values; the default is the set's, 15 for 4bit"},
    [TYPE] = {"type", "T", "write one value for TFHE-rs, as FheBool, FheUint8, FheInt64 or the like"},
    [TABLE] = {"table", "LIST", "the entries for 0, 1, 2 and so on, or a text file of them"},
    [BITS] = {"bits", "B", "search for a set whose lookups take values of B bits"},
    [WEIGHT] = {"weight", "W", "the total of the absolute weights in a sum that is looked up"},
    [FAILURE] = {"failure", "E", "let a lookup fail with probability 2^E; the default is -128"},
    [IN] = {"in", "TEXTFILE", "values in lines, or between commas, semicolons, tabs or spaces"},
    [OUT] = {"out", "FILE", "the result, which is written whole or not at all"},
    [DEVICE] = {"device", "D", "where lookups run: auto (the default), cpu, cuda or cuda:N"},
    [MEMORY] = {"memory", "SIZE", "the most that keys, rows and scratch space may take on the device, such as 2G"},
    [LIMIT] = {"limit", "SIZE", "the most memory that an input may take, such as 500M; the default is 4G"},
    [FORCE] = {"force", NULL, "overwrite a key or a parameter set"},
    [QUIET] = {"quiet", NULL, "report no progress"},
    [HELP] = {"help", NULL, "describe a command"},
};

static const unsigned COMMON = BIT(DEVICE) | BIT(MEMORY) | BIT(LIMIT) | BIT(QUIET) | BIT(HELP);

void print_options(FILE *to, unsigned options) {
    (void)fputc('\n', to);
    for (option i = 0; i < OPTION_COUNT; i++)
        if ((options | COMMON) & BIT(i))
            (void)fprintf(to, "  --%s %-*s %s\n", known[i].name, 16 - (int)strlen(known[i].name),
                          known[i].value ? known[i].value : "", known[i].help);
}

static void check_complete(const command *which, const arguments *args) {
    for (option i = 0; i < OPTION_COUNT; i++)
        if (which->required & BIT(i) && !args->given[i])
            misuse("%s needs --%s %s", which->name, known[i].name, known[i].value);
    if (args->count > which->most)
        misuse("\"%s\" is one argument too many for: tfhex %s %s", args->operands[which->most], which->name,
               which->synopsis);
    if (args->count < which->least)
        misuse("a file is missing from: tfhex %s %s", which->name, which->synopsis);
}

arguments read_arguments(const command *which, int argc, char **argv) {
    struct option table[OPTION_COUNT + 1] = {0};
    for (option i = 0; i < OPTION_COUNT; i++)
        table[i] = (struct option){known[i].name, known[i].value ? required_argument : no_argument, NULL, (int)i + 1};
    arguments args = {0};
    for (int found = 0; (found = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        if (found == '?' && isdigit(optopt))
            misuse("a value cannot be negative");
        if (found == '?' && isgraph(optopt))
            misuse("there is no option -%c", optopt);
        if (found == '?' || found == ':')
            misuse(found == ':' ? "%s needs a value" : "there is no option %s", argv[optind - 1]);
        const option i = found == 'h' ? HELP : (option)(found - 1);
        if (i == HELP) {
            printf("Usage: tfhex %s %s\n%s\n", which->name, which->synopsis, which->summary);
            print_options(stdout, which->required | which->optional);
            exit(EXIT_SUCCESS);
        }
        if (!((which->required | which->optional | COMMON) & BIT(i)))
            misuse("%s takes no --%s", which->name, known[i].name);
        if (args.given[i])
            misuse("--%s is given twice", known[i].name);
        if (known[i].value && (!*optarg || strncmp(optarg, "--", 2) == 0))
            misuse("--%s needs a value", known[i].name);
        args.given[i] = known[i].value ? optarg : "";
    }
    args.operands = argv + optind;
    args.count = (size_t)(argc - optind);
    check_complete(which, &args);
    return args;
}

tfhex_params *params_named(const char *name) {
    tfhex_params *params = NULL;
    const tfhex_status status = tfhex_params_find(&params, name);
    const bool is_path = status != TFHEX_OK && (strpbrk(name, "/.") || access(name, F_OK) == 0);
    must(is_path ? tfhex_params_load(&params, name) : status);
    return params;
}
