/* Graphs that could be wrong, and graphs that are too large. */
#include "compiling.h"

#include <time.h>

/* Looks up `weight` times one input plus another, both from 0 to `max`. The lookup is node 3. */
static tfhex_status look_up_sum(int64_t max, int64_t weight, size_t entries) {
    static const int64_t squares[32] = {0, 1, 4, 9, 0, 9, 4, 1};
    tfhex_value x = TFHEX_NO_VALUE;
    begin_graph();
    OK(tfhex_graph_input_rows(recorded, &x, 0, max, 2, NULL));
    OK(tfhex_graph_linear(recorded, &x, 1, (tfhex_graph_term[]){{0, weight, x, 0}, {0, 1, x, 1}}, 2));
    OK(tfhex_graph_lookup(recorded, &x, x, squares, entries));
    new_output(x);
    return try_building(1);
}

void refusals_name_the_node(void **state) {
    use_gpu_costs("");
    OK(look_up_sum(3, 4, 16));
    REFUSED(RANGE, "node 3 (lookup, untyped): a row ranges from 0 to 15", look_up_sum(3, 4, 15));
    REFUSED(RANGE, "node 3 (lookup, untyped): a row ranges from -3 to 3", look_up_sum(3, -1, 16));
    REFUSED(RANGE, "node 3 (lookup, untyped): this needs a lookup of values from 0 to 20", look_up_sum(10, 1, 32));
    REFUSED(NOISE, "node 3 (lookup, untyped): this needs a lookup of weight 8", look_up_sum(1, 7, 16));
    assert_null(built);

    tfhex_value odd = TFHEX_NO_VALUE;
    begin_graph();
    REFUSED(ARGUMENT, "no outputs", try_building(1));
    OK(tfhex_graph_input(recorded, &odd, UNSIGNED(7), 1, "age"));
    new_output(odd);
    REFUSED(ARGUMENT, "node 1 (input age, u7): the digits", try_building(1));
}

void refusals_speak_of_graphs(void **state) {
    use_gpu_costs("");
    tfhex_value out = TFHEX_NO_VALUE;
    const tfhex_value nine = new_input(UNSIGNED(8), 9), six = new_input(UNSIGNED(8), 6);
    const tfhex_value other = new_operation(TFHEX_LESS, nine, nine);
    REFUSED(ARGUMENT, "with tfhex_graph_cast", tfhex_graph_apply(recorded, &out, TFHEX_ADD, nine, other));
    REFUSED(ARGUMENT, "with tfhex_graph_cast", tfhex_graph_select(recorded, &out, other, nine, other));
    new_output(six);
    OK(try_building(1));
    tfhex_batch *result = blank().batch;
#define RUN_ON(first, second)                                                                                          \
    tfhex_program_run(us.stream, &result, 1, built,                                                                    \
                      (const tfhex_batch *[]){fresh(clear_zeros(UNSIGNED(8), first)).batch,                            \
                                              fresh(clear_zeros(UNSIGNED(8), second)).batch},                          \
                      2)
    REFUSED(ARGUMENT, "has 6 values, but each instance takes 9; check the order", RUN_ON(6, 9));
    REFUSED(ARGUMENT, "has 2 instances and", RUN_ON(18, 18));
}

/* Planning any of these to the end would take minutes, and planning up to the limit several seconds. */
void large_graphs_are_refused_early(void **state) {
    use_gpu_costs("");
    const clock_t start = clock();
    new_output(new_input(UNSIGNED(2048), 1 << 20));
    REFUSED(LIMIT, "node 1 (input, u2048): planning the graph is over the limit of 2^28 words", try_building(1));

    tfhex_value x = TFHEX_NO_VALUE, total = TFHEX_NO_VALUE;
    begin_graph();
    OK(tfhex_graph_broadcast(recorded, &x, new_input(U64, 1), 1 << 20));
    new_output(new_operation(TFHEX_MULTIPLY, x, x));
    REFUSED(LIMIT, "node 3 (apply, u64): planning the graph is over the limit", try_building(1));

    for (size_t i = 0; i < 64; i++)
        OK(tfhex_graph_reduce(recorded, &total, TFHEX_REDUCE_SUM, x, 0, U64));
    REFUSED(LIMIT, "read over the limit of 2^26 elements", try_building(1));
    assert_true(clock() - start < 4 * CLOCKS_PER_SEC);
}

/* A circuit has limits of its own, and those of graphs must not reach it. */
void a_circuit_may_have_more_ports_than_a_graph(void **state) {
    tfhex_circuit *circuit = NULL;
    tfhex_program *program = NULL;
    tfhex_wire wires[2] = {0};
    use_gpu_costs("");
    OK(tfhex_circuit_new(&circuit));
    for (size_t i = 0; i <= TFHEX_GRAPH_MAX_VALUES; i++)
        OK(tfhex_circuit_add_input(circuit, &wires[i > 0], 1, NULL));
    OK(tfhex_circuit_add_gate(circuit, wires, TFHEX_GATE_AND, wires, 2));
    OK(tfhex_circuit_add_output(circuit, wires, 1, NULL));
    OK(tfhex_program_new(&program, us.context, circuit, 1));
    tfhex_circuit_free(circuit);
    assert_int_equal(tfhex_program_bootstraps(keep_program(program)), 1);
}
