/* A graph's file: the frozen one, which has every kind of node, and forged ones with good checksums. */
#include "files.h"

#include "backend/integers/integers.h"

static const int64_t THIRDS[] = {0, 0, 0, 1, 1, 1, 2, 2};

/* The AND of two bits, and the two swapped. */
static void record_circuit(tfhex_graph *graph, tfhex_value outputs[2], tfhex_value in) {
    tfhex_circuit *circuit = NULL;
    tfhex_wire bits[2], both = 0;
    OK(tfhex_circuit_new(&circuit));
    OK(tfhex_circuit_add_input(circuit, bits, 2, NULL));
    OK(tfhex_circuit_add_gate(circuit, &both, TFHEX_GATE_AND, bits, 2));
    OK(tfhex_circuit_add_output(circuit, &both, 1, NULL));
    OK(tfhex_circuit_add_output(circuit, (tfhex_wire[]){bits[1], bits[0]}, 2, NULL));
    OK(tfhex_graph_circuit(graph, outputs, 2, circuit, &in, 1));
    tfhex_circuit_free(circuit);
}

/* What every.graph holds. */
static tfhex_graph *record_every_kind(void) {
    tfhex_graph *graph = NULL;
    tfhex_value x = 0, w = 0, r = 0, three = 0, sum = 0, wrapped = 0, less = 0, parts[2], wires[2], middle = 0;
    OK(tfhex_graph_new(&graph));
    keep_graph(graph);
    OK(tfhex_graph_input(graph, &x, UNSIGNED(4), 4, "x"));
    OK(tfhex_graph_input(graph, &w, WIRES(2), 1, NULL));
    OK(tfhex_graph_input_rows(graph, &r, 0, 1, 2, "r"));
    OK(tfhex_graph_constant(graph, &three, UNSIGNED(4), (uint64_t[]){3}, 1));
    OK(tfhex_graph_overflowing(graph, &sum, &wrapped, TFHEX_ADD, x, three));
    OK(tfhex_graph_apply(graph, &less, TFHEX_LESS, x, three));
    OK(tfhex_graph_select(graph, &parts[0], less, x, sum));
    OK(tfhex_graph_reduce(graph, &parts[1], TFHEX_REDUCE_ARGMAX, parts[0], 2, UNSIGNED(4)));
    OK(tfhex_graph_slice(graph, &middle, x, 1, 2));
    OK(tfhex_graph_gather(graph, &middle, middle, (size_t[]){1}, 1));
    OK(tfhex_graph_scatter(graph, &parts[0], parts[0], middle, (size_t[]){3}, 1));
    OK(tfhex_graph_concatenate(graph, &x, parts, 2));
    OK(tfhex_graph_gate(graph, &less, TFHEX_GATE_XOR, wrapped, less, TFHEX_NO_VALUE));
    record_circuit(graph, wires, w);
    OK(tfhex_graph_broadcast(graph, &w, wires[1], 2));
    OK(tfhex_graph_linear(graph, &r, 1, (tfhex_graph_term[]){{0, 2, r, 1}, {0, -1, r, 0}, {0, 1, TFHEX_NO_VALUE, 0}},
                          3));
    OK(tfhex_graph_lookup(graph, &r, r, THIRDS, COUNT(THIRDS)));
    OK(tfhex_graph_cast(graph, &sum, r, SIGNED(8)));
    const tfhex_value outputs[] = {x, less, wires[0], w, r, sum};
    const char *const names[] = {"x", "flags", "both", "swapped", NULL, "third"};
    for (size_t i = 0; i < COUNT(outputs); i++)
        OK(tfhex_graph_output(graph, outputs[i], names[i]));
    return graph;
}

static tfhex_graph *graph_of(blob file) { return keep_graph(object_of(TFHEX_OBJECT_GRAPH, file).graph); }

static void the_frozen_graph_is_still_written(void **state) {
    expect_same(bytes_of(GRAPH(record_every_kind())), frozen("every.graph"));
    expect_same(bytes_of(GRAPH(graph_of(frozen("every.graph")))), frozen("every.graph"));
}

static void the_frozen_graph_computes(void **state) {
    use_oracle("4bit", "");
    const tfhex_graph *graph = graph_of(frozen("every.graph"));
    tfhex_value_info info;
    OK(tfhex_graph_describe_input(&info, graph, 2));
    assert_true(info.length == 2 && info.min == 0 && info.max == 1 && strcmp(info.name, "r") == 0);
    OK(tfhex_graph_describe_output(&info, graph, 5));
    assert_string_equal(info.name, "third");

    tfhex_program *program = NULL;
    OK(tfhex_graph_compile(&program, us.context, graph, 1));
    const tfhex_batch *in[] = {fresh(CLEAR(UNSIGNED(4), 2, 7, 14, 0)).batch, fresh(CLEAR(WIRES(2), 1)).batch,
                               encrypt(TFHEX_LWE, (uint64_t[]){0, 1}, 2, 1)};
    tfhex_batch *out[] = {empty(), empty(), empty(), empty(), empty(), empty()};
    OK(tfhex_program_run(us.stream, out, COUNT(out), keep_program(program), in, COUNT(in)));
    check_vector((vector){CLEAR(UNSIGNED(4), 2, 10, 1, 14, 1, 0), out[0]}, "x");
    check_vector((vector){CLEAR(WIRES(1), 1, 0, 1, 1), out[1]}, "flags");
    check_vector((vector){CLEAR(WIRES(1), 0), out[2]}, "both");
    check_vector((vector){CLEAR(WIRES(2), 2, 2), out[3]}, "swapped");
    HOLDS(out[4], (uint64_t[]){1}, 1);
    check_vector((vector){CLEAR(SIGNED(8), 1), out[5]}, "third");
}

static void a_graph_grows_after_it_is_read(void **state) {
    tfhex_graph *graph = NULL;
    OK(tfhex_graph_new(&graph));
    graph = graph_of(bytes_of(GRAPH(keep_graph(graph))));
    assert_int_equal(tfhex_graph_inputs(graph) + tfhex_graph_outputs(graph), 0);

    graph = graph_of(frozen("every.graph"));
    tfhex_value value = 0;
    REFUSED(ARGUMENT, "already has", tfhex_graph_input(graph, &value, UNSIGNED(4), 1, "x"));
    OK(tfhex_graph_apply(graph, &value, TFHEX_ADD, 1, 4));
    assert_int_equal(value, 21);
}

/* ---- Forgery, by the words of docs/format.md ---- */

enum { KIND, CODE, ENCODING, BITS, LENGTH, OPERANDS, WORDS, FIELDS };

static tfhex_status read_graph(blob file) { return try_reading(TFHEX_OBJECT_GRAPH, file, UINT64_C(1) << 32); }

/* Reads the frozen graph with one u32 of a part changed. */
static tfhex_status read_changed(const char *tag, size_t index, uint32_t number) {
    const blob file = frozen("every.graph");
    memcpy(find_part(file, tag) + HEADING + index * sizeof number, &number, sizeof number);
    return read_graph(sealed(file));
}

static tfhex_status read_node_changed(size_t record, size_t field, uint32_t number) {
    return read_changed("nodes", record * FIELDS + field, number);
}

static tfhex_status read_with(const char *tag, const void *bytes, size_t size) {
    return read_graph(with_part(frozen("every.graph"), tag, tag, bytes, size));
}

static void stored_nodes_pass_a_callers_checks(void **state) {
    OK(read_node_changed(5, CODE, TFHEX_GREATER));
    REFUSED(VERSION, "operation that is newer", read_node_changed(5, KIND, 16));
    REFUSED(VERSION, "operation that is newer", read_node_changed(5, CODE, 1000));
    REFUSED(VERSION, "operation that is newer", read_node_changed(0, CODE, 1));
    REFUSED(DAMAGED, "another type or length", read_node_changed(5, LENGTH, 3));
    REFUSED(DAMAGED, "another type or length", read_node_changed(5, CODE, TFHEX_ADD));
    REFUSED(DAMAGED, "at least one element", read_node_changed(0, LENGTH, 0));
    REFUSED(DAMAGED, "encoding", read_node_changed(0, ENCODING, 9));
    REFUSED(DAMAGED, "\"operands\" has", read_node_changed(5, OPERANDS, 3));
    REFUSED(DAMAGED, "no value 5", read_changed("operands", 0, 5)); /* the node itself */
    REFUSED(DAMAGED, "outside the range", read_changed("data", 4, 16));
    REFUSED(DAMAGED, "no value 21", read_changed("outputs", 0, 21));
    REFUSED(DAMAGED, "\"nodes\" has 5 bytes", read_with("nodes", "12345", 5));
    OK(read_with("names", (char[10]){'a'}, 10));
    REFUSED(DAMAGED, "a name is missing", read_with("names", (char[9]){[8] = 'a'}, 9));
    REFUSED(DAMAGED, "more names", read_with("names", scratch(10, 1), 10));
    REFUSED(DAMAGED, "already has", read_with("names", (char[11]){'a', 0, 'a'}, 11));
    REFUSED(FOREIGN, "holds a graph, not a ciphertext",
            try_reading(TFHEX_OBJECT_CIPHERTEXT, frozen("every.graph"), UINT64_MAX));
}

/* Gives a part a size that the file does not have. A reader that went on to its data would find the file cut short. */
static tfhex_status read_boast(const char *tag, uint64_t size) {
    const blob file = frozen("every.graph");
    memcpy(find_part(file, tag) + TAG, &size, sizeof size);
    return read_graph(sealed(file));
}

static void limits_are_checked_before_reading_on(void **state) {
    const uint64_t record = FIELDS * sizeof(uint32_t);
    REFUSED(TRUNCATED, "cut short", read_boast("nodes", TFHEX_GRAPH_MAX_VALUES * record));
    REFUSED(LIMIT, "1048576 nodes", read_boast("nodes", (TFHEX_GRAPH_MAX_VALUES + 1) * record));
    REFUSED(LIMIT, "1048576 outputs", read_boast("outputs", (TFHEX_GRAPH_MAX_VALUES + 1) * sizeof(uint32_t)));
    REFUSED(LIMIT, "256 MiB", read_boast("names", TFHEX_GRAPH_MAX_BYTES));
    REFUSED(LIMIT, "256 MiB", read_node_changed(3, WORDS, UINT32_MAX));
    REFUSED(LIMIT, "16777216 elements", read_node_changed(0, LENGTH, TFHEX_GRAPH_MAX_ELEMENTS));
    REFUSED(LIMIT, "over the limit of 1000", try_reading(TFHEX_OBJECT_GRAPH, frozen("every.graph"), 1000));
}

/* Each circuit is five words in the file, and a cell for every bit of its input in memory. */
static void the_limit_counts_the_wires_of_circuits(void **state) {
    tfhex_graph *graph = NULL;
    tfhex_circuit *circuit = NULL;
    tfhex_wire *wires = scratch(TFHEX_TYPE_MAX_BITS, sizeof *wires);
    tfhex_value in = 0, out = 0;
    OK(tfhex_circuit_new(&circuit));
    OK(tfhex_circuit_add_input(circuit, wires, TFHEX_TYPE_MAX_BITS, NULL));
    OK(tfhex_circuit_add_output(circuit, wires, 1, NULL));
    OK(tfhex_graph_new(&graph));
    OK(tfhex_graph_input(keep_graph(graph), &in, WIRES(TFHEX_TYPE_MAX_BITS), 1, NULL));
    for (size_t i = 0; i < 4; i++)
        OK(tfhex_graph_circuit(graph, &out, 1, circuit, &in, 1));
    tfhex_circuit_free(circuit);
    const blob file = bytes_of(GRAPH(graph));
    assert_true(file.size < 1000);
    REFUSED(LIMIT, "limit", try_reading(TFHEX_OBJECT_GRAPH, file, UINT64_C(100) * TFHEX_TYPE_MAX_BITS));
    OK(try_reading(TFHEX_OBJECT_GRAPH, file, UINT64_C(1000) * TFHEX_TYPE_MAX_BITS));
}

static void too_large_a_graph_writes_nothing(void **state) {
    const size_t count = TFHEX_GRAPH_MAX_BYTES / sizeof(uint64_t);
    tfhex_graph *graph = NULL;
    tfhex_sink *sink = NULL;
    tfhex_value value = 0;
    OK(tfhex_graph_new(&graph));
    OK(tfhex_graph_constant(keep_graph(graph), &value, UNSIGNED(2048), scratch(count, sizeof(uint64_t)), count));
    OK(tfhex_sink_to_memory(&sink));
    REFUSED(LIMIT, "256 MiB", tfhex_graph_write(sink, graph));
    assert_int_equal(tfhex_sink_size(sink), 0);
    OK(tfhex_graph_write(sink, record_every_kind()));
    tfhex_sink_free(sink);
}

int graph_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_frozen_graph_is_still_written),    cmocka_unit_test_teardown(the_frozen_graph_computes, end_party),
        TEST(a_graph_grows_after_it_is_read),       TEST(stored_nodes_pass_a_callers_checks),
        TEST(limits_are_checked_before_reading_on), TEST(the_limit_counts_the_wires_of_circuits),
        TEST(too_large_a_graph_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
