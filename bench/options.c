/* The benchmark's command line: its help, and the checks on its options. */
#include "bench.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_SAMPLES = 100, MOST_BITS = 128 };

const char *const operation_names[OPERATION_COUNT] = {"lookup",    "bootstrap", "keyswitch", "add",
                                                      "lt",        "select",    "mul",       "div",
                                                      "div-clear", "transfer",  "ledger",    "circuit"};

static const char usage[] = "Usage: tfhex-bench [OPTION]...\n"
                            "Times an operation on real encryptions, and decrypts and checks every result.\n"
                            "\n"
                            "  --device D       auto (the default), cpu, cuda, cuda:N, cuda:all or a list of them\n"
                            "  --engine E       auto (the default), fused, cufft, exact or cpu\n"
                            "  --params SET     a built-in set (4bit is the default), or the path of a .params file\n"
                            "  --op OP          lookup (the default), bootstrap or keyswitch on rows;\n"
                            "                   or on integers add, lt, select, mul, div, div-clear (by 1001),\n"
                            "                   transfer, or ledger (six transfers and the greatest of eight bids)\n"
                            "  --type T         those integers: u64 (the default), i32 and so on, up to 128 bits\n"
                            "  --carries C      auto (the default), ripple or tree\n"
                            "  --circuit FILE   time a netlist, in Bristol Fashion or BLIF, instead\n"
                            "  --batch 1,8,...  the rows or instances in a batch; the default suits the device\n"
                            "  --json FILE      also write the results to FILE\n"
                            "  --runs R         timed runs a batch; the default is 3 to 21, as the time allows\n"
                            "  --seconds S      that time, for each series of runs; the default is 2\n"
                            "  --threads T      CPU threads; the default is one a core\n"
                            "  --kernels K      auto (the default), portable, or on the CPU avx2 or avx512\n"
                            "  --reproducible   give a value the same bytes in any batch\n"
                            "\n"
                            "  --noise          measure each stage's noise against the model, and time nothing\n"
                            "  --samples S      values for each batch size; the default suits the device\n"
                            "  --bootstraps B   bootstrap only so many of them; the default is all\n"
                            "  --keys K         share them among K fresh keys; the default is 8\n"
                            "\n"
                            "Exit status: 0 all right, 1 a wrong result or an optimistic model, 2 bad arguments,\n"
                            "3 any other error.\n";

static _Noreturn void refuse(const char *problem, const char *argument) {
    (void)fprintf(stderr, "tfhex-bench: %s, not \"%s\". See --help.\n", problem, argument);
    exit(EXIT_USAGE);
}

/* Reads a positive number, and moves `*text` past it. Returns 0 if there is none. */
static size_t read_count(const char **text) {
    char *end = NULL;
    errno = 0;
    const long long value = strtoll(*text, &end, 10);
    *text = end;
    return errno == 0 && value > 0 && value <= INT32_MAX ? (size_t)value : 0;
}

static size_t read_one_count(const char *problem, const char *argument) {
    const char *rest = argument;
    const size_t count = read_count(&rest);
    if (count == 0 || *rest)
        refuse(problem, argument);
    return count;
}

static double read_seconds(const char *argument) {
    char *end = NULL;
    const double seconds = strtod(argument, &end);
    if (*end || !(seconds > 0))
        refuse("--seconds takes a positive number", argument);
    return seconds;
}

static void read_batches(options *chosen, const char *argument) {
    const char *rest = argument;
    chosen->batch_count = 0;
    do {
        const size_t batch = read_count(&rest);
        if (batch == 0 || (*rest && *rest != ',') || chosen->batch_count == MAX_BATCHES)
            refuse("--batch takes up to 64 positive sizes with commas between them", argument);
        chosen->batches[chosen->batch_count++] = batch;
    } while (*rest++);
}

static operation read_operation(const char *argument) {
    for (operation op = LOOKUP; op < CIRCUIT; op++)
        if (strcmp(argument, operation_names[op]) == 0)
            return op;
    refuse("--op is lookup, bootstrap, keyswitch, add, lt, select, mul, div, div-clear, transfer or ledger", argument);
}

static tfhex_type read_type(const char *argument) {
    const bool named = (*argument == 'u' || *argument == 'i') && argument[1] >= '1' && argument[1] <= '9';
    const char *rest = argument + named;
    const size_t bits = read_count(&rest);
    if (!named || bits == 0 || bits > MOST_BITS || *rest)
        refuse("--type is u or i and up to 128 bits, as in u64", argument);
    return (tfhex_type){*argument == 'i' ? TFHEX_SIGNED : TFHEX_UNSIGNED, (uint32_t)bits};
}

static void check_together(const options *chosen, bool op_given) {
    const char *problem = NULL;
    if (!chosen->noise && (chosen->keys || chosen->samples || chosen->bootstraps))
        problem = "--samples, --bootstraps and --keys need --noise";
    else if (chosen->noise && (chosen->runs || chosen->op != LOOKUP || chosen->netlist))
        problem = "--runs, --op and --circuit are for timing, and --noise times nothing";
    else if (chosen->netlist && op_given)
        problem = "give --op or --circuit, not both";
    else if ((chosen->type.bits || chosen->carries) && !is_on_integers(chosen->op))
        problem = "--type and --carries need an --op on integers";
    else if (chosen->op == DIVIDE_CLEAR && chosen->type.bits &&
             chosen->type.bits < CLEAR_DIVISOR_BITS + (uint32_t)(chosen->type.encoding == TFHEX_SIGNED))
        problem = "div-clear needs a --type that holds 1001";
    else if ((chosen->samples && chosen->samples < FEWEST_SAMPLES) ||
             (chosen->bootstraps && chosen->bootstraps < FEWEST_SAMPLES))
        problem = "an interval needs --samples and --bootstraps of 100 or more";
    if (!problem)
        return;
    (void)fprintf(stderr, "tfhex-bench: %s. See --help.\n", problem);
    exit(EXIT_USAGE);
}

options options_read(int argc, char **argv) {
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'},
        {"engine", required_argument, NULL, 'e'},
        {"params", required_argument, NULL, 'p'},
        {"op", required_argument, NULL, 'o'},
        {"type", required_argument, NULL, 'T'},
        {"carries", required_argument, NULL, 'C'},
        {"circuit", required_argument, NULL, 'c'},
        {"batch", required_argument, NULL, 'b'},
        {"json", required_argument, NULL, 'j'},
        {"runs", required_argument, NULL, 'r'},
        {"seconds", required_argument, NULL, 's'},
        {"threads", required_argument, NULL, 't'},
        {"kernels", required_argument, NULL, 'k'},
        {"reproducible", no_argument, NULL, 'R'},
        {"r", required_argument, NULL, 'r'}, /* an abbreviation of --runs that scripts may use */
        {"noise", no_argument, NULL, 'n'},
        {"samples", required_argument, NULL, 'S'},
        {"bootstraps", required_argument, NULL, 'B'},
        {"keys", required_argument, NULL, 'K'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    options chosen = {.device = "auto", .engine = "auto", .kernels = "auto", .params = "default", .seconds = 2};
    bool op_given = false;
    for (int letter = 0; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;)
        switch (letter) {
        case 'd':
            chosen.device = optarg;
            break;
        case 'e':
            chosen.engine = optarg;
            break;
        case 'p':
            chosen.params = optarg;
            break;
        case 'o':
            chosen.op = read_operation(optarg);
            op_given = true;
            break;
        case 'T':
            chosen.type = read_type(optarg);
            break;
        case 'C':
            chosen.carries = optarg;
            break;
        case 'c':
            chosen.netlist = optarg;
            break;
        case 'b':
            read_batches(&chosen, optarg);
            break;
        case 'j':
            chosen.json = optarg;
            break;
        case 'r':
            chosen.runs = read_one_count("--runs takes a positive number", optarg);
            break;
        case 's':
            chosen.seconds = read_seconds(optarg);
            break;
        case 't':
            chosen.threads = read_one_count("--threads takes a positive number", optarg);
            break;
        case 'k':
            chosen.kernels = optarg;
            break;
        case 'R':
            chosen.reproducible = true;
            break;
        case 'n':
            chosen.noise = true;
            break;
        case 'S':
            chosen.samples = read_one_count("--samples takes a positive number", optarg);
            break;
        case 'B':
            chosen.bootstraps = read_one_count("--bootstraps takes a positive number", optarg);
            break;
        case 'K':
            chosen.keys = read_one_count("--keys takes a positive number", optarg);
            break;
        case 'h':
            (void)fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            (void)fputs("See --help.\n", stderr);
            exit(EXIT_USAGE);
        }
    if (optind < argc)
        refuse("every argument belongs to an option", argv[optind]);
    check_together(&chosen, op_given);
    chosen.op = chosen.netlist ? CIRCUIT : chosen.op;
    chosen.type = chosen.type.bits ? chosen.type : (tfhex_type){TFHEX_UNSIGNED, 64};
    chosen.carries = chosen.carries ? chosen.carries : "auto";
    return chosen;
}
