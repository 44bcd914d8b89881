/* Finds and reads the files of TFHE-rs's published test vectors. */
#include "vectors.h"

#include <cbor.h>
#include <stdio.h>

enum { MAX_FILE_BYTES = 1 << 20 };

const char *vectors_folder(void) {
    const char *chosen = getenv("TFHEX_TEST_VECTORS");
    return chosen ? chosen : DEFAULT_VECTORS;
}

uint64_t *vector_words(const char *set, const char *name, size_t count) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s/%s.cbor", vectors_folder(), set, name);
    FILE *file = fopen(path, "rbe");
    if (!file) {
        fail_msg("cannot open %s", path);
        abort();
    }
    unsigned char *bytes = scratch(MAX_FILE_BYTES, 1);
    const size_t length = fread(bytes, 1, MAX_FILE_BYTES, file);
    (void)fclose(file);

    struct cbor_load_result outcome;
    cbor_item_t *root = cbor_load(bytes, length, &outcome), *data = root;
    assert_int_equal(outcome.error.code, CBOR_ERR_NONE);
    while (cbor_isa_map(data)) /* the words are always a map's first member */
        data = cbor_map_handle(data)[0].value;
    assert_int_equal(cbor_array_size(data), count);
    uint64_t *words = scratch(count, sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = cbor_get_int(cbor_array_handle(data)[i]);
    cbor_decref(&root);
    return words;
}
