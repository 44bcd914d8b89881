/* The tfhex command, on the public API only. Whatever fails prints a message and exits. */
#ifndef CLI_H
#define CLI_H

#include <stdbool.h>
#include <stdio.h>
#include <tfhex.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF __attribute__((format(printf, 1, 2)))

/* ---- arguments.c ---- */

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
    OUT,
    DEVICE,
    MEMORY,
    LIMIT,
    FORCE,
    QUIET,
    HELP,
    OPTION_COUNT
} option;

#define BIT(option) (1U << (option))

typedef struct arguments {
    const char *given[OPTION_COUNT]; /* null if absent, and "" for a switch */
    char **operands;
    size_t count;
} arguments;

typedef struct command {
    const char *name, *synopsis, *summary;
    void (*run)(const arguments *args);
    unsigned required, optional; /* options, as bits. Every command also takes those that are common. */
    size_t least, most;          /* operands */
} command;

/* `argv` begins with the command's name. Exits after --help. */
arguments read_arguments(const command *which, int argc, char **argv);

/* Describes these options and the common ones. */
void print_options(FILE *to, unsigned options);

/* A built-in set's name, or the path of a custom one. */
tfhex_params *params_named(const char *name);

/* ---- report.c ---- */

enum { EXIT_USAGE = 2 };

_Noreturn void fail(const char *format, ...) PRINTF;
_Noreturn void misuse(const char *format, ...) PRINTF;
void note(const char *format, ...) PRINTF;

/* Exits with the library's message unless `status` is TFHEX_OK. */
void must(tfhex_status status);

/* Zeroed memory for free(). */
void *allocate(size_t count, size_t size);

/* From now on, work that takes over a second is reported on stderr. */
void report_progress(void);

/* Names the work that begins, or with null says that none does. `what` must last until the next call. */
void working_on(const char *what);

void work_done(size_t done, size_t total);

double seconds_now(void);

/* ---- objects.c: a path of "-" is the standard input or output ---- */

/* The bytes that the option `name` gives. */
uint64_t read_size(const char *text, const char *name);

/* What a file holds. Of the objects, all but one are null. */
typedef struct contents {
    tfhex_format format;
    tfhex_object object;
    tfhex_secret *secret;
    tfhex_evalkey *evalkey;
    tfhex_publickey *publickey;
    tfhex_ciphertext *ciphertext;
    tfhex_tfhe_rs_label *label; /* of a file from TFHE-rs, whose ciphertext is null unless it was loaded with its key */
    /* For a result in TFHE-rs's format: its type, and the label of its key, which it does not own. */
    tfhex_tfhe_rs_value value;
    const tfhex_tfhe_rs_label *key;
} contents;

/* TFHEX_HAS_TFHE_RS is 0 or 1. The compiler drops what 0 rules out, so that need not link. */
#define IS_TFHE_RS(file) (TFHEX_HAS_TFHE_RS && (file).format == TFHEX_FORMAT_TFHE_RS)

/* Reads a file that holds one object and nothing more. TFHEX_OBJECT_NONE takes any. */
contents load(const arguments *args, const char *path, tfhex_object wanted);

/* The same for a ciphertext. One from TFHE-rs can be read only with its key, which may be null. */
contents load_ciphertext(const arguments *args, const char *path, const contents *key);

void contents_free(contents *file);

/* Fails before the work, rather than after it, if `object` cannot be saved at the path that `which` gives. */
void check_output(const arguments *args, option which, tfhex_object object);

typedef struct output {
    option path;
    contents file;
} output;

/* Writes every output whose path is given, and commits them in order once all are whole. */
void save(const arguments *args, const output *outputs, size_t count);

/* ---- text.c ---- */

/* A whole file, or if it is longer than `most`, a little more than that. A zero byte follows. It is for free(). */
char *read_bytes(const char *path, size_t most, size_t *size);

/* A text file as a string for free(), whatever its encoding: lines end in '\n', and spaces are plain. */
char *read_text(const char *path);

/* ---- number.c ---- */

/* Reads `length` bytes as a whole number of 0 or more. Returns null, or the end of a sentence on why it is none. */
const char *read_number(uint64_t *value, const char *text, size_t length);

/* ---- values.c ---- */

typedef struct values {
    uint64_t max;    /* that a value may have */
    uint64_t *items; /* for free() */
    size_t count, capacity;
    size_t most; /* reading stops with an error past this many, unless it is 0 */
} values;

/* Each adds to `list`, and fails on anything that is doubtful. `name` is what messages call the text. */
void values_from_argument(values *list, const char *text, const char *name);
void values_from_file(values *list, const char *path);

/* ---- radix.c ---- */

typedef struct radix {
    uint64_t base;
    unsigned digit_bits;
    tfhex_context *context;
    tfhex_stream *stream;
} radix;

/* Adds `addend`, unless it is null, and propagates the carries. The last is dropped. */
void radix_add(const radix *on, tfhex_batch *sum, const tfhex_batch *addend);

/* `table` has an entry for every value of the integer. `in` may have its carries propagated. */
tfhex_batch *radix_look_up(const radix *on, tfhex_batch *in, const values *table);

/* ---- tfhe_rs.c ---- */

tfhex_status tfhe_rs_read(const arguments *args, contents *file, tfhex_source *source, const contents *key);
void tfhe_rs_describe(const contents *file);
void tfhe_rs_encrypt(const arguments *args, const contents *key);
void tfhe_rs_decrypt(const contents *key, const contents *in);

/* Each saves its result. For a sum, `key` is null if none was given. */
void tfhe_rs_add(const arguments *args, const contents *key, const contents *a, const contents *b);
void tfhe_rs_lookup(const arguments *args, const contents *key, const contents *in);

/* ---- The commands: client.c, server.c, selftest.c, inspect.c and params.c ---- */

double figure(const tfhex_params *params, const char *name);

/* The values to encrypt, which may be as large as `largest` unless --max says less. */
values read_values(const arguments *args, uint64_t largest);

/* --table gives either up to `space` entries below that, or a file of them. */
values read_table(const char *given, uint64_t space);

tfhex_context *open_context(const arguments *args, const tfhex_evalkey *key);

void run_keygen(const arguments *args), run_encrypt(const arguments *args), run_decrypt(const arguments *args);
void run_add(const arguments *args), run_lookup(const arguments *args), run_pack(const arguments *args);
void run_selftest(const arguments *args);
void run_info(const arguments *args), run_params(const arguments *args), run_devices(const arguments *args);

#endif
