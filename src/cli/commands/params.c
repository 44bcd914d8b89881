/* tfhex params: describes parameter sets, or searches for one. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/values/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CELL_SIZE = 24 };

static const double USUAL_FAILURE_LOG2 = -128;

typedef struct cell {
    char text[CELL_SIZE];
} cell;

static cell size_cell(double bytes) {
    cell made;
    const bool giga = bytes >= 1e9, mega = bytes >= 1e6;
    const double unit = giga ? 1e9 : mega ? 1e6 : 1e3;
    (void)snprintf(made.text, CELL_SIZE, "%.*f %cB", giga, bytes / unit, giga ? 'G' : mega ? 'M' : 'k');
    return made;
}

static cell security_cell(const tfhex_params *params) {
    const double bits = figure(params, "security_bits");
    if (figure(params, "insecure") != 0)
        return (cell){"insecure"};
    cell made = {"curve"};
    if (bits > 0)
        (void)snprintf(made.text, CELL_SIZE, "%.1f", bits);
    return made;
}

static cell failure_cell(const tfhex_params *params, double weight) {
    double failure_log2 = 0;
    must(tfhex_params_failure(&failure_log2, params, weight));
    cell made = {"< -1000"};
    if (failure_log2 >= -1000)
        (void)snprintf(made.text, CELL_SIZE, "%.2f", failure_log2);
    return made;
}

static void print_heading(FILE *to) {
    (void)fprintf(to, "%-14s %7s %5s %2s %6s %8s %8s %6s %8s %5s %8s %10s %10s %14s\n", "set", "largest", "n", "k", "N",
                  "grouping", "security", "weight", "log2 P", "limit", "key file", "key memory", "row memory",
                  "assured weight");
}

/* The failure probability is for `weight`, or if that is 0, for the most that the set allows. */
static void print_set(FILE *to, const tfhex_params *params, uint64_t weight) {
    const double budget = figure(params, "max_weight");
    (void)fprintf(to, "%-14s %7" PRIu64 " %5.0f %2.0f %6zu %8.0f %8s %6.0f %8s %5g %8s %10s %10s %14.0f\n",
                  tfhex_params_name(params), tfhex_params_space(params) - 1, figure(params, "lwe_dimension"),
                  figure(params, "glwe_dimension"), tfhex_params_polynomial_size(params), figure(params, "grouping"),
                  security_cell(params).text, budget, failure_cell(params, weight ? (double)weight : budget).text,
                  figure(params, "failure_log2"), size_cell(figure(params, "key_file_bytes")).text,
                  size_cell(figure(params, "key_bytes")).text,
                  size_cell((double)(tfhex_params_row_words(params, TFHEX_LWE) * sizeof(uint64_t))).text,
                  figure(params, "assured_weight"));
}

/* 0 if the option is absent. */
static uint64_t read_count(const char *text, const char *name) {
    uint64_t value = 0;
    if (text && (read_number(&value, text, strlen(text)) || !value || value > UINT32_MAX))
        misuse("--%s takes a whole number from 1 to %" PRIu32 ", not \"%s\"", name, UINT32_MAX, text);
    return value;
}

static double read_failure(const char *text) {
    if (!text)
        return USUAL_FAILURE_LOG2;
    char *end = NULL;
    const double value = strtod(strncmp(text, "2^", 2) == 0 ? text + 2 : text, &end);
    if (*end || !(value >= -1000 && value <= -1))
        misuse("--failure takes an exponent of 2 from -1000 to -1, such as -128, not \"%s\"", text);
    return value;
}

/* A null path is the standard output. A file that is in the way may have been written by hand, so it takes --force. */
static void write_set(const tfhex_params *params, const char *path, bool force) {
    tfhex_sink *sink = NULL;
    must(path ? tfhex_sink_to_path(&sink, path, force ? TFHEX_OVERWRITE_ALWAYS : TFHEX_OVERWRITE_NEVER)
              : tfhex_sink_to_memory(&sink));
    tfhex_status status = tfhex_params_write(sink, params);
    if (status == TFHEX_OK)
        status = tfhex_sink_commit(sink);
    if (status == TFHEX_OK && !path)
        (void)fwrite(tfhex_sink_bytes(sink), 1, tfhex_sink_size(sink), stdout);
    tfhex_sink_free(sink);
    must(status);
}

static void search(const arguments *args, uint64_t weight) {
    const uint64_t bits = read_count(args->given[BITS], "bits");
    const double failure_log2 = read_failure(args->given[FAILURE]);
    const char *path = args->given[OUT];
    if (!weight || args->count)
        misuse("a search takes --bits and --weight, and no set");
    if (path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0))
        path = NULL;
    tfhex_params *params = NULL;
    working_on("searching");
    must(tfhex_params_search(&params, (uint32_t)bits, weight, failure_log2));
    working_on(NULL);
    write_set(params, path, args->given[FORCE]);
    if (path || !args->given[QUIET]) {
        print_heading(path ? stdout : stderr);
        print_set(path ? stdout : stderr, params, weight);
    }
    if (failure_log2 > USUAL_FAILURE_LOG2)
        note("this set fails more often than once in 2^128, and whoever sees a failure can learn about the key");
    tfhex_params_free(params);
}

static void describe(const char *name, uint64_t weight, bool first) {
    tfhex_params *params = params_named(name);
    if (first)
        print_heading(stdout);
    print_set(stdout, params, weight);
    tfhex_params_free(params);
}

void run_params(const arguments *args) {
    const uint64_t weight = read_count(args->given[WEIGHT], "weight");
    if (args->given[BITS])
        search(args, weight);
    else if (args->given[FAILURE] || args->given[OUT] || args->given[FORCE])
        misuse("--failure, --out and --force are for a search, which needs --bits");
    else if (args->count)
        describe(args->operands[0], weight, true);
    else
        for (size_t i = 0; tfhex_params_builtin(i); i++)
            describe(tfhex_params_builtin(i), weight, i == 0);
}
