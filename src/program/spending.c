/* Counts the words that building a graph goes through, and holds them to the limit. */
#include "program/nodes.h"

void tfx_graph_limit(tfx_graph *graph) { graph->most_spent = (size_t)1 << TFX_SPENDING_LOG; }

size_t tfx_graph_spent(const tfx_graph *graph) { return graph->spent; }

tfhex_status tfx_graph_spend(tfx_graph *graph, size_t words) {
    graph->spent = size_sum(graph->spent, words);
    REQUIRE(graph->spent <= graph->most_spent, TFHEX_ERROR_LIMIT,
            "planning the graph is over the limit of 2^%d words; run it on more instances with shorter vectors, or "
            "split it",
            TFX_SPENDING_LOG);
    return TFHEX_OK;
}
