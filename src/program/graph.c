/* Making and freeing a graph, and declaring its inputs and outputs. */
#include "program/nodes.h"

#include "params/noise.h"

#include <stdlib.h>

tfhex_status tfx_graph_new(tfx_graph **graph, const tfhex_params *params) {
    tfx_graph *made = NULL;
    *graph = NULL;
    TRY(ALLOCATE(made, 1));
    made->params = *params;
    made->most_spent = SIZE_MAX;
    made->space = (int64_t)tfhex_params_space(params);
    made->lookup_variance = tfx_bootstrap_variance(params);
    made->stage_variance = tfx_lookup_variance(params, 0);
    (void)graph_constant(made, 0); /* the first value is TFX_ZERO */
    const tfhex_status status = made->status;
    if (status == TFHEX_OK)
        *graph = made;
    else
        tfx_graph_free(made);
    return status;
}

void tfx_graph_free(tfx_graph *graph) {
    if (!graph)
        return;
    for (size_t i = 0; i < graph->arrays.count; i++)
        free(graph->arrays.at[i]);
    FREE_ALL((void *)graph->arrays.at, graph->nodes.at, graph->records.at, graph->inputs.at, graph->outputs.at,
             graph->list.at, graph->entries.at, graph->composed.at);
    tfx_pool_free(&graph->values);
    tfx_pool_free(&graph->tables);
    free(graph);
}

tfhex_status tfx_graph_status(const tfx_graph *graph) { return graph->status; }

bool tfx_graph_note(tfx_graph *graph, tfhex_status status) {
    if (graph->status == TFHEX_OK)
        graph->status = status;
    return status == TFHEX_OK;
}

size_t tfx_graph_size(const tfx_graph *graph) { return graph->nodes.count; }

tfx_value *tfx_graph_array(tfx_graph *graph, size_t count) {
    tfx_value *array = NULL;
    if (!graph->status && tfx_graph_note(graph, tfx_graph_spend(graph, size_sum(count, TFX_ENTRY_WORDS))) &&
        tfx_graph_note(graph, RESERVE(graph->arrays, graph->arrays.count + 1)) &&
        tfx_graph_note(graph, ALLOCATE(array, count)))
        graph->arrays.at[graph->arrays.count++] = array;
    return array;
}

tfx_value tfx_graph_input(tfx_graph *graph, size_t operand, size_t row, int64_t min, int64_t max, double weight) {
    tfx_port port = {(uint32_t)operand, (uint32_t)row, TFX_ZERO, {min, max, 1, weight, 0}};
    const tfx_graph_node node = {.operand = port.batch, .row = port.row};
    const bool added = !graph->status &&
                       tfx_graph_note(graph, tfx_graph_add_node(&port.value, graph, node, port.bounds)) &&
                       tfx_graph_note(graph, APPEND(graph->inputs, port));
    return added ? port.value : TFX_ZERO;
}

void tfx_graph_output(tfx_graph *graph, size_t result, tfx_value value) {
    const tfx_port port = {.batch = (uint32_t)result, .value = value, .bounds = value_bounds(graph, value)};
    if (!graph->status && tfx_graph_note(graph, tfx_graph_spend(graph, (size_t)3 * TFX_ENTRY_WORDS)))
        graph->status = APPEND(graph->outputs, port);
}
