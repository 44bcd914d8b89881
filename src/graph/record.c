/* Storing a graph's nodes and outputs, and saying what they are. */
#include "graph/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

tfhex_status tfhex_graph_new(tfhex_graph **graph) {
    CLEAR_OUTPUT(graph);
    return ALLOCATE(*graph, 1);
}

void tfhex_graph_free(tfhex_graph *graph) {
    if (!graph)
        return;
    tfx_free_all(graph->blocks.at, graph->blocks.count);
    for (size_t i = 0; i < graph->circuits.count; i++)
        tfhex_circuit_free(graph->circuits.at[i]);
    for (size_t i = 0; i <= TFHEX_GATE_MUX; i++)
        tfhex_circuit_free(graph->gates[i]);
    tfx_pool_free(&graph->names);
    FREE_ALL(graph->nodes.at, graph->inputs.at, graph->outputs.at, (void *)graph->blocks.at, (void *)graph->circuits.at,
             graph);
}

/* Points `copy` at a copy of `bytes` bytes, which lasts as long as the graph. */
static tfhex_status keep(const void **copy, tfhex_graph *graph, const void *from, size_t bytes) {
    unsigned char *block = NULL;
    if (bytes) {
        TRY(RESERVE(graph->blocks, graph->blocks.count + 1));
        TRY(ALLOCATE(block, bytes));
        graph->blocks.at[graph->blocks.count++] = memcpy(block, from, bytes);
    }
    *copy = block;
    return TFHEX_OK;
}

/* Keeps the name of an input or an output, and marks it as taken. That cannot be undone, so a call does it last. */
static tfhex_status take_name(const char **kept, tfhex_graph *graph, const char *name, bool is_output) {
    const size_t length = name ? strnlen(name, TFHEX_GRAPH_MAX_NAME + 1) : 0, taken = graph->names.ends.count;
    *kept = "";
    if (!length)
        return TFHEX_OK;
    REQUIRE(length <= TFHEX_GRAPH_MAX_NAME, TFHEX_ERROR_LIMIT, "a name is over the limit of %d bytes; shorten it",
            TFHEX_GRAPH_MAX_NAME);
    int64_t words[TFHEX_GRAPH_MAX_NAME / 8 + 2] = {is_output};
    memcpy(words + 1, name, length);
    const void *copy = NULL;
    uint32_t number = 0;
    TRY(keep(&copy, graph, name, length + 1));
    TRY(tfx_pool_add(&number, &graph->names, words, 1 + divide_up(length, 8)));
    REQUIRE(number == taken, TFHEX_ERROR_ARGUMENT, "the graph already has an %s named \"%s\"; choose another name",
            is_output ? "output" : "input", name);
    *kept = copy;
    return TFHEX_OK;
}

static tfhex_status check_room(const tfhex_graph *graph, size_t values, size_t elements) {
    REQUIRE(graph->wraps_circuit || values <= TFHEX_GRAPH_MAX_VALUES, TFHEX_ERROR_LIMIT,
            "the graph is over the limit of %d values or outputs; use longer vectors, or split it",
            TFHEX_GRAPH_MAX_VALUES);
    REQUIRE(elements <= TFHEX_GRAPH_MAX_ELEMENTS, TFHEX_ERROR_LIMIT,
            "the graph is over the limit of %d elements; run it on more instances with shorter vectors, or split it",
            TFHEX_GRAPH_MAX_ELEMENTS);
    return TFHEX_OK;
}

tfhex_status tfx_record_append(tfhex_graph *graph, tfhex_value *out, tfx_typed_node node, const tfhex_type *types) {
    const size_t elements = size_sum(graph->elements, size_product(node.results, node.length));
    const void *operands = NULL, *words = NULL;
    TRY(check_room(graph, graph->nodes.count + node.results, elements));
    TRY(RESERVE(graph->nodes, graph->nodes.count + node.results));
    TRY(RESERVE(graph->inputs, graph->inputs.count + 1));
    TRY(keep(&operands, graph, node.operands, node.operand_count * sizeof *node.operands));
    TRY(keep(&words, graph, node.words, node.word_count * sizeof *node.words));
    TRY(take_name(&node.name, graph, node.kind == TFX_NODE_INPUT ? node.name : NULL, false));
    node.operands = operands;
    node.words = words;
    node.type = types[0];
    graph->elements = elements;
    graph->nodes.at[graph->nodes.count++] = node;
    *out = (tfhex_value)graph->nodes.count;
    if (node.kind == TFX_NODE_INPUT)
        graph->inputs.at[graph->inputs.count++] = (tfx_named_value){*out, node.name};
    for (size_t i = 1; i < node.results; i++)
        graph->nodes.at[graph->nodes.count++] =
            (tfx_typed_node){.kind = TFX_NODE_RESULT, .type = types[i], .length = node.length, .name = ""};
    return TFHEX_OK;
}

tfhex_status tfx_check_value(const tfhex_graph *graph, tfhex_value value) {
    REQUIRE(value != TFHEX_NO_VALUE, TFHEX_ERROR_ARGUMENT, "an operand is TFHEX_NO_VALUE, but this call needs it");
    REQUIRE(value <= graph->nodes.count, TFHEX_ERROR_ARGUMENT,
            "this graph has no value %" PRIu32 "; use those that its own calls gave", value);
    return TFHEX_OK;
}

tfhex_status tfhex_graph_output(tfhex_graph *graph, tfhex_value value, const char *name) {
    REQUIRE_GIVEN(graph);
    TRY(tfx_check_value(graph, value));
    const size_t elements = graph->output_elements + node_of(graph, value)->length;
    TRY(check_room(graph, graph->outputs.count + 1, elements));
    TRY(RESERVE(graph->outputs, graph->outputs.count + 1));
    TRY(take_name(&name, graph, name, true));
    graph->outputs.at[graph->outputs.count++] = (tfx_named_value){value, name};
    graph->output_elements = elements;
    return TFHEX_OK;
}

tfhex_status tfhex_graph_describe(tfhex_value_info *info, const tfhex_graph *graph, tfhex_value value) {
    REQUIRE_GIVEN(info);
    REQUIRE_GIVEN(graph);
    TRY(tfx_check_value(graph, value));
    const tfx_typed_node *node = node_of(graph, value);
    const bool ranged = node->kind == TFX_NODE_INPUT && node->word_count;
    *info = (tfhex_value_info){node->type, node->length, node->name, ranged ? (int64_t)node->words[0] : 0,
                               ranged ? (int64_t)node->words[1] : 0};
    return TFHEX_OK;
}

size_t tfhex_graph_inputs(const tfhex_graph *graph) { return graph ? graph->inputs.count : 0; }

size_t tfhex_graph_outputs(const tfhex_graph *graph) { return graph ? graph->outputs.count : 0; }

tfhex_status tfhex_graph_describe_input(tfhex_value_info *info, const tfhex_graph *graph, size_t index) {
    REQUIRE_GIVEN(graph);
    REQUIRE(index < graph->inputs.count, TFHEX_ERROR_ARGUMENT, "there is no input %zu in a graph that has %zu", index,
            graph->inputs.count);
    return tfhex_graph_describe(info, graph, graph->inputs.at[index].value);
}

tfhex_status tfhex_graph_describe_output(tfhex_value_info *info, const tfhex_graph *graph, size_t index) {
    REQUIRE_GIVEN(graph);
    REQUIRE(index < graph->outputs.count, TFHEX_ERROR_ARGUMENT, "there is no output %zu in a graph that has %zu", index,
            graph->outputs.count);
    TRY(tfhex_graph_describe(info, graph, graph->outputs.at[index].value));
    info->name = graph->outputs.at[index].name;
    return TFHEX_OK;
}
