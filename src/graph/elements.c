/* One pass forwards follows the moves, and one backwards from the outputs finds the uses. */
#include "graph/elements.h"

static void follow_move(tfx_elements *elements, const tfx_typed_node *node, uint32_t *own) {
    const tfhex_graph *graph = elements->graph;
    if (node->kind == TFX_NODE_CONCATENATE) {
        for (size_t part = 0; part < node->operand_count; part++)
            for (size_t i = 0; i < operand_of(graph, node, part)->length; i++)
                *own++ = element_at(elements, node->operands[part], i);
        return;
    }
    for (size_t i = 0; i < node->length; i++)
        own[i] = element_at(elements, node->operands[0],
                            node->kind == TFX_NODE_SLICE    ? node->words[0] + i
                            : node->kind == TFX_NODE_GATHER ? node->words[i]
                                                            : i % operand_of(graph, node, 0)->length);
    for (size_t i = 0; node->kind == TFX_NODE_SCATTER && i < node->word_count; i++)
        own[node->words[i]] = element_at(elements, node->operands[1], i);
}

static void mark(tfx_elements *elements, tfhex_value value, size_t i, bool added) {
    uint8_t *use = &elements->uses[element_at(elements, value, i)];
    *use = added && *use == TFX_UNUSED ? TFX_ADDED_ONCE : TFX_NEEDED;
}

static void mark_operands(tfx_elements *elements, tfhex_value value) {
    const tfx_typed_node *node = node_of(elements->graph, value);
    if (node->kind == TFX_NODE_LINEAR) {
        for (size_t i = 0; i < node->operand_count; i++)
            if (node->operands[i] != TFHEX_NO_VALUE && is_live(elements, value, term_of(node, i).row))
                mark(elements, node->operands[i], term_of(node, i).source, false);
        return;
    }
    for (size_t i = 0; i < node->length; i++)
        for (size_t operand = 0, live = is_live(elements, value, i); live && operand < node->operand_count; operand++)
            for (size_t j = 0, segment = segment_of(elements->graph, node, operand); j < segment; j++)
                mark(elements, node->operands[operand], i * segment + j, is_sum(node));
}

/* Nodes may read one long vector many times over, so a graph's size does not bound the time that marking takes. */
static tfhex_status check_reads(const tfhex_graph *graph) {
    enum { MOST_READS_LOG = 26 };
    size_t reads = 0;
    for (const tfx_typed_node *node = graph->nodes.at; node < graph->nodes.at + graph->nodes.count; node++)
        for (size_t i = 0; i < node->operand_count && !is_move(node) && node->kind != TFX_NODE_LINEAR; i++)
            reads = size_sum(reads, node->length * segment_of(graph, node, i));
    REQUIRE(reads <= (size_t)1 << MOST_READS_LOG, TFHEX_ERROR_LIMIT,
            "the graph's nodes read over the limit of 2^%d elements; run it on more instances with shorter vectors, or "
            "split it",
            MOST_READS_LOG);
    return TFHEX_OK;
}

tfhex_status tfx_elements_find(tfx_elements *elements, const tfhex_graph *graph) {
    elements->graph = graph;
    TRY(check_reads(graph));
    TRY(ALLOCATE(elements->first, graph->nodes.count + 1));
    TRY(ALLOCATE(elements->origins, graph->elements));
    TRY(ALLOCATE(elements->values, graph->elements));
    TRY(ALLOCATE(elements->uses, graph->elements));
    for (uint32_t value = 1, next = 0; value <= graph->nodes.count; value++) {
        const tfx_typed_node *node = node_of(graph, value);
        elements->first[value] = next;
        for (size_t i = 0; i < node->length; i++, next++) {
            elements->origins[next] = next;
            elements->values[next] = value;
        }
        if (is_move(node))
            follow_move(elements, node, elements->origins + elements->first[value]);
    }
    for (const tfx_named_value *out = graph->outputs.at; out < graph->outputs.at + graph->outputs.count; out++)
        for (size_t i = 0; i < node_of(graph, out->value)->length; i++)
            mark(elements, out->value, i, false);
    for (tfhex_value value = (tfhex_value)graph->nodes.count; value > 0; value--)
        mark_operands(elements, value);
    return TFHEX_OK;
}

void tfx_elements_free(tfx_elements *elements) {
    FREE_ALL(elements->first, elements->origins, elements->values, elements->uses);
}
