/* The options that exist, and the reading of one command's options and operands. */
#ifndef CLI_CONSOLE_ARGUMENTS_H
#define CLI_CONSOLE_ARGUMENTS_H

#include <stdbool.h>
#include <stdio.h>
#include <tfhex.h>

typedef enum option_id {
    PARAMS,
    SEED,
    SECRET,
    EVAL,
    PUBLIC,
    DEDICATED,
    PACK,
    MAX,
    TYPE,
    TABLE,
    BITS,
    WEIGHT,
    FAILURE,
    IN,
    CLEAR,
    CLEAR_FIRST,
    COLUMN,
    OUT,
    OVERFLOW,
    REMAINDER,
    CYCLES,
    HEX,
    SIGNED_WIRES,
    DEVICE,
    THREADS,
    MEMORY,
    REPRODUCIBLE,
    LIMIT,
    FORCE,
    QUIET,
    HELP,
    OPTION_COUNT
} option;

/* A set of options is a mask of these. */
#define BIT(option) (1U << (option))

typedef struct arguments {
    const char *given[OPTION_COUNT]; /* each option's value: null if it is absent, and "" for a switch */
    char **operands;                 /* the words that are not options, in their order */
    size_t count;                    /* the number of operands */
    bool has_negative;               /* whether an operand is a negative number */
    const char **outs;               /* every value of --out. It lasts as long as the process. */
    size_t out_count;
} arguments;

typedef struct command {
    const char *name, *synopsis, *summary;
    void (*run)(const arguments *args);
    unsigned required, optional; /* sets of options. Every command also takes the common ones, such as --device. */
    size_t least, most;          /* the limits on the number of operands */
    bool many_outs;              /* whether --out may be given more than once */
} command;

/* Reads and checks a command's arguments. `argv` begins with its name, and is reordered. Exits after --help. */
arguments read_arguments(const command *which, int argc, char **argv);

/* An option's name, without its dashes. */
const char *option_name(option which);

/* Describes that set of options, and the common ones. */
void print_options(FILE *to, unsigned options);

/* The bytes that --limit or --memory allows, or its default if it is not given. */
uint64_t size_given(const arguments *args, option which);

/* The built-in parameter set of that name, or else the one in the file at that path, for the caller to free. */
tfhex_params *params_named(const char *name);

#endif
