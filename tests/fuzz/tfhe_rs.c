/* TFHE-rs's objects in a row. Each is read with the keys before it, and those with no key for their labels. */
#include "fuzz.h"

#include <tfhex/tfhe_rs.h>

enum { MOST_ROWS = 8 };

typedef struct session {
    party keys;
    tfhex_tfhe_rs_label *key;
} session;

static void use_values(const session *known, const tfhex_ciphertext *rows, const tfhex_tfhe_rs_label *label) {
    tfhex_batch *batch = NULL;
    if (known->keys.stream && tfhex_ciphertext_rows(rows) <= MOST_ROWS)
        (void)tfhex_tfhe_rs_upload(known->keys.stream, &batch, rows, label);
    tfhex_batch_free(batch);
    tfhex_sink *sink = NULL;
    tfhex_tfhe_rs_value value;
    MUST(tfhex_sink_to_memory(&sink));
    if (tfhex_tfhe_rs_label_value(&value, label, 0) == TFHEX_OK &&
        tfhex_tfhe_rs_ciphertext_write(sink, rows, &value, known->key) == TFHEX_OK) {
        tfhex_source *source = NULL;
        tfhex_ciphertext *copy = NULL;
        MUST(tfhex_source_from_memory(&source, tfhex_sink_bytes(sink), tfhex_sink_size(sink)));
        MUST(tfhex_tfhe_rs_ciphertext_read(&copy, NULL, source, known->key));
        CHECK(tfhex_ciphertext_word_count(copy) == tfhex_ciphertext_word_count(rows));
        CHECK(memcmp(tfhex_ciphertext_words(copy), tfhex_ciphertext_words(rows),
                     tfhex_ciphertext_word_count(rows) * sizeof(uint64_t)) == 0);
        tfhex_ciphertext_free(copy);
        tfhex_source_free(source);
    }
    tfhex_sink_free(sink);
}

static bool read_next(session *known, tfhex_source *source) {
    tfhex_format format = TFHEX_FORMAT_TFHE_RS;
    tfhex_object object = TFHEX_OBJECT_NONE;
    if (tfhex_source_peek(&format, &object, source) != TFHEX_OK)
        return false;
    const tfhex_params *params = tfhex_secret_params(known->keys.secret);
    tfhex_tfhe_rs_label *label = NULL;
    tfhex_evalkey *key = NULL;
    tfhex_publickey *public_key = NULL;
    tfhex_ciphertext *rows = NULL;
    tfhex_status status = TFHEX_OK;
    if (object == TFHEX_OBJECT_SECRET && !params)
        status = tfhex_tfhe_rs_secret_read(&known->keys.secret, &label, source);
    else if (object == TFHEX_OBJECT_EVALKEY)
        status = tfhex_tfhe_rs_evalkey_read(&key, &label, source, params);
    else if (object == TFHEX_OBJECT_PUBLICKEY && params)
        status = tfhex_tfhe_rs_publickey_read(&public_key, &label, source, params);
    else if (known->key)
        status = tfhex_tfhe_rs_ciphertext_read(&rows, &label, source, known->key);
    else
        status = tfhex_tfhe_rs_label_read(&label, source);
    CHECK((status == TFHEX_OK) == (label != NULL));

    if (known->keys.secret && !params)
        use_secret(known->keys.secret);
    if (key)
        use_evalkey(&known->keys, key);
    if (public_key)
        use_publickey(&known->keys, public_key);
    if (rows) {
        use_ciphertext(&known->keys, rows);
        use_values(known, rows, label);
    }
    if (!known->key && (key || known->keys.secret))
        known->key = label;
    else
        tfhex_tfhe_rs_label_free(label);
    tfhex_ciphertext_free(rows);
    tfhex_publickey_free(public_key);
    tfhex_evalkey_free(key);
    return status == TFHEX_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    session known = {0};
    tfhex_source *source = source_over(data, size);
    while (read_next(&known, source))
        ;
    tfhex_source_free(source);
    tfhex_tfhe_rs_label_free(known.key);
    party_free(&known.keys);
    return 0;
}
