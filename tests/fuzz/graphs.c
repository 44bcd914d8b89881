/* A graph's file, which is compiled and run with a frozen key. */
#include "fuzz.h"

static party frozen;

static void open_frozen(void) {
    tfhex_source *source = NULL;
    tfhex_evalkey *key = NULL;
    MUST(tfhex_source_from_path(&source, FROZEN_FILES "/classic.eval"));
    MUST(tfhex_evalkey_read(&key, source));
    use_evalkey(&frozen, key);
    CHECK(frozen.stream);
    tfhex_evalkey_free(key);
    tfhex_source_free(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!frozen.stream)
        open_frozen();
    const blob file = mended_copy(data, size);
    tfhex_source *source = source_over(file.bytes, file.size);
    tfhex_graph *graph = NULL;
    if (tfhex_graph_read(&graph, source) == TFHEX_OK)
        use_graph(&frozen, graph);
    tfhex_graph_free(graph);
    tfhex_source_free(source);
    free(file.bytes);
    return 0;
}
