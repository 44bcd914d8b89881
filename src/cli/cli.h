/* The tfhex command, on the public API only. Whatever fails prints a message and exits. */
#ifndef CLI_H
#define CLI_H

#include <stdbool.h>
#include <stdio.h>
#include <tfhex.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF __attribute__((format(printf, 1, 2)))

__extension__ typedef unsigned __int128 double_word;

static inline size_t least(size_t a, size_t b) { return a < b ? a : b; }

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
    CLEAR,
    OUT,
    OVERFLOW,
    REMAINDER,
    HEX,
    DEVICE,
    THREADS,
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
    bool has_negative;
} arguments;

typedef struct command {
    const char *name, *synopsis, *summary;
    void (*run)(const arguments *args);
    unsigned required, optional; /* options, as bits. Every command also takes those that are common. */
    size_t least, most;          /* operands */
} command;

/* `argv` begins with the command's name. Exits after --help. */
arguments read_arguments(const command *which, int argc, char **argv);

const char *option_name(option which);

/* Describes these options and the common ones. */
void print_options(FILE *to, unsigned options);

/* A built-in set's name, or the path of a custom one. */
tfhex_params *params_named(const char *name);

/* ---- commands.c ---- */

/* Both take main's arguments. The first finds the command and its own. The second runs it too, and gives a status. */
arguments read_command_line(const command **which, int argc, char **argv);
int run_command_line(int argc, char **argv);

/* ---- report.c ---- */

enum { EXIT_USAGE = 2 };

_Noreturn void fail(const char *format, ...) PRINTF;
_Noreturn void misuse(const char *format, ...) PRINTF;
void note(const char *format, ...) PRINTF;

/* Makes messages begin with `name`, which must last, in place of "tfhex". */
void speak_as(const char *name);

/* Exits with the library's message unless `status` is TFHEX_OK. */
void must(tfhex_status status);

/* Zeroed memory for free(). */
void *allocate(size_t count, size_t size);

/* As reallocarray. What it adds is not zeroed. */
void *reallocate(void *memory, size_t count, size_t size);

/* From now on, work that takes over a second is reported on stderr. */
void report_progress(void);

/* Names the work that begins, or with null says that none does. `what` must last until the next call. */
void working_on(const char *what);

void work_done(size_t done, size_t total);

double seconds_now(void);

/* ---- objects.c: a path of "-" is the standard input or output ---- */

/* The bytes that --limit or --memory allows, whether it is given or not. */
uint64_t size_given(const arguments *args, option which);

tfhex_source *source_from_stream(FILE *stream);
tfhex_sink *sink_to_stream(FILE *stream);

/* What a file holds. Of the four objects, all but one are null. */
typedef struct contents {
    tfhex_format format;
    tfhex_object object;
    tfhex_secret *secret;
    tfhex_evalkey *evalkey;
    tfhex_publickey *publickey;
    tfhex_ciphertext *ciphertext;
    tfhex_tfhe_rs_label *label; /* of a file from TFHE-rs, whose ciphertext is null unless it was loaded with its key */
    const tfhex_tfhe_rs_label *key; /* for a result in TFHE-rs's format, that of its key, which it does not own */
    tfhex_slicer *slicer;           /* if it is not null, it has the rows, and `ciphertext` is an empty slice */
    struct contents *next;          /* the file's next ciphertext */
} contents;

/* TFHEX_HAS_TFHE_RS is 0 or 1. The compiler drops what 0 rules out, so that need not link. */
#define IS_TFHE_RS(file) (TFHEX_HAS_TFHE_RS && (file).format == TFHEX_FORMAT_TFHE_RS)

/*
 * Reads a file that holds one object and nothing more, or several ciphertexts that have types and equal numbers of
 * values. TFHEX_OBJECT_NONE takes any.
 */
contents load(const arguments *args, const char *path, tfhex_object wanted);

/* The same for a ciphertext. One from TFHE-rs can be read only with its key, which may be null. */
contents load_ciphertext(const arguments *args, const char *path, const contents *key);

/* The same with slicers, for ciphertexts in our format. */
contents load_slices(const arguments *args, const char *path, const contents *key);

void contents_free(contents *file);

void check_computable(const contents *file, const char *path, bool to_pack);

/* Fails if writing to `path` would replace the file `other`. */
void check_apart(const char *path, const char *other);

/* Fails before the work, rather than after it, if `object` cannot be saved at the path that `which` gives. */
void check_output(const arguments *args, option which, tfhex_object object);

/* Ciphertexts in slices, from store.c. */
typedef struct store store;
tfhex_status store_write(tfhex_sink *sink, store *self, size_t result);

typedef struct output {
    option path;
    contents file;
    store *slices; /* if it is not null, it has the ciphertext, as that one of its results */
    size_t result;
} output;

/* Writes every output whose path is given, and commits them in order once all are whole. */
void save(const arguments *args, const output *outputs, size_t count);

/* ---- text.c ---- */

/* A whole file, or if it is longer than `most`, a little more than that. A zero byte follows. It is for free(). */
char *read_bytes(const char *path, size_t most, size_t *size);

/* A text file as a string for free(), whatever its encoding: lines end in '\n', and spaces are plain. */
char *read_text(const char *path);

/* ---- types.c ---- */

static inline bool has_type(tfhex_type type) { return type.encoding != TFHEX_UNTYPED; }
static inline bool same_type(tfhex_type a, tfhex_type b) { return a.encoding == b.encoding && a.bits == b.bits; }

/* What one value takes in the clear, and encrypted. Without a type, both are 1. */
static inline size_t value_words(tfhex_type type) { return has_type(type) ? (type.bits + 63) / 64 : 1; }
size_t value_rows(const tfhex_params *params, tfhex_type type);

typedef struct type_name {
    char text[32];
} type_name;

/* For a sentence: "u64", "bool" or "128 wires", or else "an FheUint64". */
type_name name_type(tfhex_type type, bool for_tfhe_rs);

void require_type(tfhex_type type, const char *path);

typedef struct asked_type {
    tfhex_type type;
    bool for_tfhe_rs; /* it went by one of TFHE-rs's names */
} asked_type;

/* That of --type or --bits, or none. */
asked_type read_type(const arguments *args, const tfhex_params *params);

/* Prints a line, and spoils `words`. */
void print_value(uint64_t *words, tfhex_type type, bool hexadecimal);

/* ---- number.c: each reader returns null, or the end of a sentence on why the `length` bytes will not do ---- */

/* A whole number of 0 or more. */
const char *read_number(uint64_t *value, const char *text, size_t length);

/* A value of that type, as tfhex/integer.h lays it out. If it is only too large or small, the answer is BEYOND_TYPE. */
const char *read_value(uint64_t *words, tfhex_type type, const char *text, size_t length);
extern const char BEYOND_TYPE[];

void negate(uint64_t *words, size_t count);

/* ---- values.c ---- */

typedef struct values {
    tfhex_type type;
    uint64_t max;    /* that a value may have, if there is no type */
    uint64_t *items; /* the words of each value, for free() */
    size_t count, capacity;
    size_t most;        /* reading stops with an error past this many, unless it is 0 */
    bool takes_rounded; /* such as 1.5e+18, as encrypt always has for TFHE-rs's types */
} values;

/* Each adds to `list`, and fails on anything that is doubtful. `name` is what messages call the text. */
void values_from_argument(values *list, const char *text, const char *name);
void values_from_file(values *list, const char *path);

/* For an option that gives either the values, or a file of them. */
void values_from_option(values *list, const char *name, const char *given);

/* ---- tfhe_rs.c ---- */

tfhex_status tfhe_rs_read(const arguments *args, contents *file, tfhex_source *source, const contents *key);
tfhex_status tfhe_rs_write(tfhex_sink *sink, const contents *file);
void tfhe_rs_describe(const contents *file);
void tfhe_rs_decrypt(const contents *key, const contents *in, bool hexadecimal);

/* The type of a file's one value. It fails for a list of more. */
tfhex_type tfhe_rs_type(const contents *file);

/* Turns a list's rows into one for each digit. */
void tfhe_rs_unpack(contents *file, tfhex_stream *stream);

static inline void address_to_tfhe_rs(contents *result, const contents *key) {
    result->format = TFHEX_FORMAT_TFHE_RS;
    result->key = key->label;
}

/* ---- context.c ---- */

/* Reads --eval, which must be able to pack if --pack is given. */
contents load_evalkey(const arguments *args);

/* A process's share of a machine that it has with other ranks: its number there, and its threads. Else zeros. */
typedef struct placement {
    size_t index, threads;
} placement;

tfhex_context *open_context(const arguments *args, const tfhex_evalkey *key, placement place);

/* ---- The commands ---- */

double figure(const tfhex_params *params, const char *name);

void run_keygen(const arguments *args), run_encrypt(const arguments *args), run_decrypt(const arguments *args);
void run_add(const arguments *args), run_lookup(const arguments *args), run_pack(const arguments *args);
void run_calc(const arguments *args), run_circuit(const arguments *args), run_selftest(const arguments *args);
void run_info(const arguments *args), run_params(const arguments *args), run_devices(const arguments *args);

#endif
