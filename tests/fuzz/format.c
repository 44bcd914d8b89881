/* One object in our format, used with the frozen keys. */
#include "fuzz.h"

static party frozen;
static tfhex_ciphertext *compact;

static void open_frozen(void) {
    tfhex_source *sources[3] = {NULL};
    tfhex_evalkey *key = NULL;
    MUST(tfhex_source_from_path(&sources[0], FROZEN_FILES "/classic.secret"));
    MUST(tfhex_source_from_path(&sources[1], FROZEN_FILES "/extended.eval"));
    MUST(tfhex_source_from_path(&sources[2], FROZEN_FILES "/compact.rows"));
    MUST(tfhex_secret_read(&frozen.secret, sources[0]));
    MUST(tfhex_evalkey_read(&key, sources[1]));
    MUST(tfhex_ciphertext_read(&compact, sources[2]));
    use_evalkey(&frozen, key);
    CHECK(frozen.stream);
    tfhex_evalkey_free(key);
    for (size_t i = 0; i < 3; i++)
        tfhex_source_free(sources[i]);
}

/* Whatever can be read whole can be read in slices, to the same words. */
static void slice(tfhex_source *source, const tfhex_ciphertext *whole) {
    tfhex_slicer *slicer = NULL;
    tfhex_ciphertext *rows = NULL;
    CHECK(tfhex_slicer_read(&slicer, source) == TFHEX_OK || !whole);
    if (whole) {
        MUST(tfhex_slicer_get(&rows, slicer, 0, tfhex_slicer_rows(slicer)));
        const size_t count = tfhex_ciphertext_word_count(whole);
        CHECK(tfhex_ciphertext_word_count(rows) == count);
        CHECK(memcmp(tfhex_ciphertext_words(rows), tfhex_ciphertext_words(whole), count * sizeof(uint64_t)) == 0);
    }
    tfhex_ciphertext_free(rows);
    tfhex_slicer_free(slicer);
}

/* A reader that finds another kind of object consumes nothing, so each is tried until one knows it. */
static void read_and_use(blob file) {
    tfhex_source *source = source_over(file.bytes, file.size);
    party own = {0};
    tfhex_evalkey *key = NULL;
    tfhex_publickey *public_key = NULL;
    tfhex_ciphertext *rows = NULL;
    (void)(tfhex_secret_read(&own.secret, source) == TFHEX_ERROR_FOREIGN &&
           tfhex_evalkey_read(&key, source) == TFHEX_ERROR_FOREIGN &&
           tfhex_publickey_read(&public_key, source) == TFHEX_ERROR_FOREIGN && tfhex_ciphertext_read(&rows, source));
    if (own.secret)
        use_secret(own.secret);
    if (key)
        use_evalkey(&own, key);
    if (own.secret || key)
        use_ciphertext(&own, compact);
    if (public_key)
        use_publickey(&frozen, public_key);
    if (rows)
        use_ciphertext(&frozen, rows);
    tfhex_source_free(source);
    slice(source = source_over(file.bytes, file.size), rows);
    tfhex_source_free(source);
    tfhex_ciphertext_free(rows);
    tfhex_publickey_free(public_key);
    tfhex_evalkey_free(key);
    party_free(&own);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!compact)
        open_frozen();
    const blob file = mended_copy(data, size);
    read_and_use(file);
    free(file.bytes);
    return 0;
}
