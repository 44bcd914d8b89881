/* Eager calls spelled as graphs, and the limits on planning. The suite graphs-oracle has random graphs. */
#include "integers.h"

#include <time.h>

static tfhex_value input(tfhex_graph *graph, clear x) {
    tfhex_value value = TFHEX_NO_VALUE;
    OK(tfhex_graph_input(graph, &value, x.type, x.count, NULL));
    return value;
}

static tfhex_value constant(tfhex_graph *graph, clear x) {
    tfhex_value value = TFHEX_NO_VALUE;
    OK(tfhex_graph_constant(graph, &value, x.type, x.words, all_words(x)));
    return value;
}

/* Runs a graph of one input, checks one value as its output, and frees it. Returns the bootstraps. */
static size_t check_graph(tfhex_graph *graph, tfhex_value result, vector in, clear wanted) {
    tfhex_program *program = NULL;
    vector out = {wanted, empty()};
    OK(tfhex_graph_output(graph, result, NULL));
    OK(tfhex_graph_compile(&program, us.context, graph, 1));
    oracle_count(&us);
    OK(tfhex_program_run(us.stream, &out.batch, 1, program, (const tfhex_batch *[]){in.batch}, 1));
    check_vector(out, "the graph's result");
    tfhex_program_free(program);
    tfhex_graph_free(graph);
    return oracle_count(&us).bootstraps;
}

static void check_scaled_square(tfhex_type type) {
    const vector a = present(clear_random(type, 1), LOOKED_UP);
    const clear divisor = CLEAR(type, 1001);
    const tfhex_type wide = {type.encoding, 2 * type.bits};
    tfhex_graph *graph = NULL;
    OK(tfhex_graph_new(&graph));
    tfhex_value x = input(graph, a.values), c = constant(graph, divisor);
    OK(tfhex_graph_cast(graph, &x, x, wide));
    OK(tfhex_graph_cast(graph, &c, c, wide));
    OK(tfhex_graph_apply(graph, &x, TFHEX_MULTIPLY, x, x));
    OK(tfhex_graph_apply(graph, &x, TFHEX_DIVIDE, x, c));
    OK(tfhex_graph_cast(graph, &x, x, type));
    const size_t bootstraps = check_graph(graph, x, a, clear_multiply_divide(a.values, a.values, divisor));
    vector out = blank();
    check_multiply_divide(&out, a, a, present(divisor, TRIVIAL));
    assert_true(bootstraps <= oracle_count(&us).bootstraps);
}

static void check_constant_of_another_type(tfhex_type type) {
    const vector a = fresh(clear_edges(type));
    const clear others =
        clear_joined(clear_cast(slice(a.values, 0, EDGES / 2), SIGNED(40)), clear_random(SIGNED(40), EDGES / 2));
    for (tfhex_operation operation = TFHEX_EQUAL; is_comparison(operation); operation++) {
        tfhex_graph *graph = NULL;
        OK(tfhex_graph_new(&graph));
        tfhex_value x = input(graph, a.values);
        OK(tfhex_graph_apply(graph, &x, operation, constant(graph, others), x));
        check_graph(graph, x, a, clear_apply(operation, others, a.values));
    }
}

static void check_search(tfhex_type type) {
    const vector a = fresh(CLEAR(type, 4, 9, 1001, 0, 1001));
    tfhex_graph *graph = NULL;
    OK(tfhex_graph_new(&graph));
    tfhex_value x = input(graph, a.values);
    OK(tfhex_graph_apply(graph, &x, TFHEX_EQUAL, x, constant(graph, CLEAR(type, 1001))));
    OK(tfhex_graph_reduce(graph, &x, TFHEX_REDUCE_ARGMAX, x, 0, UNSIGNED(8)));
    check_graph(graph, x, a, CLEAR(UNSIGNED(8), 2));
}

void graphs_reach_every_call(void **state) {
    for_each_type("4bit", (uint32_t[]){32}, 1, check_scaled_square);
    for_each_type("4bit", (uint32_t[]){12}, 1, check_constant_of_another_type);
    for_each_type("4bit", (uint32_t[]){12}, 1, check_search);
}

void wide_work_is_refused_at_once(void **state) {
    use_oracle("4bit", "carries=tree");
    const tfhex_type widest = SIGNED(TFHEX_INTEGER_MAX_BITS);
    const vector a = fresh(clear_random(widest, 1)), wires = fresh(clear_random(WIRES(widest.bits), 1));
    const tfhex_batch *half = fresh(clear_random(SIGNED(1024), 1)).batch,
                      *seven = present(CLEAR(widest, 7), TRIVIAL).batch;
    vector out = blank(), second = blank();
    const clock_t start = clock();
    REFUSED(LIMIT, "over the limit of 270000",
            tfhex_integer_apply(us.stream, out.batch, TFHEX_DIVIDE, a.batch, a.batch));
    REFUSED(LIMIT, "over the limit of 530000",
            tfhex_integer_apply(us.stream, out.batch, TFHEX_MULTIPLY, wires.batch, wires.batch));
    REFUSED(LIMIT, "over the limit of 131072", tfhex_integer_multiply_divide(us.stream, out.batch, half, half, half));
    REFUSED(LIMIT, "over the limit of 524288",
            tfhex_integer_multiply_divide(us.stream, out.batch, a.batch, a.batch, seven));
    assert_true(clock() - start < CLOCKS_PER_SEC);

    /* The widest types take these, which are short or public. */
    check_plain(&out, TFHEX_MULTIPLY, wires, CLEAR(wires.values.type, 1001));
    check_divide(&out, &second, a, present(CLEAR(widest, -1001), TRIVIAL));
    check_divide(&out, &second, a, present(slice(clear_edges(widest), 5, 1), TRIVIAL));

    /* Wider digits are fewer, but each takes longer to plan, so the widths are the same. */
    use_oracle("8bit", "carries=tree");
    const tfhex_batch *past_512 = fresh(clear_random(SIGNED(516), 1)).batch,
                      *past_1024 = fresh(clear_random(SIGNED(1056), 1)).batch;
    REFUSED(LIMIT, "over the limit of 131072",
            tfhex_integer_multiply_divide(us.stream, empty(), past_512, past_512, past_512));
    REFUSED(LIMIT, "over the limit of 270000",
            tfhex_integer_apply(us.stream, empty(), TFHEX_DIVIDE, past_1024, past_1024));
}
