/* Our format, and the sources and sinks under it. */
#include "files.h"

#include <stdio.h>

tfhex_status any_write(tfhex_sink *sink, any object) {
    switch (object.type) {
    case TFHEX_OBJECT_SECRET:
        return tfhex_secret_write(sink, object.secret);
    case TFHEX_OBJECT_EVALKEY:
        return tfhex_evalkey_write(sink, object.key);
    case TFHEX_OBJECT_PUBLICKEY:
        return tfhex_publickey_write(sink, object.public_key);
    case TFHEX_OBJECT_GRAPH:
        return tfhex_graph_write(sink, object.graph);
    default:
        return tfhex_ciphertext_write(sink, object.ciphertext);
    }
}

tfhex_status any_read(any *object, tfhex_source *source) {
    switch (object->type) {
    case TFHEX_OBJECT_SECRET:
        return tfhex_secret_read(&object->secret, source);
    case TFHEX_OBJECT_EVALKEY:
        return tfhex_evalkey_read(&object->key, source);
    case TFHEX_OBJECT_PUBLICKEY:
        return tfhex_publickey_read(&object->public_key, source);
    case TFHEX_OBJECT_GRAPH:
        return tfhex_graph_read(&object->graph, source);
    default:
        return tfhex_ciphertext_read(&object->ciphertext, source);
    }
}

void any_free(any object) {
    tfhex_secret_free(object.type == TFHEX_OBJECT_SECRET ? object.secret : NULL);
    tfhex_evalkey_free(object.type == TFHEX_OBJECT_EVALKEY ? object.key : NULL);
    tfhex_publickey_free(object.type == TFHEX_OBJECT_PUBLICKEY ? object.public_key : NULL);
    tfhex_graph_free(object.type == TFHEX_OBJECT_GRAPH ? object.graph : NULL);
    tfhex_ciphertext_free(object.type == TFHEX_OBJECT_CIPHERTEXT ? object.ciphertext : NULL);
}

blob bytes_of(any object) {
    tfhex_sink *sink = NULL;
    OK(tfhex_sink_to_memory(&sink));
    OK(any_write(sink, object));
    const size_t size = tfhex_sink_size(sink);
    const blob copy = {memcpy(scratch(size, 1), tfhex_sink_bytes(sink), size), size};
    tfhex_sink_free(sink);
    return copy;
}

blob file_bytes(const char *path) {
    enum { MOST = 1 << 18 };
    FILE *file = fopen(path, "rbe");
    blob whole = {scratch(MOST, 1), 0};
    whole.size = file ? fread(whole.bytes, 1, MOST, file) : 0;
    assert_true(file && fclose(file) == 0 && whole.size < MOST);
    return whole;
}

blob frozen(const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", FROZEN_FILES, name);
    return file_bytes(path);
}

any object_of(tfhex_object type, blob input) {
    tfhex_source *source = NULL;
    any object = {.type = type};
    OK(tfhex_source_from_memory(&source, input.bytes, input.size));
    OK(any_read(&object, source));
    tfhex_source_free(source);
    return object;
}

int trickle(void *rest, void *buffer, size_t size, size_t *count) {
    blob *left = rest;
    const size_t most = 1 + left->size % 997;
    *count = size < most ? size : most;
    *count = *count < left->size ? *count : left->size;
    memcpy(buffer, left->bytes, *count);
    *left = (blob){left->bytes + *count, left->size - *count};
    return 0;
}

tfhex_status try_reading(tfhex_object type, blob input, uint64_t limit) {
    tfhex_source *sources[2] = {NULL};
    tfhex_status statuses[2];
    OK(tfhex_source_from_memory(&sources[0], input.bytes, input.size));
    OK(tfhex_source_from_callback(&sources[1], trickle, &input));
    for (size_t i = 0; i < 2; i++) {
        any object = {.type = type};
        OK(tfhex_source_set_limit(sources[i], limit));
        statuses[i] = any_read(&object, sources[i]);
        assert_true((statuses[i] == TFHEX_OK) == (object.key != NULL));
        any_free(object);
        tfhex_source_free(sources[i]);
    }
    assert_int_equal(statuses[0], statuses[1]);
    return statuses[1];
}

void expect_same(blob a, blob b) {
    assert_int_equal(a.size, b.size);
    assert_true(memcmp(a.bytes, b.bytes, a.size) == 0);
}

int files_suite(void) {
    us = party_new("insecure-test");
    const int failures = object_tests() + refusal_tests() + path_tests() + slice_tests() + group_tests();
    party_free(&us);
    return failures + frozen_tests() + graph_tests();
}
