/* Keys and ciphertexts, from files and to them. */
#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard(const char *path) { return strcmp(path, "-") == 0; }

/* ---- Reading ---- */

uint64_t read_size(const char *text, const char *name) {
    static const char units[] = "KMGT";
    const size_t digits = strspn(text, "0123456789");
    const char *unit = text[digits] ? strchr(units, toupper((unsigned char)text[digits])) : NULL;
    const unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    uint64_t count = 0;
    if (read_number(&count, text, digits) || text[digits + (unit != NULL)] || count > UINT64_MAX >> shift)
        misuse("%s takes a number of bytes, which K, M, G or T may follow, not \"%s\"", name, text);
    return count << shift;
}

static int read_standard(void *user, void *buffer, size_t size, size_t *count) {
    *count = fread(buffer, 1, size, user);
    return ferror(user) ? errno : 0;
}

static tfhex_status read_object(contents *file, tfhex_source *source) {
    switch (file->object) {
    case TFHEX_OBJECT_SECRET:
        return tfhex_secret_read(&file->secret, source);
    case TFHEX_OBJECT_EVALKEY:
        return tfhex_evalkey_read(&file->evalkey, source);
    case TFHEX_OBJECT_PUBLICKEY:
        return tfhex_publickey_read(&file->publickey, source);
    default:
        return tfhex_ciphertext_read(&file->ciphertext, source);
    }
}

static contents load_with(const arguments *args, const char *path, tfhex_object wanted, const contents *key) {
    tfhex_source *source = NULL;
    must(is_standard(path) ? tfhex_source_from_callback(&source, read_standard, stdin)
                           : tfhex_source_from_path(&source, path));
    if (args->given[LIMIT])
        must(tfhex_source_set_limit(source, read_size(args->given[LIMIT], "--limit")));
    contents file = {0}, next = {0};
    must(tfhex_source_peek(&file.format, &file.object, source));
    if (file.object == TFHEX_OBJECT_NONE)
        fail("%s: the file is empty, so it was cut short or never written", path);
    if (wanted != TFHEX_OBJECT_NONE)
        file.object = wanted; /* the library says what is there instead */
    working_on("reading");
    if (file.format == TFHEX_FORMAT_TFHE_RS && !TFHEX_HAS_TFHE_RS)
        fail("%s: the file is from TFHE-rs; to read it, install libssl-dev and build tfhex again", path);
    must(IS_TFHE_RS(file) ? tfhe_rs_read(args, &file, source, key) : read_object(&file, source));
    if (tfhex_source_peek(&next.format, &next.object, source) != TFHEX_OK || next.object != TFHEX_OBJECT_NONE)
        fail("%s: the file is damaged, or holds several objects: more bytes follow the first", path);
    working_on(NULL);
    tfhex_source_free(source);
    return file;
}

contents load(const arguments *args, const char *path, tfhex_object wanted) {
    const contents file = load_with(args, path, wanted, NULL);
    if (args->given[PARAMS] && file.object != TFHEX_OBJECT_CIPHERTEXT && (!file.label || file.secret))
        misuse("%s has its own parameters; --params is for a server key or a public key of TFHE-rs", path);
    return file;
}

contents load_ciphertext(const arguments *args, const char *path, const contents *key) {
    return load_with(args, path, TFHEX_OBJECT_CIPHERTEXT, key);
}

void contents_free(contents *file) {
    if (IS_TFHE_RS(*file))
        tfhex_tfhe_rs_label_free(file->label);
    tfhex_secret_free(file->secret);
    tfhex_evalkey_free(file->evalkey);
    tfhex_publickey_free(file->publickey);
    tfhex_ciphertext_free(file->ciphertext);
}

/* ---- Writing ---- */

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

/* No command can make an evaluation or public key again for an old secret, so those are kept as well. */
static bool holds_key(const char *path) {
    struct stat facts;
    tfhex_source *source = NULL;
    contents old = {0};
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && tfhex_source_from_path(&source, path) == TFHEX_OK)
        (void)tfhex_source_peek(&old.format, &old.object, source);
    tfhex_source_free(source);
    return old.object != TFHEX_OBJECT_NONE && old.object != TFHEX_OBJECT_CIPHERTEXT;
}

static int write_standard(void *user, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, user) == size && fflush(user) == 0 ? 0 : errno;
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
        must(tfhex_sink_to_callback(&sink, write_standard, stdout));
        return sink;
    }
    const bool careful = object == TFHEX_OBJECT_SECRET || holds_key(path);
    const tfhex_overwrite unforced = careful ? TFHEX_OVERWRITE_NEVER : TFHEX_OVERWRITE_PUBLIC;
    must(tfhex_sink_to_path(&sink, path, args->given[FORCE] ? TFHEX_OVERWRITE_ALWAYS : unforced));
    return sink;
}

void check_output(const arguments *args, option which, tfhex_object object) {
    static const option files[] = {PARAMS, SEED, SECRET, EVAL, PUBLIC, TABLE, IN};
    const char *path = args->given[which];
    for (size_t i = 0; i < COUNT(files); i++) {
        const char *other = files[i] == which ? NULL : args->given[files[i]];
        const bool both_written = which != OUT && files[i] != SEED;
        if (other && (same_file(path, other) || (both_written && is_standard(path) && is_standard(other))))
            misuse("%s is named for two purposes, and one would overwrite the other", path);
    }
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISFIFO(facts.st_mode)) /* whose reader would take the closing for the end */
        tfhex_sink_free(open_output(args, path, object));
}

static tfhex_status write_object(tfhex_sink *sink, const contents *file) {
    if (IS_TFHE_RS(*file))
        return tfhex_tfhe_rs_ciphertext_write(sink, file->ciphertext, &file->value, file->key);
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

static tfhex_sink *sinks[OPTION_COUNT];

/* Also runs on exit, to remove what a failure left unfinished. */
static void free_sinks(void) {
    for (size_t i = 0; i < COUNT(sinks); i++) {
        tfhex_sink_free(sinks[i]);
        sinks[i] = NULL;
    }
}

void save(const arguments *args, const output *outputs, size_t count) {
    (void)atexit(free_sinks);
    working_on("writing");
    for (const output *next = outputs; next < outputs + count; next++)
        if (args->given[next->path]) {
            sinks[next->path] = open_output(args, args->given[next->path], next->file.object);
            must(write_object(sinks[next->path], &next->file));
        }
    for (const output *next = outputs; next < outputs + count; next++)
        if (sinks[next->path])
            must(tfhex_sink_commit(sinks[next->path]));
    free_sinks();
}
