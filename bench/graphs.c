/* Records what is timed as a user would, with no batching by hand. */
#include "graphs.h"

#include <stdlib.h>

const payment block_payments[BLOCK_TRANSFERS] = {{0, 1}, {2, 3}, {5, 6}, {1, 4}, {3, 0}, {4, 2}};

static tfhex_value input(tfhex_graph *graph, tfhex_type type) {
    tfhex_value value = 0;
    must(tfhex_graph_input(graph, &value, type, 1, NULL));
    return value;
}

static tfhex_value constant(tfhex_graph *graph, tfhex_type type, uint64_t number) {
    tfhex_value value = 0;
    must(tfhex_graph_constant(graph, &value, type, (uint64_t[2]){number}, (type.bits + 63) / 64));
    return value;
}

static void record_operation(tfhex_graph *graph, tfhex_type type, operation op) {
    static const tfhex_operation operations[OPERATION_COUNT] = {[ADD] = TFHEX_ADD,
                                                                [LESS] = TFHEX_LESS,
                                                                [MULTIPLY] = TFHEX_MULTIPLY,
                                                                [DIVIDE] = TFHEX_DIVIDE,
                                                                [DIVIDE_CLEAR] = TFHEX_DIVIDE};
    const tfhex_value a = input(graph, type);
    const tfhex_value b = op == DIVIDE_CLEAR ? constant(graph, type, CLEAR_DIVISOR) : input(graph, type);
    tfhex_value out = 0;
    if (op == SELECT)
        must(tfhex_graph_select(graph, &out, input(graph, (tfhex_type){TFHEX_WIRES, 1}), a, b));
    else
        must(tfhex_graph_apply(graph, &out, operations[op], a, b));
    must(tfhex_graph_output(graph, out, NULL));
}

static void record_ledger(tfhex_graph *graph, tfhex_type type, ledger_size size) {
    tfhex_value in[BLOCK_INPUTS] = {0};
    tfhex_value *balances = in, *amounts = in + size.accounts, *bids = amounts + size.transfers;
    for (size_t i = 0; i < size.accounts + size.transfers + size.bids; i++)
        in[i] = input(graph, type);
    const tfhex_value zero = constant(graph, type, 0);

    for (size_t i = 0; i < size.transfers; i++) {
        tfhex_value *from = &balances[block_payments[i].from], *to = &balances[block_payments[i].to];
        tfhex_value enough = 0, moved = 0;
        must(tfhex_graph_apply(graph, &enough, TFHEX_GREATER_EQUAL, *from, amounts[i]));
        must(tfhex_graph_select(graph, &moved, enough, amounts[i], zero));
        must(tfhex_graph_apply(graph, from, TFHEX_SUBTRACT, *from, moved));
        must(tfhex_graph_apply(graph, to, TFHEX_ADD, *to, moved));
    }
    for (size_t i = 0; i < size.accounts; i++)
        must(tfhex_graph_output(graph, balances[i], NULL));
    if (size.bids) {
        tfhex_value best = 0;
        must(tfhex_graph_concatenate(graph, &best, bids, size.bids));
        must(tfhex_graph_reduce(graph, &best, TFHEX_REDUCE_MAX, best, 0, type));
        must(tfhex_graph_output(graph, best, NULL));
    }
}

static void record_circuit(tfhex_graph *graph, const tfhex_circuit *circuit) {
    const size_t inputs = tfhex_circuit_inputs(circuit), outputs = tfhex_circuit_outputs(circuit);
    tfhex_value *in = zeroed(inputs + outputs, sizeof *in), *out = in + inputs;
    for (size_t i = 0; i < inputs; i++)
        in[i] = input(graph, (tfhex_type){TFHEX_WIRES, tfhex_circuit_input_bits(circuit, i)});
    must(tfhex_graph_circuit(graph, out, outputs, circuit, in, inputs));
    for (size_t i = 0; i < outputs; i++)
        must(tfhex_graph_output(graph, out[i], NULL));
    free(in);
}

tfhex_graph *record_graph(const setup *bench) {
    tfhex_graph *graph = NULL;
    must(tfhex_graph_new(&graph));
    if (bench->op == CIRCUIT)
        record_circuit(graph, bench->circuit);
    else if (is_ledger(bench->op))
        record_ledger(graph, bench->type, size_of_ledger(bench->op));
    else
        record_operation(graph, bench->type, bench->op);
    return graph;
}
