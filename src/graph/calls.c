/* The public calls that record. Each only puts its arguments into the form of a node, which tfx_record_add checks. */
#include "circuit/encoding.h"
#include "graph/record.h"

_Static_assert(__builtin_types_compatible_p(size_t, uint64_t), "an array of places is an array of words");

tfhex_status tfhex_graph_input(tfhex_graph *graph, tfhex_value *out, tfhex_type type, size_t length, const char *name) {
    return tfx_record_add(graph, out, (tfx_typed_node){TFX_NODE_INPUT, .type = type, .length = length, .name = name});
}

tfhex_status tfhex_graph_input_rows(tfhex_graph *graph, tfhex_value *out, int64_t min, int64_t max, size_t length,
                                    const char *name) {
    const uint64_t range[] = {(uint64_t)min, (uint64_t)max};
    return tfx_record_add(
        graph, out, (tfx_typed_node){TFX_NODE_INPUT, .length = length, .words = range, .word_count = 2, .name = name});
}

tfhex_status tfhex_graph_constant(tfhex_graph *graph, tfhex_value *out, tfhex_type type, const uint64_t *words,
                                  size_t count) {
    REQUIRE_ARRAY(words, count);
    return tfx_record_add(graph, out,
                          (tfx_typed_node){TFX_NODE_CONSTANT, .type = type, .words = words, .word_count = count});
}

/* Adds a node with the first `most` of these operands, less the TFHEX_NO_VALUE at their end. */
static tfhex_status add_on(tfhex_graph *graph, tfhex_value *out, tfx_typed_node node, const tfhex_value *operands,
                           size_t most) {
    node.operands = operands;
    for (node.operand_count = most; node.operand_count > 1 && operands[node.operand_count - 1] == TFHEX_NO_VALUE;)
        node.operand_count--;
    return tfx_record_add(graph, out, node);
}

tfhex_status tfhex_graph_apply(tfhex_graph *graph, tfhex_value *out, tfhex_operation operation, tfhex_value a,
                               tfhex_value b) {
    return add_on(graph, out, (tfx_typed_node){TFX_NODE_APPLY, .code = operation}, (tfhex_value[]){a, b}, 2);
}

tfhex_status tfhex_graph_overflowing(tfhex_graph *graph, tfhex_value *out, tfhex_value *overflow,
                                     tfhex_operation operation, tfhex_value a, tfhex_value b) {
    REQUIRE_GIVEN(overflow);
    REQUIRE(overflow != out, TFHEX_ERROR_ARGUMENT, "`out` and `overflow` are one variable; give each its own");
    TRY(add_on(graph, out, (tfx_typed_node){TFX_NODE_OVERFLOWING, .code = operation}, (tfhex_value[]){a, b}, 2));
    *overflow = *out + 1;
    return TFHEX_OK;
}

tfhex_status tfhex_graph_select(tfhex_graph *graph, tfhex_value *out, tfhex_value condition, tfhex_value if_true,
                                tfhex_value if_false) {
    return add_on(graph, out, (tfx_typed_node){.kind = TFX_NODE_SELECT}, (tfhex_value[]){if_true, if_false, condition},
                  3);
}

tfhex_status tfhex_graph_cast(tfhex_graph *graph, tfhex_value *out, tfhex_value in, tfhex_type type) {
    return add_on(graph, out, (tfx_typed_node){TFX_NODE_CAST, .type = type}, &in, 1);
}

tfhex_status tfhex_graph_reduce(tfhex_graph *graph, tfhex_value *out, tfhex_reduction reduction, tfhex_value in,
                                size_t segment, tfhex_type type) {
    return add_on(graph, out, (tfx_typed_node){TFX_NODE_REDUCE, reduction, type, .words = &segment, .word_count = 1},
                  &in, 1);
}

tfhex_status tfhex_graph_gate(tfhex_graph *graph, tfhex_value *out, tfhex_gate gate, tfhex_value a, tfhex_value b,
                              tfhex_value c) {
    return add_on(graph, out, (tfx_typed_node){TFX_NODE_GATE, .code = gate}, (tfhex_value[]){a, b, c}, 3);
}

tfhex_status tfhex_graph_circuit(tfhex_graph *graph, tfhex_value *outputs, size_t output_count,
                                 const tfhex_circuit *circuit, const tfhex_value *inputs, size_t input_count) {
    REQUIRE_GIVEN(circuit);
    REQUIRE_ARRAY(outputs, output_count);
    REQUIRE_ARRAY(inputs, input_count);
    REQUIRE(input_count == circuit->inputs.ports.count && output_count == circuit->outputs.ports.count,
            TFHEX_ERROR_ARGUMENT, "the circuit has %zu inputs and %zu outputs, not %zu and %zu; give a value for each",
            circuit->inputs.ports.count, circuit->outputs.ports.count, input_count, output_count);
    tfx_words words = {0};
    tfhex_value first = TFHEX_NO_VALUE;
    tfhex_status status = tfx_circuit_encode(&words, circuit);
    if (status == TFHEX_OK)
        status = tfx_record_add(graph, &first,
                                (tfx_typed_node){TFX_NODE_CIRCUIT, .operands = inputs, .operand_count = input_count,
                                                 .words = words.at, .word_count = words.count});
    for (size_t i = 0; status == TFHEX_OK && i < output_count; i++)
        outputs[i] = first + (tfhex_value)i;
    free(words.at);
    return status;
}

tfhex_status tfhex_graph_lookup(tfhex_graph *graph, tfhex_value *out, tfhex_value in, const int64_t *values,
                                size_t count) {
    REQUIRE_ARRAY(values, count);
    return add_on(graph, out, (tfx_typed_node){TFX_NODE_LOOKUP, .words = (const uint64_t *)values, .word_count = count},
                  &in, 1);
}

tfhex_status tfhex_graph_linear(tfhex_graph *graph, tfhex_value *out, size_t length, const tfhex_graph_term *terms,
                                size_t count) {
    REQUIRE_ARRAY(terms, count);
    tfhex_value *operands = NULL;
    uint64_t *words = NULL;
    tfhex_status status = TFHEX_ERROR_MEMORY;
    if (ALLOCATE(operands, count) == TFHEX_OK && ALLOCATE(words, TFX_TERM_WORDS * count) == TFHEX_OK) {
        for (size_t i = 0; i < count; i++) {
            const uint64_t own[TFX_TERM_WORDS] = {terms[i].row, (uint64_t)terms[i].weight, terms[i].source};
            memcpy(words + TFX_TERM_WORDS * i, own, sizeof own);
            operands[i] = terms[i].value;
        }
        status = tfx_record_add(graph, out,
                                (tfx_typed_node){TFX_NODE_LINEAR, .length = length, .operands = operands,
                                                 .operand_count = count, .words = words,
                                                 .word_count = TFX_TERM_WORDS * count});
    }
    FREE_ALL(operands, words);
    return status;
}

tfhex_status tfhex_graph_slice(tfhex_graph *graph, tfhex_value *out, tfhex_value in, size_t first, size_t length) {
    return add_on(graph, out, (tfx_typed_node){TFX_NODE_SLICE, .length = length, .words = &first, .word_count = 1}, &in,
                  1);
}

tfhex_status tfhex_graph_gather(tfhex_graph *graph, tfhex_value *out, tfhex_value in, const size_t *places,
                                size_t count) {
    REQUIRE_ARRAY(places, count);
    return add_on(graph, out, (tfx_typed_node){TFX_NODE_GATHER, .words = places, .word_count = count}, &in, 1);
}

tfhex_status tfhex_graph_scatter(tfhex_graph *graph, tfhex_value *out, tfhex_value in, tfhex_value updates,
                                 const size_t *places, size_t count) {
    REQUIRE_ARRAY(places, count);
    return add_on(graph, out, (tfx_typed_node){TFX_NODE_SCATTER, .words = places, .word_count = count},
                  (tfhex_value[]){in, updates}, 2);
}

tfhex_status tfhex_graph_concatenate(tfhex_graph *graph, tfhex_value *out, const tfhex_value *parts, size_t count) {
    REQUIRE_ARRAY(parts, count);
    return tfx_record_add(graph, out,
                          (tfx_typed_node){TFX_NODE_CONCATENATE, .operands = parts, .operand_count = count});
}

tfhex_status tfhex_graph_broadcast(tfhex_graph *graph, tfhex_value *out, tfhex_value in, size_t length) {
    return add_on(graph, out, (tfx_typed_node){TFX_NODE_BROADCAST, .length = length}, &in, 1);
}
