/*
 * The rules of each kind of node: which operands, codes and words it takes, and the type and length that it then has.
 * All that does not depend on a parameter set is checked here, so compiling can trust a graph's shape.
 */
#include "circuit/encoding.h"
#include "graph/record.h"
#include "integer/types.h"
#include "program/graph.h"

#include <inttypes.h>

enum { ANY = -1, MOST_BITS_IN_A_ROW = 16 };

static const tfhex_type ROWS = {TFHEX_UNTYPED, 0};

static tfhex_status check_type(tfhex_type type) {
    REQUIRE(type.encoding >= TFHEX_UNSIGNED && type.encoding <= TFHEX_WIRES, TFHEX_ERROR_ARGUMENT,
            "a type's encoding is TFHEX_UNSIGNED, TFHEX_SIGNED or TFHEX_WIRES, not %d", (int)type.encoding);
    REQUIRE(type.bits > 0 && type.bits <= TFHEX_TYPE_MAX_BITS, TFHEX_ERROR_ARGUMENT,
            "a type has 1 to %d bits, not %" PRIu32, TFHEX_TYPE_MAX_BITS, type.bits);
    return TFHEX_OK;
}

static tfhex_status check_magnitude(uint64_t word, const char *what) {
    REQUIRE((int64_t)word >= -TFX_REACH && (int64_t)word <= TFX_REACH, TFHEX_ERROR_LIMIT,
            "%s of %" PRId64 " is over the limit of 2^30 in magnitude", what, (int64_t)word);
    return TFHEX_OK;
}

static tfhex_status check_place(uint64_t place, size_t length) {
    REQUIRE(place < length, TFHEX_ERROR_ARGUMENT, "there is no place %" PRIu64 " in a vector of length %zu", place,
            length);
    return TFHEX_OK;
}

static tfhex_status check_same_type(tfhex_type a, tfhex_type b) {
    REQUIRE(type_equal(a, b), TFHEX_ERROR_ARGUMENT,
            "an operand is %s where %s is needed; convert it with tfhex_graph_cast", tfx_name_type(a).text,
            tfx_name_type(b).text);
    return TFHEX_OK;
}

/* Fails unless the node has that many operands and words. Either may be ANY. */
static tfhex_status check_counts(const tfx_typed_node *node, ptrdiff_t operands, ptrdiff_t words) {
    REQUIRE(operands == ANY || node->operand_count == (size_t)operands, TFHEX_ERROR_ARGUMENT,
            "this takes %td operands, not %zu", operands, node->operand_count);
    REQUIRE(words == ANY || node->word_count == (size_t)words, TFHEX_ERROR_ARGUMENT, "this takes %td words, not %zu",
            words, node->word_count);
    return TFHEX_OK;
}

/* Gives a node that works element by element the length of its operands. */
static tfhex_status match_lengths(tfx_typed_node *node, const tfhex_graph *graph) {
    node->length = 1;
    for (size_t i = 0; i < node->operand_count; i++) {
        const size_t length = operand_of(graph, node, i)->length;
        REQUIRE(length == 1 || node->length == 1 || length == node->length, TFHEX_ERROR_ARGUMENT,
                "the operands have the lengths %zu and %zu; give each the same, or 1 to serve all", node->length,
                length);
        node->length = larger(node->length, length);
    }
    return TFHEX_OK;
}

static tfhex_status check_input(const tfx_typed_node *node) {
    if (!type_equal(node->type, ROWS)) {
        TRY(check_type(node->type));
        return check_counts(node, 0, 0);
    }
    REQUIRE(node->word_count, TFHEX_ERROR_ARGUMENT, "untyped rows need a range; add them with tfhex_graph_input_rows");
    TRY(check_counts(node, 0, 2));
    TRY(check_magnitude(node->words[0], "a minimum"));
    TRY(check_magnitude(node->words[1], "a maximum"));
    REQUIRE((int64_t)node->words[0] <= (int64_t)node->words[1], TFHEX_ERROR_ARGUMENT, "`min` is greater than `max`");
    return TFHEX_OK;
}

static tfhex_status check_constant(tfx_typed_node *node) {
    TRY(check_counts(node, 0, ANY));
    TRY(check_type(node->type));
    const size_t each = type_words(node->type);
    REQUIRE(node->word_count % each == 0, TFHEX_ERROR_ARGUMENT,
            "a value of %s takes %zu words, and %zu is not a multiple of that", tfx_name_type(node->type).text, each,
            node->word_count);
    for (size_t first = 0; first < node->word_count; first += each)
        REQUIRE(!tfx_stray_bits(node->type, node->words + first), TFHEX_ERROR_RANGE,
                "a clear value lies outside the range of %s; reduce it, or use a wider type",
                tfx_name_type(node->type).text);
    node->length = node->word_count / each;
    return TFHEX_OK;
}

/* Rows have no place in integer operations, and a graph's cure for that differs from a batch's. */
static tfhex_status check_integers(const tfx_typed_node *node, const tfhex_graph *graph) {
    for (size_t i = 0; i < node->operand_count; i++)
        REQUIRE(!type_equal(operand_of(graph, node, i)->type, ROWS), TFHEX_ERROR_ARGUMENT,
                "value %" PRIu32 " is untyped rows; give it a type with tfhex_graph_cast", node->operands[i]);
    return TFHEX_OK;
}

static tfhex_status check_operation(tfx_typed_node *node, const tfhex_graph *graph) {
    TRY(check_counts(node, node->operand_count > 1 ? 2 : 1, 0));
    TRY(check_integers(node, graph));
    const bool constant = operand_of(graph, node, 0)->kind == TFX_NODE_CONSTANT ||
                          operand_of(graph, node, node->operand_count - 1)->kind == TFX_NODE_CONSTANT;
    TRY(tfx_operation_type(&node->type, (tfhex_operation)node->code, operand_of(graph, node, 0)->type,
                           node->operand_count > 1 ? &operand_of(graph, node, 1)->type : NULL, constant,
                           TFX_GRAPH_CAST));
    if (node->kind == TFX_NODE_OVERFLOWING) {
        TRY(tfx_check_overflowing((tfhex_operation)node->code));
        node->results = 2;
    }
    return match_lengths(node, graph);
}

static tfhex_status check_select(tfx_typed_node *node, const tfhex_graph *graph) {
    TRY(check_counts(node, 3, 0));
    TRY(check_integers(node, graph));
    node->type = operand_of(graph, node, 0)->type;
    TRY(tfx_check_select(operand_of(graph, node, 2)->type, node->type, operand_of(graph, node, 1)->type,
                         TFX_GRAPH_CAST));
    return match_lengths(node, graph);
}

static tfhex_status check_cast(tfx_typed_node *node, const tfhex_graph *graph) {
    TRY(check_counts(node, 1, 0));
    const tfhex_type from = operand_of(graph, node, 0)->type;
    if (type_equal(node->type, ROWS)) {
        REQUIRE(from.bits > 0 && from.bits <= MOST_BITS_IN_A_ROW, TFHEX_ERROR_ARGUMENT,
                "`in` is %s, but only a type of up to %d bits can become a row", tfx_name_type(from).text,
                MOST_BITS_IN_A_ROW);
    } else {
        TRY(check_type(node->type));
        TRY(tfx_check_integer(node->type, "type"));
        TRY(type_equal(from, ROWS) ? TFHEX_OK : tfx_check_integer(from, "in"));
    }
    return match_lengths(node, graph);
}

static tfhex_status check_reduce(tfx_typed_node *node, const tfhex_graph *graph) {
    TRY(check_counts(node, 1, 1));
    TRY(check_integers(node, graph));
    const tfx_typed_node *in = operand_of(graph, node, 0);
    const size_t segment = node->words[0] ? node->words[0] : in->length;
    TRY(tfx_check_integer(in->type, "in"));
    REQUIRE(node->code <= TFHEX_REDUCE_COUNT, TFHEX_ERROR_ARGUMENT, "there is no reduction %d; use a tfhex_reduction",
            (int)node->code);
    REQUIRE(in->length % segment == 0, TFHEX_ERROR_ARGUMENT, "segments of %zu do not make up a vector of length %zu",
            segment, in->length);
    node->length = in->length / segment;
    if (node->code <= TFHEX_REDUCE_MAX || node->code == TFHEX_REDUCE_ANY || node->code == TFHEX_REDUCE_ALL) {
        node->type = node->code <= TFHEX_REDUCE_MAX ? in->type : TFX_TRUTH;
        return TFHEX_OK;
    }
    TRY(check_type(node->type));
    TRY(tfx_check_integer(node->type, "type"));
    const size_t most = segment - (node->code != TFHEX_REDUCE_COUNT);
    REQUIRE(!most || floor_log2(most) + (node->type.encoding == TFHEX_SIGNED) < node->type.bits, TFHEX_ERROR_RANGE,
            "the result can reach %zu, which %s cannot hold; use a wider type", most, tfx_name_type(node->type).text);
    return TFHEX_OK;
}

static tfhex_status check_gate(tfx_typed_node *node, tfhex_graph *graph) {
    tfx_cell cell;
    TRY(tfx_gate_cell(&cell, (tfhex_gate)node->code));
    TRY(check_counts(node, cell.count, 0));
    node->type = (tfhex_type){TFHEX_WIRES, (uint32_t)larger(operand_of(graph, node, 0)->type.bits, 1)};
    for (size_t i = 0; i < node->operand_count; i++)
        TRY(check_same_type(operand_of(graph, node, i)->type, node->type));
    if (!graph->gates[node->code])
        TRY(tfx_gate_circuit(&graph->gates[node->code], (tfhex_gate)node->code));
    node->circuit = graph->gates[node->code];
    return match_lengths(node, graph);
}

static tfhex_status check_lookup(tfx_typed_node *node, const tfhex_graph *graph) {
    TRY(check_counts(node, 1, ANY));
    TRY(check_same_type(operand_of(graph, node, 0)->type, node->type = ROWS));
    REQUIRE(node->word_count, TFHEX_ERROR_ARGUMENT, "a table has at least one entry");
    for (size_t i = 0; i < node->word_count; i++)
        TRY(check_magnitude(node->words[i], "an entry"));
    return match_lengths(node, graph);
}

static tfhex_status check_linear(tfx_typed_node *node, const tfhex_graph *graph) {
    TRY(check_counts(node, ANY, (ptrdiff_t)(TFX_TERM_WORDS * node->operand_count)));
    node->type = ROWS;
    for (size_t i = 0; i < node->operand_count; i++) {
        const tfhex_graph_term term = term_of(node, i);
        TRY(check_place(term.row, node->length));
        TRY(check_magnitude((uint64_t)term.weight, "a weight"));
        if (term.value != TFHEX_NO_VALUE) {
            TRY(check_same_type(node_of(graph, term.value)->type, ROWS));
            TRY(check_place(term.source, node_of(graph, term.value)->length));
        }
    }
    return TFHEX_OK;
}

static tfhex_status check_move(tfx_typed_node *node, const tfhex_graph *graph) {
    REQUIRE(node->operand_count, TFHEX_ERROR_ARGUMENT, "this takes at least one operand");
    const size_t length = operand_of(graph, node, 0)->length;
    size_t total = 0;
    node->type = operand_of(graph, node, 0)->type;
    for (size_t i = 0; i < node->operand_count; i++) {
        TRY(check_same_type(operand_of(graph, node, i)->type, node->type));
        total = size_sum(total, operand_of(graph, node, i)->length);
    }
    for (size_t i = 0; i < node->word_count; i++)
        TRY(check_place(node->words[i], length));
    switch (node->kind) {
    case TFX_NODE_SLICE:
        TRY(check_counts(node, 1, 1));
        REQUIRE(node->length <= length - node->words[0], TFHEX_ERROR_ARGUMENT,
                "a vector of length %zu does not have %zu elements from place %" PRIu64 " on", length, node->length,
                node->words[0]);
        return TFHEX_OK;
    case TFX_NODE_GATHER:
        node->length = node->word_count;
        return check_counts(node, 1, ANY);
    case TFX_NODE_SCATTER:
        TRY(check_counts(node, 2, ANY));
        REQUIRE(total - length == 1 || total - length == node->word_count, TFHEX_ERROR_ARGUMENT,
                "`updates` has %zu elements for %zu places; give one for all, or one for each", total - length,
                node->word_count);
        node->length = length;
        return TFHEX_OK;
    case TFX_NODE_CONCATENATE:
        node->length = total;
        return check_counts(node, ANY, 0);
    default:
        REQUIRE(node->length % length == 0, TFHEX_ERROR_ARGUMENT,
                "a vector of length %zu cannot be repeated to the length %zu; use a multiple", length, node->length);
        return check_counts(node, 1, 0);
    }
}

tfhex_status tfx_record_circuit(tfhex_graph *graph, tfhex_value *out, tfx_typed_node node) {
    const tfhex_circuit *circuit = node.circuit;
    node.results = circuit->outputs.ports.count;
    REQUIRE(node.results, TFHEX_ERROR_ARGUMENT, "the circuit has no outputs; add one with tfhex_circuit_add_output");
    TRY(check_counts(&node, (ptrdiff_t)circuit->inputs.ports.count, ANY));
    for (size_t i = 0; i < node.operand_count; i++)
        TRY(check_same_type(operand_of(graph, &node, i)->type,
                            (tfhex_type){TFHEX_WIRES, circuit->inputs.ports.at[i].bits}));
    TRY(match_lengths(&node, graph));
    tfhex_type *types = NULL;
    TRY(ALLOCATE(types, node.results));
    for (size_t i = 0; i < node.results; i++)
        types[i] = (tfhex_type){TFHEX_WIRES, circuit->outputs.ports.at[i].bits};
    const tfhex_status status = tfx_record_append(graph, out, node, types);
    free(types);
    return status;
}

static tfhex_status add_encoded_circuit(tfhex_graph *graph, tfhex_value *out, tfx_typed_node node) {
    tfhex_circuit *circuit = NULL;
    TRY(RESERVE(graph->circuits, graph->circuits.count + 1));
    TRY(tfx_circuit_decode(&circuit, node.words, node.word_count));
    node.circuit = circuit;
    const tfhex_status status = tfx_record_circuit(graph, out, node);
    if (status == TFHEX_OK)
        graph->circuits.at[graph->circuits.count++] = circuit;
    else
        tfhex_circuit_free(circuit);
    return status;
}

static tfhex_status check_node(tfx_typed_node *node, tfhex_graph *graph) {
    switch (node->kind) {
    case TFX_NODE_INPUT:
        return check_input(node);
    case TFX_NODE_CONSTANT:
        return check_constant(node);
    case TFX_NODE_APPLY:
    case TFX_NODE_OVERFLOWING:
        return check_operation(node, graph);
    case TFX_NODE_SELECT:
        return check_select(node, graph);
    case TFX_NODE_CAST:
        return check_cast(node, graph);
    case TFX_NODE_REDUCE:
        return check_reduce(node, graph);
    case TFX_NODE_GATE:
        return check_gate(node, graph);
    case TFX_NODE_LOOKUP:
        return check_lookup(node, graph);
    case TFX_NODE_LINEAR:
        return check_linear(node, graph);
    default:
        return check_move(node, graph);
    }
}

tfhex_status tfx_record_add(tfhex_graph *graph, tfhex_value *out, tfx_typed_node node) {
    REQUIRE_GIVEN(graph);
    REQUIRE_GIVEN(out);
    REQUIRE((unsigned)node.kind < TFX_STORED_KINDS, TFHEX_ERROR_ARGUMENT, "there is no kind of node %d",
            (int)node.kind);
    for (size_t i = 0; i < node.operand_count; i++)
        if (node.kind != TFX_NODE_LINEAR || node.operands[i] != TFHEX_NO_VALUE)
            TRY(tfx_check_value(graph, node.operands[i]));
    node.results = 1;
    node.circuit = NULL;
    node.recipe = NULL;
    if (node.kind == TFX_NODE_CIRCUIT)
        return add_encoded_circuit(graph, out, node);
    TRY(check_node(&node, graph));
    REQUIRE(node.length, TFHEX_ERROR_ARGUMENT, "a vector has at least one element");
    return tfx_record_append(graph, out, node, (tfhex_type[]){node.type, TFX_TRUTH});
}
