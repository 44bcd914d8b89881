/*
 * The input files of a command that computes, each seen as a vector of values.
 *
 * A job has some number of instances. An operand holds a value for each, or a single value that serves them all.
 */
#ifndef CLI_FILES_OPERANDS_H
#define CLI_FILES_OPERANDS_H

#include "cli/console/arguments.h"
#include "cli/files/contents.h"
#include "cli/values/type.h"

typedef struct shape {
    tfhex_type type;
    size_t rows;  /* the rows of one value */
    size_t count; /* the number of values */
} shape;

typedef struct operand {
    const char *path; /* for messages */
    contents file;    /* one ciphertext */
    shape shape;
} operand;

/* A list that starts zeroed. */
typedef struct operands {
    operand *items;
    size_t count;
    bool of_vectors; /* whether each "value" is all the elements that a graph's input has in one instance */
} operands;

/* Adds an operand for each ciphertext of `file`, which `list` takes over. */
void add_operands(operands *list, const char *path, contents file);

/* Fails if the file holds several ciphertexts. */
void require_one(const contents *file, const char *path);

/* Loads a file, checks that `key` can compute on it, and adds its ciphertexts. It may hold `several`, or only one. */
void load_operands(operands *list, const arguments *args, const char *path, const contents *key, bool several);

/* Frees the operands, and leaves the list empty. */
void operands_free(operands *list);

/* The number of instances. It fails if the operands that do not hold a single value disagree on it. */
size_t count_instances(const operands *list);

/*
 * The rows of `count` values from `first` on, for the caller to free. A slice of a compact or packed list begins where
 * a shared mask does, so other rows may come before them.
 */
tfhex_ciphertext *slice_values(const operand *from, size_t first, size_t count);

/* The name of the operand's type, in the words of its file's format. */
type_name name_operand(const operand *which);

#endif
