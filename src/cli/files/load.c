/* Finds a file's format and object from its first bytes, reads it, and checks that nothing stray follows. */
#include "cli/files/load.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/stream.h"
#include "cli/files/tfhe_rs.h"
#include "cli/values/type.h"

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
    case TFHEX_OBJECT_GRAPH:
        return tfhex_graph_read(&file->graph, source);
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
        if (count != SIZE_MAX && status == TFHEX_ERROR_TRUNCATED)
            must(status);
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
    const tfhex_status peeked = tfhex_source_peek(&file.format, &file.object, source);
    if (peeked == TFHEX_ERROR_FOREIGN && wanted == TFHEX_OBJECT_GRAPH)
        fail("%s: this is no saved graph; for a netlist, use tfhex circuit", path);
    must(peeked);
    if (file.object == TFHEX_OBJECT_NONE)
        fail("%s: the file is empty, so it was cut short or never written", path);
    if (wanted != TFHEX_OBJECT_NONE)
        file.object = wanted; /* the library says what is there instead */
    working_on("reading");
    if (file.format == TFHEX_FORMAT_TFHE_RS && !TFHEX_HAS_TFHE_RS)
        fail("%s: the file is from TFHE-rs; to read it, install libssl-dev and build tfhex again", path);
    const bool theirs = IS_TFHE_RS(file) && wanted != TFHEX_OBJECT_GRAPH;
    must(theirs ? tfhe_rs_read(args, &file, source, key) : read_object(&file, source, sliced));
    read_the_rest(&file, source, path);
    working_on(NULL);
    tfhex_source_free(source);
    return file;
}

/* Like the next, it ignores --quiet: whoever uses such a key did not choose its set. */
static void warn_of_noise(const char *path, const tfhex_params *params) {
    if (figure(params, "noise_assumed") != 0)
        note("%s: this key's noise is assumed, since TFHE-rs does not record it, and if it has more, results can be "
             "wrong; give TFHE-rs's own file, and its parameter set with --params FILE",
             path);
}

static void warn_of_security(const char *path, const tfhex_params *params) {
    if (figure(params, "name_borrowed") != 0)
        note("%s: this key's set has the name of a built-in one, but other figures", path);
    if (figure(params, "insecure") != 0)
        note("%s: this key is insecure: anyone may be able to decrypt what it encrypts, so use it only for tests",
             path);
}

contents load(const arguments *args, const char *path, tfhex_object wanted) {
    const contents file = load_with(args, path, wanted, NULL, false);
    const bool is_key = file.object != TFHEX_OBJECT_CIPHERTEXT && file.object != TFHEX_OBJECT_GRAPH;
    if (args->given[PARAMS] && is_key && (!file.label || file.secret))
        misuse("%s has its own parameters; --params is for a server key or a public key of TFHE-rs", path);
    if (file.evalkey)
        warn_of_noise(path, tfhex_evalkey_params(file.evalkey));
    if (file.publickey)
        warn_of_security(path, tfhex_publickey_params(file.publickey));
    return file;
}

contents load_ciphertext(const arguments *args, const char *path, const contents *key) {
    return load_with(args, path, TFHEX_OBJECT_CIPHERTEXT, key, false);
}

contents load_slices(const arguments *args, const char *path, const contents *key) {
    return load_with(args, path, TFHEX_OBJECT_CIPHERTEXT, key, true);
}

contents load_evalkey(const arguments *args) {
    const contents file = load(args, args->given[EVAL], TFHEX_OBJECT_EVALKEY);
    if (args->given[PACK] && !tfhex_evalkey_has(file.evalkey, TFHEX_PART_PACKING))
        fail("%s: this evaluation key cannot pack; make one with tfhex keygen --pack", args->given[EVAL]);
    return file;
}

void check_computable(const contents *file, const char *path, bool to_pack) {
    if (IS_TFHE_RS(*file) && to_pack)
        fail("%s: TFHE-rs cannot read packed results, so its ciphertexts cannot be packed", path);
    if (tfhex_ciphertext_kind(file->ciphertext) == TFHEX_PACKED)
        fail("%s: packed results can only be decrypted; compute on the ones that they were packed from", path);
}
