/* Writing keys and results: whole or not at all, and never over an input. A path of "-" is the standard output. */
#ifndef CLI_FILES_SAVE_H
#define CLI_FILES_SAVE_H

#include "cli/console/arguments.h"
#include "cli/files/contents.h"
#include "cli/files/store.h"

/* Fails if writing to `path` would replace the file `other`. */
void check_apart(const char *path, const char *other);

/* Fails before the work, rather than after it, if `object` cannot be saved at the path that option `which` gives. */
void check_output(const arguments *args, option which, tfhex_object object);

/* An object to write. Consecutive outputs with the same path share its file, as a group. */
typedef struct output {
    option path;   /* the option that names its file */
    size_t nth;    /* which value of --out, if that has several */
    contents file; /* the object, or only its kind if `slices` or `write` gives it */
    store *slices; /* if it is not null, it holds the ciphertext, in chunks */
    size_t result; /* which of the store's results that is */
    /* If this is not null, it makes and writes the object, from `job`. */
    tfhex_status (*write)(tfhex_sink *sink, const void *job);
    const void *job;
} output;

/* Writes every output whose path is given, and once all are whole, commits their files together. */
void save(const arguments *args, const output *outputs, size_t count);

#endif
