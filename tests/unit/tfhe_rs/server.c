/*
 * tfhe-rs-server DEVICE SERVER-KEY SET-FILE CIPHERTEXT...
 *
 * The server for node.js, linked without the client's code. It inverts every bit of every value, and writes value i of
 * FILE to FILE.i. SET-FILE is "-" for a published set.
 */
#include <tfhex.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(tfhex_status status) {
    if (status != TFHEX_OK) {
        (void)fprintf(stderr, "%s\n", tfhex_last_error());
        exit(1);
    }
}

typedef struct server {
    tfhex_tfhe_rs_label *key;
    tfhex_stream *stream;
    tfhex_table *invert_bit, *invert_digit;
} server;

static void write_inverse(const server *at, const tfhex_batch *digits, tfhex_tfhe_rs_value value, const char *path) {
    tfhex_batch *batch = NULL;
    tfhex_term *terms = calloc(value.rows, sizeof *terms);
    for (size_t row = 0; terms && row < value.rows; row++)
        terms[row] = (tfhex_term){row, 1, digits, value.first + row};
    check(tfhex_batch_new(at->stream, &batch, TFHEX_LWE, 0));
    check(tfhex_linear(at->stream, batch, value.rows, terms, value.rows));
    check(tfhex_lookup(at->stream, batch, batch, value.type == TFHEX_TFHE_RS_BOOL ? at->invert_bit : at->invert_digit));

    tfhex_ciphertext *result = NULL;
    tfhex_sink *sink = NULL;
    value.first = 0;
    check(tfhex_batch_download(at->stream, &result, batch));
    check(tfhex_sink_to_path(&sink, path, TFHEX_OVERWRITE_PUBLIC));
    check(tfhex_tfhe_rs_ciphertext_write(sink, result, &value, at->key));
    check(tfhex_sink_commit(sink));
    tfhex_sink_free(sink);
    tfhex_ciphertext_free(result);
    tfhex_batch_free(batch);
    free(terms);
}

static void serve(const server *at, const char *path) {
    tfhex_source *source = NULL;
    tfhex_ciphertext *ciphertext = NULL;
    tfhex_tfhe_rs_label *label = NULL;
    tfhex_batch *digits = NULL;
    check(tfhex_source_from_path(&source, path));
    check(tfhex_tfhe_rs_ciphertext_read(&ciphertext, &label, source, at->key));
    check(tfhex_tfhe_rs_upload(at->stream, &digits, ciphertext, label));
    for (size_t i = 0; i < tfhex_tfhe_rs_label_values(label); i++) {
        tfhex_tfhe_rs_value value;
        char out[4096];
        check(tfhex_tfhe_rs_label_value(&value, label, i));
        (void)snprintf(out, sizeof out, "%s.%zu", path, i);
        write_inverse(at, digits, value, out);
    }
    tfhex_batch_free(digits);
    tfhex_tfhe_rs_label_free(label);
    tfhex_ciphertext_free(ciphertext);
    tfhex_source_free(source);
}

static tfhex_table *inversion(const tfhex_context *context, size_t count) {
    uint64_t entries[16];
    for (size_t x = 0; x < count && x < 16; x++)
        entries[x] = count - 1 - x;
    tfhex_table *table = NULL;
    check(tfhex_table_new(&table, context, count <= 16 ? entries : NULL, count));
    return table;
}

int main(int argc, char **argv) {
    if (argc < 4)
        return 2;
    server at = {0};
    tfhex_params *set = NULL;
    tfhex_source *source = NULL;
    tfhex_evalkey *key = NULL;
    tfhex_context *context = NULL;
    double base = 0;
    if (strcmp(argv[3], "-") != 0)
        check(tfhex_params_load(&set, argv[3]));
    check(tfhex_source_from_path(&source, argv[2]));
    check(tfhex_tfhe_rs_evalkey_read(&key, &at.key, source, set));
    check(tfhex_context_new(&context, key, argv[1]));
    check(tfhex_stream_new(&at.stream, context));
    check(tfhex_params_get(&base, tfhex_evalkey_params(key), "message_modulus"));
    at.invert_bit = inversion(context, 2);
    at.invert_digit = inversion(context, (size_t)base);
    printf("%s on %s\n", tfhex_params_name(tfhex_evalkey_params(key)), tfhex_context_engine(context));
    for (int i = 4; i < argc; i++)
        serve(&at, argv[i]);
    tfhex_table_free(at.invert_bit);
    tfhex_table_free(at.invert_digit);
    tfhex_stream_free(at.stream);
    tfhex_context_free(context);
    tfhex_tfhe_rs_label_free(at.key);
    tfhex_evalkey_free(key);
    tfhex_source_free(source);
    tfhex_params_free(set);
    return 0;
}
