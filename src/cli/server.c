/* The commands that compute, with no secret. */
#include "cli.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

tfhex_context *open_context(const arguments *args, const tfhex_evalkey *key) {
    const char *device = args->given[DEVICE] ? args->given[DEVICE] : "auto";
    tfhex_context *context = NULL;
    char options[32] = "";
    if (args->given[MEMORY])
        (void)snprintf(options, sizeof options, "memory=%" PRIu64, read_size(args->given[MEMORY], "--memory"));
    working_on("preparing the key");
    must(tfhex_context_new_with(&context, key, device, options));
    if (strcmp(device, "auto") == 0 && !args->given[QUIET])
        note("using %s: %s", tfhex_context_device(context), tfhex_context_describe(context));
    return context;
}

/* Loads rows to compute on. */
static contents load_rows(const arguments *args, const char *path, const contents *key, bool to_pack) {
    const contents file = load_ciphertext(args, path, key);
    if (IS_TFHE_RS(file) && to_pack)
        fail("%s: TFHE-rs cannot read packed results, so its ciphertexts cannot be packed", path);
    if (tfhex_ciphertext_kind(file.ciphertext) == TFHEX_PACKED)
        fail("%s: packed results can only be decrypted; compute on the ones that they were packed from", path);
    return file;
}

static contents load_evalkey(const arguments *args, bool to_pack) {
    const contents file = load(args, args->given[EVAL], TFHEX_OBJECT_EVALKEY);
    if (to_pack && !tfhex_evalkey_has(file.evalkey, TFHEX_PART_PACKING))
        fail("%s: this evaluation key cannot pack; make one with tfhex keygen --pack", args->given[EVAL]);
    return file;
}

/* Replaces a ciphertext with what comes back from the device: rows that have been cast, and perhaps packed. */
static void pass_through(const tfhex_context *context, tfhex_ciphertext **rows, bool pack) {
    tfhex_stream *stream = NULL;
    tfhex_batch *batch = NULL;
    must(tfhex_stream_new(&stream, context));
    must(tfhex_batch_upload(stream, &batch, *rows));
    tfhex_ciphertext_free(*rows);
    if (pack)
        must(tfhex_pack(stream, batch, batch));
    must(tfhex_batch_download(stream, rows, batch));
    tfhex_batch_free(batch);
    tfhex_stream_free(stream);
}

/* Only rows from a dedicated public key need the evaluation key, which is then opened once in `*context`. */
static void expand(const arguments *args, contents *file, const char *path, const contents *key,
                   tfhex_context **context) {
    if (tfhex_ciphertext_kind(file->ciphertext) != TFHEX_COMPACT)
        return;
    tfhex_ciphertext *expanded = NULL;
    const tfhex_status status = tfhex_ciphertext_expand(&expanded, file->ciphertext);
    if (status != TFHEX_ERROR_KEY) {
        must(status);
        tfhex_ciphertext_free(file->ciphertext);
        file->ciphertext = expanded;
        return;
    }
    if (!key)
        misuse("%s is from a dedicated public key, so add needs --eval FILE", path);
    if (!*context)
        *context = open_context(args, key->evalkey);
    working_on("casting");
    pass_through(*context, &file->ciphertext, false);
}

static void add_rows(const arguments *args, const contents *key, contents *a, contents *b) {
    tfhex_context *context = NULL;
    expand(args, a, args->operands[0], key, &context);
    expand(args, b, args->operands[1], key, &context);
    tfhex_context_free(context);
    contents sum = {.object = TFHEX_OBJECT_CIPHERTEXT};
    working_on("adding");
    must(tfhex_ciphertext_add(&sum.ciphertext, a->ciphertext, b->ciphertext));
    save(args, &(output){OUT, sum}, 1);
    contents_free(&sum);
}

void run_add(const arguments *args) {
    check_output(args, OUT, TFHEX_OBJECT_CIPHERTEXT);
    contents eval = args->given[EVAL] ? load_evalkey(args, false) : (contents){0};
    const contents *key = args->given[EVAL] ? &eval : NULL;
    contents a = load_rows(args, args->operands[0], key, false), b = load_rows(args, args->operands[1], key, false);
    if (IS_TFHE_RS(a) || IS_TFHE_RS(b))
        tfhe_rs_add(args, key, &a, &b);
    else
        add_rows(args, key, &a, &b);
    contents_free(&b);
    contents_free(&a);
    contents_free(&eval);
}

values read_table(const char *given, uint64_t space) {
    /* A table with some columns too many is read whole, because that gives a better message. */
    values table = {.max = space - 1, .most = 16 * space};
    const bool exists = access(given, F_OK) == 0, digits = !given[strspn(given, "0123456789,; ")];
    if (exists && digits)
        misuse("--table %s is ambiguous, as a file has that name; write ./%s, or end the entries with a comma", given,
               given);
    const bool list = strchr("0123456789+-,; \t\"", *given) && strcmp(given, "-") != 0 && !strchr(given, '/');
    if (list && !exists)
        values_from_argument(&table, given, "--table");
    else
        values_from_file(&table, given);
    if (table.count > space)
        fail("the table has %zu entries, but with this key values end at %" PRIu64 ", so %" PRIu64 " are the most",
             table.count, space - 1, space);
    return table;
}

/* The library would refuse such a row too, but only on reaching its portion, and in the words of its own API. */
static void check_covered(const tfhex_batch *in, size_t entries) {
    for (size_t row = 0; row < tfhex_batch_rows(in); row++) {
        tfhex_bounds bounds;
        must(tfhex_batch_bounds(&bounds, in, row));
        if (bounds.min < 0 || (uint64_t)bounds.max >= entries)
            fail("value %zu can reach %" PRId64 ", but the table covers 0 to %zu; encrypt with a smaller --max%s",
                 row + 1, bounds.min < 0 ? bounds.min : bounds.max, entries - 1,
                 entries < bounds.space ? ", or give more entries" : "");
    }
}

typedef struct lookup {
    tfhex_stream *stream;
    const tfhex_table *table;
    const tfhex_batch *in;
    tfhex_batch *portion, *out;
    tfhex_term *terms;
} lookup;

static tfhex_status look_up_portion(lookup *job, size_t first, size_t count) {
    if (!job->portion)
        must(tfhex_batch_new(job->stream, &job->portion, TFHEX_LWE, 0));
    for (size_t i = 0; i < count; i++)
        job->terms[i] = (tfhex_term){i, 1, job->in, first + i};
    tfhex_status status = tfhex_linear(job->stream, job->portion, count, job->terms, count);
    if (status == TFHEX_OK)
        status = tfhex_lookup(job->stream, job->portion, job->portion, job->table);
    for (size_t i = 0; i < count; i++)
        job->terms[i] = (tfhex_term){first + i, 1, job->portion, i};
    if (status == TFHEX_OK)
        status = tfhex_linear_update(job->stream, job->out, job->terms, count);
    return status == TFHEX_OK ? tfhex_stream_sync(job->stream) : status;
}

/*
 * Looks up in portions, to show progress. They grow until one takes half a second, which is enough to fill any device,
 * and shrink if memory runs out.
 */
static tfhex_batch *look_up(tfhex_stream *stream, const tfhex_batch *in, const tfhex_table *table) {
    enum { FIRST_PORTION = 33, GROWTH = 4 }; /* which leads to multiples of an H100's 132 SMs */
    const size_t rows = tfhex_batch_rows(in);
    lookup job = {.stream = stream, .table = table, .in = in, .terms = allocate(rows, sizeof *job.terms)};
    must(tfhex_batch_new(stream, &job.out, TFHEX_LWE, rows));
    working_on("looking up");
    for (size_t done = 0, size = FIRST_PORTION, growth = GROWTH; done < rows;) {
        work_done(done, rows);
        const double start = seconds_now();
        const size_t count = size < rows - done ? size : rows - done;
        const tfhex_status status = look_up_portion(&job, done, count);
        if (status == TFHEX_ERROR_MEMORY && count > 1) {
            tfhex_batch_free(job.portion);
            job.portion = NULL;
            size = count / 2;
            growth = 1;
            continue;
        }
        if (status != TFHEX_OK)
            fail("counting from value %zu as row 0, %s", done + 1, tfhex_last_error());
        done += count;
        size *= seconds_now() - start < 0.5 ? growth : 1;
    }
    free(job.terms);
    tfhex_batch_free(job.portion);
    return job.out;
}

void run_lookup(const arguments *args) {
    check_output(args, OUT, TFHEX_OBJECT_CIPHERTEXT);
    contents key = load_evalkey(args, args->given[PACK]), result = {.object = TFHEX_OBJECT_CIPHERTEXT};
    contents in = load_rows(args, args->operands[0], &key, args->given[PACK]);
    if (IS_TFHE_RS(in)) {
        tfhe_rs_lookup(args, &key, &in);
        contents_free(&in);
        contents_free(&key);
        return;
    }
    const values entries = read_table(args->given[TABLE], tfhex_params_space(tfhex_evalkey_params(key.evalkey)));

    tfhex_context *context = open_context(args, key.evalkey);
    tfhex_stream *stream = NULL;
    tfhex_table *table = NULL;
    tfhex_batch *rows = NULL;
    must(tfhex_stream_new(&stream, context));
    must(tfhex_table_new(&table, context, entries.items, entries.count));
    must(tfhex_batch_upload(stream, &rows, in.ciphertext));
    contents_free(&key);
    contents_free(&in);
    check_covered(rows, entries.count);
    tfhex_batch *results = look_up(stream, rows, table);
    tfhex_batch_free(rows);
    if (args->given[PACK]) {
        working_on("packing");
        must(tfhex_pack(stream, results, results));
    }
    must(tfhex_batch_download(stream, &result.ciphertext, results));
    save(args, &(output){OUT, result}, 1);

    contents_free(&result);
    tfhex_batch_free(results);
    tfhex_table_free(table);
    tfhex_stream_free(stream);
    tfhex_context_free(context);
    free(entries.items);
}

void run_pack(const arguments *args) {
    check_output(args, OUT, TFHEX_OBJECT_CIPHERTEXT);
    contents key = load_evalkey(args, true), rows = load_rows(args, args->operands[0], &key, true);
    tfhex_context *context = open_context(args, key.evalkey);
    contents_free(&key);
    working_on("packing");
    pass_through(context, &rows.ciphertext, true);
    save(args, &(output){OUT, {.object = rows.object, .ciphertext = rows.ciphertext}}, 1);
    contents_free(&rows);
    tfhex_context_free(context);
}
