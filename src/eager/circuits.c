/* tfhex_program_new. A circuit is compiled as a graph that has that one node. */
#include "eager/circuits.h"

#include "graph/compile.h"

static tfhex_status record(tfhex_graph *graph, tfhex_value *inputs, const tfhex_circuit *circuit) {
    const size_t count = tfhex_circuit_inputs(circuit);
    tfhex_value first = TFHEX_NO_VALUE;
    graph->wraps_circuit = true;
    for (size_t i = 0; i < count; i++)
        TRY(tfhex_graph_input(graph, &inputs[i], (tfhex_type){TFHEX_WIRES, tfhex_circuit_input_bits(circuit, i)}, 1,
                              NULL));
    TRY(tfx_record_circuit(
        graph, &first,
        (tfx_typed_node){TFX_NODE_CIRCUIT, .operands = inputs, .operand_count = count, .circuit = circuit}));
    for (tfhex_value i = 0; i < tfhex_circuit_outputs(circuit); i++)
        TRY(tfhex_graph_output(graph, first + i, NULL));
    return TFHEX_OK;
}

tfhex_status tfx_program_new(tfhex_program **program, const tfhex_context *context, const tfhex_circuit *circuit,
                             size_t instances, double level_cost) {
    tfhex_graph *graph = NULL;
    tfhex_value *inputs = NULL;
    TRY(tfhex_graph_new(&graph));
    tfhex_status status = ALLOCATE(inputs, tfhex_circuit_inputs(circuit));
    if (status == TFHEX_OK)
        status = record(graph, inputs, circuit);
    if (status == TFHEX_OK)
        status = tfx_compile_for_user(program, (tfx_compilation){context, graph, instances, .level_cost = level_cost});
    free(inputs);
    tfhex_graph_free(graph);
    return status;
}

tfhex_status tfhex_program_new(tfhex_program **program, const tfhex_context *context, const tfhex_circuit *circuit,
                               size_t instances) {
    CLEAR_OUTPUT(program);
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(circuit);
    return tfx_program_new(program, context, circuit, larger(instances, 1), tfx_level_cost(context, instances));
}
