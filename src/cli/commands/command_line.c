/* The list of commands, with the options that each takes, and the choice among them. */
#include "cli/commands/command_line.h"

#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const command commands[] = {
    {"keygen", "[--params SET] --secret FILE --eval FILE [--public FILE] [--pack]",
     "Make a secret key, and an evaluation key for the server.", run_keygen, BIT(SECRET) | BIT(EVAL),
     BIT(PARAMS) | BIT(SEED) | BIT(PUBLIC) | BIT(DEDICATED) | BIT(PACK) | BIT(FORCE), 0, .most = 0},
    {"encrypt", "(--secret FILE | --public FILE) [--type T | --bits B | --max M] --out FILE (VALUE... | --in TEXTFILE)",
     "Encrypt whole numbers.", run_encrypt, BIT(OUT),
     BIT(SECRET) | BIT(PUBLIC) | BIT(PARAMS) | BIT(MAX) | BIT(TYPE) | BIT(BITS) | BIT(IN) | BIT(COLUMN) | BIT(FORCE), 0,
     .most = SIZE_MAX},
    {"add", "--out FILE A B",
     "Add two ciphertexts, value by value. Those from TFHE-rs or a dedicated public key need --eval.", run_add,
     BIT(OUT), BIT(EVAL) | BIT(PARAMS) | BIT(FORCE), 2, .most = 2},
    {"lookup", "--eval FILE --table 0,1,4,9,... [--pack] --out FILE IN",
     "Replace each value x by entry x of the table.", run_lookup, BIT(EVAL) | BIT(TABLE) | BIT(OUT),
     BIT(COLUMN) | BIT(PARAMS) | BIT(PACK) | BIT(FORCE), 1, .most = 1},
    {"calc", "OP --eval FILE [--clear-first LIST] [--clear LIST] [--pack] --out FILE A [B [C]]",
     "Compute on integers: add sub neg mul div rem eq ne lt le gt ge min max and or xor not\n"
     "      shl shr rotl rotr unbounded_shl unbounded_shr abs ilog2 reverse_bits\n"
     "      count_ones count_zeros leading_zeros trailing_zeros leading_ones trailing_ones\n"
     "      muldiv select cast sum find contains.",
     run_calc, BIT(EVAL) | BIT(OUT),
     BIT(CLEAR) | BIT(CLEAR_FIRST) | BIT(COLUMN) | BIT(OVERFLOW) | BIT(REMAINDER) | BIT(TYPE) | BIT(BITS) |
         BIT(PARAMS) | BIT(PACK) | BIT(FORCE),
     1, .most = 4},
    {"circuit", "--eval FILE [--cycles N] [--pack] --out FILE NETLIST IN...",
     "Run a netlist in Bristol Fashion or BLIF, on inputs in its order.", run_circuit, BIT(EVAL) | BIT(OUT),
     BIT(PARAMS) | BIT(CYCLES) | BIT(PACK) | BIT(FORCE), 1, .most = SIZE_MAX},
    {"run", "--eval FILE [--pack] --out FILE [--out FILE]... GRAPH [IN]...",
     "Run a saved graph, with a file for each of its outputs and inputs, in its order.", run_graph,
     BIT(EVAL) | BIT(OUT), BIT(PARAMS) | BIT(PACK) | BIT(FORCE), 1, SIZE_MAX, .many_outs = true},
    {"pack", "--eval FILE --out FILE IN", "Shrink results to about 12 bytes a value, to be only decrypted.", run_pack,
     BIT(EVAL) | BIT(OUT), BIT(FORCE), 1, .most = 1},
    {"decrypt", "--secret FILE [--hex] [--signed] IN", "Print one decimal value a line.", run_decrypt, BIT(SECRET),
     BIT(HEX) | BIT(SIGNED_WIRES), 1, .most = 1},
    {"info", "FILE", "Check a key, ciphertext or graph, and describe it.", run_info, 0, BIT(PARAMS), 1, .most = 1},
    {"params", "([SET] [--weight W] | --bits B --weight W [--failure -128] [--out FILE])",
     "Describe the built-in parameter sets or one set, or search for the fastest secure set.", run_params, 0,
     BIT(BITS) | BIT(WEIGHT) | BIT(FAILURE) | BIT(OUT) | BIT(FORCE), 0, .most = 1},
    {"devices", "", "List the devices that lookups can run on.", run_devices, 0, 0, 0, .most = 0},
    {"selftest", "[--device D]", "Check every kernel against known answers, on each device or on one.", run_selftest, 0,
     0, 0, .most = 0},
};

static void print_usage(FILE *to) {
    (void)fputs("Usage: tfhex COMMAND [OPTION]... [FILE]...\nComputes on encrypted numbers.\n\n", to);
    for (size_t i = 0; i < COUNT(commands); i++)
        (void)fprintf(to, "  tfhex %s%s%s\n      %s\n", commands[i].name, *commands[i].synopsis ? " " : "",
                      commands[i].synopsis, commands[i].summary);
    print_options(to, ~0U);
    (void)fputs("\nA FILE of - is the standard input or output. Exit status: 0 done, 1 failed, 2 bad arguments.\n", to);
}

static const command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

/* Options may come before the command, so it is moved to the front. */
arguments read_command_line(const command **which, int argc, char **argv) {
    if (--argc < 1)
        misuse("there is no command");
    argv++;
    int place = 0;
    while (**argv == '-' && place + 1 < argc && !find_command(argv[place]))
        place++;
    *which = find_command(argv[place]);
    if (!*which)
        misuse("there is no command \"%s\"", *argv);
    char *name = argv[place];
    memmove((void *)(argv + 1), (void *)argv, (size_t)place * sizeof *argv);
    *argv = name;
    return read_arguments(*which, argc, argv);
}

static void run(int argc, char **argv) {
    const command *which = NULL;
    const arguments args = read_command_line(&which, argc, argv);
    if (!args.given[QUIET])
        report_progress();
    which->run(&args);
    working_on(NULL);
}

int run_command_line(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    (void)signal(SIGXFSZ, SIG_IGN); /* so that a write fails, and its partial file is removed */
    const bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc > 2 && find_command(argv[2]))
        run(3, (char *[]){argv[0], argv[2], "--help", NULL});
    else if (help)
        print_usage(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        printf("tfhex %s\n", tfhex_version());
    else
        run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output: %s", strerror(errno));
    return EXIT_SUCCESS;
}
