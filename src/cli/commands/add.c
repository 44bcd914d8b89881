/* tfhex add: the sum of two ciphertexts, row by row, which as far as it can needs no key and no device. */
#include "cli/commands/commands.h"
#include "cli/compute/context.h"
#include "cli/console/report.h"
#include "cli/files/load.h"
#include "cli/files/save.h"
#include "cli/files/tfhe_rs.h"

/* Replaces compact rows with what the cast key makes of them. */
static void cast(const tfhex_context *context, tfhex_ciphertext **rows) {
    tfhex_stream *stream = NULL;
    tfhex_batch *batch = NULL;
    must(tfhex_stream_new(&stream, context));
    must(tfhex_batch_upload(stream, &batch, *rows));
    tfhex_ciphertext_free(*rows);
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
        *context = open_context(args, key->evalkey, (placement){0});
    working_on("casting");
    cast(*context, &file->ciphertext);
}

/* Only a lookup can propagate carries, so they must stay within what one takes. */
static void check_carries(const tfhex_ciphertext *sum) {
    for (size_t row = 0; has_type(tfhex_ciphertext_type(sum)) && row < tfhex_ciphertext_rows(sum); row++) {
        tfhex_bounds bounds;
        must(tfhex_ciphertext_bounds(&bounds, sum, row));
        if (bounds.max >= (int64_t)bounds.space)
            fail("the digits have no room for more carries; use tfhex calc add, which propagates them");
    }
}

static void add_rows(const arguments *args, const contents *key, contents *a, contents *b) {
    const tfhex_type type = tfhex_ciphertext_type(a->ciphertext), other = tfhex_ciphertext_type(b->ciphertext);
    if (!same_type(type, other))
        fail("%s and %s cannot be added; make both of one type", name_type(type, false).text,
             name_type(other, false).text);
    if (type.encoding == TFHEX_WIRES)
        fail("wires have no room for carries; use tfhex calc add, or calc cast to make integers of them");
    tfhex_context *context = NULL;
    expand(args, a, args->operands[0], key, &context);
    expand(args, b, args->operands[1], key, &context);
    tfhex_context_free(context);
    contents sum = {.object = TFHEX_OBJECT_CIPHERTEXT};
    working_on("adding");
    must(tfhex_ciphertext_add(&sum.ciphertext, a->ciphertext, b->ciphertext));
    check_carries(sum.ciphertext);
    save(args, &(output){OUT, .file = sum}, 1);
    contents_free(&sum);
}

static void check_for_tfhe_rs(const arguments *args, const contents *a, const contents *b) {
    if (!IS_TFHE_RS(*a) || !IS_TFHE_RS(*b))
        fail("one ciphertext is from TFHE-rs and the other is not; make both in one format");
    if (tfhe_rs_type(a).encoding == TFHEX_WIRES && tfhe_rs_type(b).encoding == TFHEX_WIRES)
        fail("TFHE-rs has no sum of FheBool; encrypt integers");
    if (!args->given[EVAL])
        fail("TFHE-rs takes a sum only once its carries are propagated; give the CompressedServerKey with --eval FILE");
}

static contents load_term(const arguments *args, const char *path, const contents *key) {
    const contents file = load_ciphertext(args, path, key);
    check_computable(&file, path, false);
    require_one(&file, path);
    return file;
}

void run_add(const arguments *args) {
    check_output(args, OUT, TFHEX_OBJECT_CIPHERTEXT);
    contents eval = args->given[EVAL] ? load_evalkey(args) : (contents){0};
    const contents *key = args->given[EVAL] ? &eval : NULL;
    contents a = load_term(args, args->operands[0], key), b = load_term(args, args->operands[1], key);
    if (IS_TFHE_RS(a) || IS_TFHE_RS(b)) {
        check_for_tfhe_rs(args, &a, &b);
        operands in = {0};
        add_operands(&in, args->operands[0], a);
        add_operands(&in, args->operands[1], b);
        calculate(args, &eval, "add", in);
        return;
    }
    add_rows(args, key, &a, &b);
    contents_free(&b);
    contents_free(&a);
    contents_free(&eval);
}
