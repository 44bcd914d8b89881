/* The table of options, and the checks of a command line against a command's description. */
#include "cli/console/arguments.h"

#include "base/size.h"
#include "cli/console/report.h"
#include "cli/console/support.h"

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
    [TYPE] = {"type", "T", "u64, i32, bool or the like; or FheUint8, FheBool and so on, for one value for TFHE-rs"},
    [TABLE] = {"table", "LIST", "the entries for 0, 1, 2 and so on, or a text file of them"},
    [BITS] = {"bits", "B", "values of B wires, as circuits take them; for params, the bits that a lookup takes"},
    [WEIGHT] = {"weight", "W", "the total of the absolute weights in a sum that is looked up"},
    [FAILURE] = {"failure", "E", "let a lookup fail with probability 2^E; the default is -128"},
    [IN] = {"in", "TEXTFILE", "values in lines, or between commas, semicolons, tabs or spaces"},
    [CLEAR] = {"clear", "LIST", "a public last operand: one value for all, one for each, or a text file of them"},
    [CLEAR_FIRST] = {"clear-first", "LIST", "the same for the first operand, as in 100 - A"},
    [COLUMN] = {"column", "NAME|N", "read only that column of the text file, by its heading or its number from 1"},
    [OUT] = {"out", "FILE", "the result, which is written whole or not at all"},
    [OVERFLOW] = {"overflow", "FILE",
                  "for add, sub, mul, neg and abs: a bool for each value, which is 1 if it wrapped"},
    [REMAINDER] = {"remainder", "FILE", "for div: the remainders, at no further cost"},
    [CYCLES] = {"cycles", "N", "for a netlist with latches: run N clock cycles, and give the last one's outputs"},
    [HEX] = {"hex", NULL, "print in hexadecimal"},
    [SIGNED_WIRES] = {"signed", NULL, "read values of two or more wires as signed, in two's complement"},
    [DEVICE] = {"device", "D", "where lookups run: auto (the default), cpu, cuda, cuda:N, cuda:all or a list of them"},
    [THREADS] = {"threads", "T", "how many run lookups on the CPU; the default is one for each usable core"},
    [MEMORY] = {"memory", "SIZE", "the most that keys, rows and scratch space may take on the device, such as 2G"},
    [REPRODUCIBLE] = {"reproducible", NULL, "give a value the same bytes in any batch, with any memory or threads"},
    [LIMIT] = {"limit", "SIZE", "the most memory that an input may take, such as 500M; the default is 4G"},
    [FORCE] = {"force", NULL, "overwrite a key or a parameter set"},
    [QUIET] = {"quiet", NULL, "report no progress"},
    [HELP] = {"help", NULL, "describe a command"},
};

/* What getopt_long returns for an operand, and for the first of those options. */
enum { OPERAND = 1, FIRST_CODE = 256 };

static const unsigned COMMON =
    BIT(DEVICE) | BIT(THREADS) | BIT(MEMORY) | BIT(REPRODUCIBLE) | BIT(LIMIT) | BIT(QUIET) | BIT(HELP);

const char *option_name(option which) { return known[which].name; }

void print_options(FILE *to, unsigned options) {
    (void)fputc('\n', to);
    for (option i = 0; i < OPTION_COUNT; i++)
        if ((options | COMMON) & BIT(i))
            (void)fprintf(to, "  --%s %-*s %s\n", known[i].name, 16 - (int)strlen(known[i].name),
                          known[i].value ? known[i].value : "", known[i].help);
}

static void check_complete(const command *which, const arguments *args) {
    if (args->has_negative && which->optional & BIT(CLEAR))
        misuse("calc takes files; give a public value as --clear VALUE");
    if (args->has_negative && !args->given[TYPE])
        misuse("a value cannot be negative without a signed type, such as --type i32");
    for (option i = 0; i < OPTION_COUNT; i++)
        if (which->required & BIT(i) && !args->given[i])
            misuse("%s needs --%s %s", which->name, known[i].name, known[i].value);
    if (args->given[COLUMN] && !args->given[IN] && !args->given[TABLE] && !args->given[CLEAR] &&
        !args->given[CLEAR_FIRST])
        misuse("--column needs a text file, from --%s", which->optional & BIT(IN) ? "in" : "clear");
    if (args->count > which->most)
        misuse("\"%s\" is one argument too many for: tfhex %s %s", args->operands[which->most], which->name,
               which->synopsis);
    if (args->count < which->least)
        misuse("a file is missing from: tfhex %s %s", which->name, which->synopsis);
}

static bool is_negative(const char *word) { return word[0] == '-' && isdigit((unsigned char)word[1]); }

/* Returns the next option, or -1. Operands on the way, which may be negative numbers, move to the front of `argv`. */
static int next_option(arguments *args, int argc, char **argv, const struct option *table) {
    for (;;) {
        const bool negative = optind < argc && is_negative(argv[optind]);
        const int found = negative ? OPERAND : getopt_long(argc, argv, "-:h", table, NULL);
        while (found == -1 && optind < argc)
            args->operands[args->count++] = argv[optind++];
        if (found != OPERAND)
            return found;
        args->operands[args->count++] = negative ? argv[optind++] : optarg;
        args->has_negative |= negative;
    }
}

arguments read_arguments(const command *which, int argc, char **argv) {
    /* These abbreviations are older than the options that would make them ambiguous. */
    struct option table[OPTION_COUNT + 10] = {[OPTION_COUNT] = {"o", required_argument, NULL, FIRST_CODE + OUT},
                                              {"c", required_argument, NULL, FIRST_CODE + CLEAR},
                                              {"cl", required_argument, NULL, FIRST_CODE + CLEAR},
                                              {"cle", required_argument, NULL, FIRST_CODE + CLEAR},
                                              {"clea", required_argument, NULL, FIRST_CODE + CLEAR},
                                              {"r", required_argument, NULL, FIRST_CODE + REMAINDER},
                                              {"re", required_argument, NULL, FIRST_CODE + REMAINDER},
                                              {"h", no_argument, NULL, 'h'},
                                              {"he", no_argument, NULL, 'h'}};
    for (option i = 0; i < OPTION_COUNT; i++)
        table[i] =
            (struct option){known[i].name, known[i].value ? required_argument : no_argument, NULL, FIRST_CODE + (int)i};
    static const char **outs;
    outs = (const char **)reallocate((void *)outs, (size_t)argc, sizeof *outs);
    arguments args = {.operands = argv + 1, .outs = outs};
    for (int found = 0; (found = next_option(&args, argc, argv, table)) != -1;) {
        if (found == '?' && isgraph(optopt))
            misuse("there is no option -%c", optopt);
        if (found == '?' || found == ':')
            misuse(found == ':' ? "%s needs a value" : "there is no option %s", argv[optind - 1]);
        const option i = found == 'h' ? HELP : (option)(found - FIRST_CODE);
        if (i == HELP) {
            printf("Usage: tfhex %s %s\n%s\n", which->name, which->synopsis, which->summary);
            print_options(stdout, which->required | which->optional);
            exit(EXIT_SUCCESS);
        }
        if (!((which->required | which->optional | COMMON) & BIT(i)))
            misuse("%s takes no --%s", which->name, known[i].name);
        if (args.given[i] && !(i == OUT && which->many_outs))
            misuse("--%s is given twice", known[i].name);
        if (known[i].value && (!*optarg || strncmp(optarg, "--", 2) == 0))
            misuse("--%s needs a value", known[i].name);
        args.given[i] = known[i].value ? optarg : "";
        if (i == OUT)
            args.outs[args.out_count++] = optarg;
    }
    check_complete(which, &args);
    return args;
}

uint64_t size_given(const arguments *args, option which) {
    const char *text = args->given[which];
    if (!text)
        return which == LIMIT ? UINT64_C(4) << 30 : UINT64_MAX;
    uint64_t bytes = 0;
    if (!tfx_size_read(&bytes, text))
        misuse("--%s takes a number of bytes, which K, M, G or T may follow, or KiB, MiB, GiB or TiB, not \"%s\"",
               option_name(which), text);
    return bytes;
}

tfhex_params *params_named(const char *name) {
    tfhex_params *params = NULL;
    const tfhex_status status = tfhex_params_find(&params, name);
    const bool is_path = status != TFHEX_OK && (strpbrk(name, "/.") || access(name, F_OK) == 0);
    must(is_path ? tfhex_params_load(&params, name) : status);
    return params;
}
