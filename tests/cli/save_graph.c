/*
 * save-graph FILE OUTPUTS: saves a graph of two u4 inputs, for tests/cli/run. Its outputs are the first OUTPUTS of
 * a + b, a < b, and a lookup that no set can do.
 */
#include <err.h>
#include <stdlib.h>
#include <tfhex.h>

#define CHECK(call) ((call) == TFHEX_OK ? (void)0 : errx(1, "%s", tfhex_last_error()))

int main(int argc, char **argv) {
    const tfhex_type u4 = {TFHEX_UNSIGNED, 4};
    tfhex_graph *graph = NULL;
    tfhex_sink *sink = NULL;
    tfhex_value a = 0, b = 0, results[3] = {0};
    if (argc != 3)
        errx(2, "give a file and a number of outputs");
    CHECK(tfhex_graph_new(&graph));
    CHECK(tfhex_graph_input(graph, &a, u4, 1, "a"));
    CHECK(tfhex_graph_input(graph, &b, u4, 1, "b\nobject: forged"));
    CHECK(tfhex_graph_apply(graph, &results[0], TFHEX_ADD, a, b));
    CHECK(tfhex_graph_apply(graph, &results[1], TFHEX_LESS, a, b));
    CHECK(tfhex_graph_cast(graph, &results[2], a, (tfhex_type){TFHEX_UNTYPED, 0}));
    CHECK(tfhex_graph_lookup(graph, &results[2], results[2], (int64_t[]){1, 0}, 2));
    for (long i = 0; i < 3 && i < strtol(argv[2], NULL, 10); i++)
        CHECK(tfhex_graph_output(graph, results[i], NULL));
    CHECK(tfhex_sink_to_path(&sink, argv[1], TFHEX_OVERWRITE_PUBLIC));
    CHECK(tfhex_graph_write(sink, graph));
    CHECK(tfhex_sink_commit(sink));
    tfhex_sink_free(sink);
    tfhex_graph_free(graph);
}
