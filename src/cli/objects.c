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

uint64_t size_given(const arguments *args, option which) {
    const char *text = args->given[which];
    if (!text)
        return which == LIMIT ? UINT64_C(4) << 30 : UINT64_MAX;
    static const char units[] = "KMGT";
    const size_t digits = strspn(text, "0123456789");
    const char *unit = text[digits] ? strchr(units, toupper((unsigned char)text[digits])) : NULL;
    const unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    uint64_t count = 0;
    if (read_number(&count, text, digits) || text[digits + (unit != NULL)] || count > UINT64_MAX >> shift)
        misuse("--%s takes a number of bytes, which K, M, G or T may follow, not \"%s\"", option_name(which), text);
    return count << shift;
}

static int read_stream(void *user, void *buffer, size_t size, size_t *count) {
    *count = fread(buffer, 1, size, user);
    return ferror(user) ? errno : 0;
}

tfhex_source *source_from_stream(FILE *stream) {
    tfhex_source *source = NULL;
    must(tfhex_source_from_callback(&source, read_stream, stream));
    return source;
}

static tfhex_status read_object(contents *file, tfhex_source *source, bool sliced) {
    if (sliced) {
        const tfhex_status status = tfhex_slicer_read(&file->slicer, source);
        return status == TFHEX_OK ? tfhex_slicer_get(&file->ciphertext, file->slicer, 0, 0) : status;
    }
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

/* Its number of values, or SIZE_MAX if it is no ciphertext of ours with a type. */
static size_t typed_values(const contents *file) {
    const tfhex_type type = tfhex_ciphertext_type(file->ciphertext);
    if (file->format != TFHEX_FORMAT_TFHEX || !has_type(type))
        return SIZE_MAX;
    const size_t rows = file->slicer ? tfhex_slicer_rows(file->slicer) : tfhex_ciphertext_rows(file->ciphertext);
    return rows / value_rows(tfhex_ciphertext_params(file->ciphertext), type);
}

static void read_the_rest(contents *file, tfhex_source *source, const char *path) {
    const size_t count = typed_values(file);
    for (;; file = file->next) {
        contents next = {0};
        const tfhex_status status = tfhex_source_peek(&next.format, &next.object, source);
        if (status == TFHEX_OK && next.object == TFHEX_OBJECT_NONE)
            return;
        if (count == SIZE_MAX || next.object != TFHEX_OBJECT_CIPHERTEXT || next.format != TFHEX_FORMAT_TFHEX)
            fail("%s: the file is damaged, or holds several objects: more bytes follow the first", path);
        must(read_object(&next, source, file->slicer));
        if (typed_values(&next) != count)
            fail("%s: ciphertexts that share a file must have types, and equal numbers of values", path);
        file->next = allocate(1, sizeof next);
        *file->next = next;
    }
}

static contents load_with(const arguments *args, const char *path, tfhex_object wanted, const contents *key,
                          bool sliced) {
    if (is_standard(path) && feof(stdin))
        fail("-: the standard input can be read only once; name a file for all other inputs");
    tfhex_source *source = is_standard(path) ? source_from_stream(stdin) : NULL;
    if (!source)
        must(tfhex_source_from_path(&source, path));
    must(tfhex_source_set_limit(source, size_given(args, LIMIT)));
    contents file = {0};
    must(tfhex_source_peek(&file.format, &file.object, source));
    if (file.object == TFHEX_OBJECT_NONE)
        fail("%s: the file is empty, so it was cut short or never written", path);
    if (wanted != TFHEX_OBJECT_NONE)
        file.object = wanted; /* the library says what is there instead */
    working_on("reading");
    if (file.format == TFHEX_FORMAT_TFHE_RS && !TFHEX_HAS_TFHE_RS)
        fail("%s: the file is from TFHE-rs; to read it, install libssl-dev and build tfhex again", path);
    must(IS_TFHE_RS(file) ? tfhe_rs_read(args, &file, source, key) : read_object(&file, source, sliced));
    read_the_rest(&file, source, path);
    working_on(NULL);
    tfhex_source_free(source);
    return file;
}

contents load(const arguments *args, const char *path, tfhex_object wanted) {
    const contents file = load_with(args, path, wanted, NULL, false);
    if (args->given[PARAMS] && file.object != TFHEX_OBJECT_CIPHERTEXT && (!file.label || file.secret))
        misuse("%s has its own parameters; --params is for a server key or a public key of TFHE-rs", path);
    return file;
}

contents load_ciphertext(const arguments *args, const char *path, const contents *key) {
    return load_with(args, path, TFHEX_OBJECT_CIPHERTEXT, key, false);
}

contents load_slices(const arguments *args, const char *path, const contents *key) {
    return load_with(args, path, TFHEX_OBJECT_CIPHERTEXT, key, true);
}

void check_computable(const contents *file, const char *path, bool to_pack) {
    if (IS_TFHE_RS(*file) && to_pack)
        fail("%s: TFHE-rs cannot read packed results, so its ciphertexts cannot be packed", path);
    if (tfhex_ciphertext_kind(file->ciphertext) == TFHEX_PACKED)
        fail("%s: packed results can only be decrypted; compute on the ones that they were packed from", path);
}

void contents_free(contents *file) {
    if (IS_TFHE_RS(*file))
        tfhex_tfhe_rs_label_free(file->label);
    tfhex_secret_free(file->secret);
    tfhex_evalkey_free(file->evalkey);
    tfhex_publickey_free(file->publickey);
    tfhex_ciphertext_free(file->ciphertext);
    tfhex_slicer_free(file->slicer);
    for (contents *next = file->next, *after = NULL; next; next = after) {
        after = next->next;
        tfhex_ciphertext_free(next->ciphertext);
        tfhex_slicer_free(next->slicer);
        free(next);
    }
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

static int write_stream(void *user, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, user) == size && fflush(user) == 0 ? 0 : errno;
}

tfhex_sink *sink_to_stream(FILE *stream) {
    tfhex_sink *sink = NULL;
    must(tfhex_sink_to_callback(&sink, write_stream, stream));
    return sink;
}

/*
 * The standard output lags by this byte until all is written. Ciphertexts may share a file, so a run that stopped
 * between two of them would otherwise leave what looks like a whole one.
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
    const bool careful = object == TFHEX_OBJECT_SECRET || holds_key(path);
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

void check_output(const arguments *args, option which, tfhex_object object) {
    const unsigned keys = BIT(SECRET) | BIT(EVAL) | BIT(PUBLIC), results = BIT(OUT) | BIT(OVERFLOW) | BIT(REMAINDER);
    const unsigned files = keys | results | BIT(PARAMS) | BIT(SEED) | BIT(TABLE) | BIT(IN) | BIT(CLEAR);
    const unsigned written = keys & BIT(which) ? keys : results;
    const char *path = args->given[which];
    for (option other = 0; other < OPTION_COUNT; other++) {
        if (other == which || !(files & BIT(other)) || !args->given[other])
            continue;
        check_apart(path, args->given[other]);
        if (written & BIT(other) && is_standard(path) && is_standard(args->given[other]))
            refuse_twice_named(path);
    }
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISFIFO(facts.st_mode)) /* whose reader would take the closing for the end */
        tfhex_sink_free(open_output(args, path, object));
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
            tfhex_sink **sink = &sinks[next->path];
            if (!*sink)
                *sink = open_output(args, args->given[next->path], next->file.object);
            must(next->slices ? store_write(*sink, next->slices, next->result) : write_object(*sink, &next->file));
        }
    for (option path = 0; path < OPTION_COUNT; path++)
        if (sinks[path])
            must(tfhex_sink_commit(sinks[path]));
    if (release_byte() || fflush(stdout) != 0)
        fail("cannot write the output: %s", strerror(errno));
    free_sinks();
}
