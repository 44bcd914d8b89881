/* tfhex_gate_apply. A batched gate is compiled as a circuit of one gate, and each row is an instance of it. */
#include "circuit/mapping/mapping.h"
#include "program/schedule.h"

static tfhex_status build(tfhex_circuit *circuit, tfx_cell cell) {
    tfhex_wire out = 0;
    for (unsigned i = 0; i < cell.count; i++)
        TRY(tfhex_circuit_add_input(circuit, &cell.in[i], 1, NULL));
    TRY(tfhex_circuit_add_table(circuit, &out, cell.table, cell.in, cell.count));
    return tfhex_circuit_add_output(circuit, &out, 1, NULL);
}

static tfhex_status schedule_gate(tfx_schedule **schedule, const tfhex_context *context, tfx_cell cell, size_t rows) {
    tfhex_circuit *circuit = NULL;
    tfx_graph *graph = NULL;
    TRY(tfhex_circuit_new(&circuit));
    tfhex_status status = build(circuit, cell);
    if (status == TFHEX_OK)
        status = tfx_graph_new(&graph, tfhex_context_params(context));
    if (status == TFHEX_OK)
        status = tfx_map_circuit(graph, tfhex_context_params(context), circuit, 0);
    if (status == TFHEX_OK)
        status = tfx_schedule_new(schedule, graph, context, rows);
    tfx_graph_free(graph);
    tfhex_circuit_free(circuit);
    return status;
}

tfhex_status tfhex_gate_apply(tfhex_stream *stream, tfhex_batch *out, tfhex_gate gate, const tfhex_batch *a,
                              const tfhex_batch *b, const tfhex_batch *c) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(out);
    tfx_cell cell;
    TRY(tfx_gate_cell(&cell, gate));
    const tfx_input operands[] = {{a, 1, "a"}, {b, 1, "b"}, {c, 1, "c"}};
    for (unsigned i = cell.count; i < 3; i++)
        REQUIRE(!operands[i].batch, TFHEX_ERROR_ARGUMENT, "this gate takes no `%s`, so make it null", operands[i].name);
    size_t rows = 0;
    TRY(tfx_count_instances(&rows, operands, cell.count));
    tfx_output result = {out, {TFHEX_UNTYPED, 0}};
    for (unsigned i = cell.count; i-- > 0;)
        if (operands[i].batch->type.encoding == TFHEX_WIRES && operands[i].batch->rows == rows)
            result.type = operands[i].batch->type;
    tfx_schedule *schedule = NULL;
    TRY(schedule_gate(&schedule, stream->context, cell, rows));
    const tfhex_status status = tfx_schedule_run(stream, &result, 1, schedule, operands, cell.count);
    tfx_schedule_free(schedule);
    return status;
}
