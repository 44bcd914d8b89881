/* The checks that keep an output from replacing an input or a key, and the writing itself. */
#include "cli/files/save.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/stream.h"
#include "cli/files/tfhe_rs.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file is known by its inode, or while it does not exist, by its folder's inode and its name. */
static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    if (is_standard(a) || is_standard(b))
        return false;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    char copies[2][PATH_MAX];
    (void)snprintf(copies[0], PATH_MAX, "%s", a);
    (void)snprintf(copies[1], PATH_MAX, "%s", b);
    return strcmp(basename(copies[0]), basename(copies[1])) == 0 && stat(dirname(copies[0]), &first) == 0 &&
           stat(dirname(copies[1]), &second) == 0 && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* No command can make an evaluation or public key again for an old secret, or any graph, so those are kept too. */
static bool holds_key(const char *path) {
    struct stat about;
    tfhex_source *source = NULL;
    contents old = {0};
    if (stat(path, &about) == 0 && S_ISREG(about.st_mode) && tfhex_source_from_path(&source, path) == TFHEX_OK)
        (void)tfhex_source_peek(&old.format, &old.object, source);
    tfhex_source_free(source);
    return old.object != TFHEX_OBJECT_NONE && old.object != TFHEX_OBJECT_CIPHERTEXT;
}

/*
 * The standard output lags by this byte until every output is written. A run that fails on another file, such as that
 * of --overflow, would otherwise leave its reader a whole result.
 */
static int held_byte = EOF;

static int release_byte(void) {
    const int byte = held_byte;
    held_byte = EOF;
    return byte == EOF || putchar(byte) != EOF ? 0 : errno;
}

static int write_lagging(void *user, const void *bytes, size_t size) {
    const int error = release_byte();
    held_byte = ((const unsigned char *)bytes)[size - 1];
    return error ? error : write_stream(user, bytes, size - 1);
}

/* Names such as /dev/stdout and /dev/fd/1 may lead to a file that is appended to, which must not be replaced. */
static bool is_standard_output(const char *path) {
    struct stat named, own;
    const bool special = strncmp(path, "/dev/", 5) == 0 || strncmp(path, "/proc/", 6) == 0;
    return is_standard(path) || (special && stat(path, &named) == 0 && fstat(STDOUT_FILENO, &own) == 0 &&
                                 named.st_dev == own.st_dev && named.st_ino == own.st_ino);
}

static tfhex_sink *open_output(const arguments *args, const char *path, tfhex_object object) {
    tfhex_sink *sink = NULL;
    if (is_standard_output(path)) {
        if (isatty(STDOUT_FILENO))
            misuse("keys and ciphertexts are not for a terminal; name a file, or redirect the output");
        must(tfhex_sink_to_callback(&sink, write_lagging, stdout));
        return sink;
    }
    /* A path that is free for a key may have another run's key by the time that this one is whole. */
    const bool free_for_key = object != TFHEX_OBJECT_CIPHERTEXT && access(path, F_OK) != 0;
    const bool careful = object == TFHEX_OBJECT_SECRET || holds_key(path) || free_for_key;
    const tfhex_overwrite unforced = careful ? TFHEX_OVERWRITE_NEVER : TFHEX_OVERWRITE_PUBLIC;
    must(tfhex_sink_to_path(&sink, path, args->given[FORCE] ? TFHEX_OVERWRITE_ALWAYS : unforced));
    return sink;
}

static _Noreturn void refuse_twice_named(const char *path) {
    misuse("%s is named for two purposes, and one would overwrite the other", path);
}

void check_apart(const char *path, const char *other) {
    if (same_file(path, other))
        refuse_twice_named(path);
}

static const char *path_of(const arguments *args, option which, size_t nth) {
    return which == OUT && nth < args->out_count ? args->outs[nth] : args->given[which];
}

static void check_path(const arguments *args, option which, const char *path, tfhex_object object) {
    const unsigned keys = BIT(SECRET) | BIT(EVAL) | BIT(PUBLIC), results = BIT(OUT) | BIT(OVERFLOW) | BIT(REMAINDER);
    const unsigned files =
        keys | results | BIT(PARAMS) | BIT(SEED) | BIT(TABLE) | BIT(IN) | BIT(CLEAR) | BIT(CLEAR_FIRST);
    const unsigned written = keys & BIT(which) ? keys : results;
    for (option other = 0; other < OPTION_COUNT; other++) {
        if (other == which || !(files & BIT(other)) || !args->given[other])
            continue;
        check_apart(path, args->given[other]);
        if (written & BIT(other) && is_standard(path) && is_standard(args->given[other]))
            refuse_twice_named(path);
    }
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISFIFO(about.st_mode)) /* whose reader would take the closing for the end */
        tfhex_sink_free(open_output(args, path, object));
}

void check_output(const arguments *args, option which, tfhex_object object) {
    for (size_t nth = 0; nth < (which == OUT ? args->out_count : 1); nth++) {
        const char *path = path_of(args, which, nth);
        for (size_t earlier = 0; earlier < nth; earlier++)
            if (same_file(path, args->outs[earlier]) ||
                (is_standard_output(path) && is_standard_output(args->outs[earlier])))
                refuse_twice_named(path);
        check_path(args, which, path, object);
    }
}

static tfhex_status write_object(tfhex_sink *sink, const contents *file) {
    if (IS_TFHE_RS(*file))
        return tfhe_rs_write(sink, file);
    switch (file->object) {
    case TFHEX_OBJECT_SECRET:
        return tfhex_secret_write(sink, file->secret);
    case TFHEX_OBJECT_EVALKEY:
        return tfhex_evalkey_write(sink, file->evalkey);
    case TFHEX_OBJECT_PUBLICKEY:
        return tfhex_publickey_write(sink, file->publickey);
    default:
        return tfhex_ciphertext_write(sink, file->ciphertext);
    }
}

static tfhex_sink **sinks;
static size_t sink_count;

/* Also runs on exit, to remove what a failure left unfinished. */
static void free_sinks(void) {
    while (sink_count)
        tfhex_sink_free(sinks[--sink_count]);
    free((void *)sinks);
    sinks = NULL;
}

/* Writes outputs that share a file. */
static void write_file(const arguments *args, const output *outputs, size_t count) {
    tfhex_sink *sink = open_output(args, path_of(args, outputs->path, outputs->nth), outputs->file.object);
    sinks[sink_count++] = sink;
    if (count > 1)
        must(tfhex_sink_group(sink, count));
    for (const output *next = outputs; next < outputs + count; next++)
        if (next->write)
            must(next->write(sink, next->job));
        else
            must(next->slices ? store_write(sink, next->slices, next->result) : write_object(sink, &next->file));
}

void save(const arguments *args, const output *outputs, size_t count) {
    sinks = (tfhex_sink **)allocate(count, sizeof *sinks);
    (void)atexit(free_sinks);
    working_on("writing");
    for (const output *first = outputs, *end = first; first < outputs + count; first = end) {
        while (end < outputs + count && end->path == first->path && end->nth == first->nth)
            end++;
        if (args->given[first->path])
            write_file(args, first, (size_t)(end - first));
    }
    must(tfhex_sink_commit_all(sinks, sink_count));
    if (release_byte() || fflush(stdout) != 0)
        fail("cannot write the output: %s", strerror(errno));
    free_sinks();
}
