/* Batched gates, the builder, and what a program promises. */
#include "circuits.h"

/* a + b + c, of one bit each. */
static const char full_adder[] = "5 8\n3 1 1 1\n1 2\n2 1 0 2 3 XOR\n2 1 1 2 4 XOR\n2 1 3 4 5 AND\n"
                                 "2 1 0 4 6 XOR\n2 1 5 2 7 XOR\n";

void gates_follow_their_tables(void **state) {
    static const uint64_t tables[] = {[TFHEX_GATE_NOT] = 0x55,  [TFHEX_GATE_AND] = 0x88,  [TFHEX_GATE_OR] = 0xEE,
                                      [TFHEX_GATE_XOR] = 0x66,  [TFHEX_GATE_NAND] = 0x77, [TFHEX_GATE_NOR] = 0x11,
                                      [TFHEX_GATE_XNOR] = 0x99, [TFHEX_GATE_MUX] = 0xD8};
    const tfhex_batch *a = encrypt_wires(8, (uint64_t[]){0xAA}, 1), *b = encrypt_wires(4, (uint64_t[]){0xC, 0xC}, 2);
    const tfhex_batch *c = encrypt(TFHEX_LWE, (uint64_t[]){0, 0, 0, 0, 1, 1, 1, 1}, 8, 1);
    tfhex_batch *out = empty();
    uint64_t got = 0;
    for (tfhex_gate gate = TFHEX_GATE_NOT; gate <= TFHEX_GATE_MUX; gate++) {
        OK(tfhex_gate_apply(us.stream, out, gate, a, gate == TFHEX_GATE_NOT ? NULL : b,
                            gate == TFHEX_GATE_MUX ? c : NULL));
        OK(tfhex_integer_decrypt(&got, 1, us.secret, download(out)));
        assert_int_equal(got, tables[gate]);
    }
    /* One row serves all, and lends no type. */
    OK(tfhex_gate_apply(us.stream, out, TFHEX_GATE_MUX, encrypt_wires(1, (uint64_t[]){0}, 1), c, out));
    OK(tfhex_integer_decrypt(&got, 1, us.secret, download(out)));
    assert_int_equal(got, tables[TFHEX_GATE_MUX]);
    OK(tfhex_gate_apply(us.stream, out, TFHEX_GATE_NOT, c, NULL, NULL));
    assert_int_equal(tfhex_batch_type(out).encoding, TFHEX_UNTYPED);
    OK(tfhex_gate_apply(us.stream, out, TFHEX_GATE_AND, empty(), empty(), NULL));
    assert_int_equal(tfhex_batch_rows(out), 0);
}

void gates_work_in_every_set(void **state) {
    for (size_t set = 0; tfhex_params_builtin(set); set++, end_circuits_and_party(NULL)) {
        us = oracle_miniature(tfhex_params_builtin(set), "");
        gates_follow_their_tables(state);
        /* Eight rows for each gate but NOT, and for the second MUX. With four values, a MUX takes two. */
        assert_int_equal(oracle_count(&us).bootstraps, 8 * (us.space > 4 ? 8 : 10));
    }
}

void every_table_of_three_takes_one_bootstrap(void **state) {
    us = oracle_miniature("4bit", "");
    for (uint64_t table = 0; table < 256; table++, end_circuits(NULL)) {
        tfhex_circuit *circuit = NULL;
        tfhex_wire wires[3];
        OK(tfhex_circuit_new(&circuit));
        OK(tfhex_circuit_add_input(keep_circuit(circuit), wires, 3, NULL));
        OK(tfhex_circuit_add_table(circuit, wires, table, wires, 3));
        OK(tfhex_circuit_add_output(circuit, wires, 1, NULL));
        const bits wanted = zero_bits(1, 8);
        for (size_t row = 0; row < 8; row++)
            wanted.at[row] = table >> row & 1;
        const tfhex_program *program = compiled(circuit, MANY);
        expect_encrypted(circuit, program, some_inputs(circuit, 0), wanted);
        assert_in_range(tfhex_program_bootstraps(program), 0, 1);
    }
}

/* (x, y) becomes (y, x + y), with each output written over an input, and one constant for all instances. */
void programs_chain_in_place(void **state) {
    enum { BITS = 3, STEPS = 4 };
    tfhex_circuit *circuit = NULL;
    tfhex_program *program = NULL;
    tfhex_wire x[BITS], y[BITS], carry = 0;
    OK(tfhex_circuit_new(&circuit));
    OK(tfhex_circuit_add_input(circuit, x, BITS, "x"));
    OK(tfhex_circuit_add_input(circuit, y, BITS, "y"));
    OK(tfhex_circuit_add_input(circuit, &carry, 1, "carry"));
    for (size_t i = 0; i < BITS; i++) {
        const tfhex_wire three[] = {x[i], y[i], carry};
        OK(tfhex_circuit_add_table(circuit, &x[i], 0x96, three, 3));
        OK(tfhex_circuit_add_table(circuit, &carry, 0xE8, three, 3));
    }
    OK(tfhex_circuit_add_output(circuit, y, BITS, NULL));
    OK(tfhex_circuit_add_output(circuit, x, BITS, NULL));
    OK(tfhex_program_new(&program, us.context, circuit, 2));
    tfhex_circuit_free(circuit);
    keep_program(program);

    uint64_t first[] = {0, 5}, second[] = {1, 7}, got[2];
    tfhex_batch *pair[] = {encrypt_wires(BITS, first, 2), encrypt_wires(BITS, second, 2)};
    const tfhex_batch *inputs[] = {pair[0], pair[1], encrypt_wires(1, (uint64_t[]){1}, 1)};
    for (size_t step = 0; step < STEPS; step++) {
        OK(tfhex_program_run(us.stream, pair, 2, program, inputs, 3));
        for (size_t i = 0; i < 2; i++) {
            const uint64_t sum = (first[i] + second[i] + 1) % (1 << BITS);
            first[i] = second[i], second[i] = sum;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        OK(tfhex_integer_decrypt(got, 2, us.secret, download(pair[i])));
        assert_memory_equal(got, i ? second : first, sizeof got);
    }
}

void the_builder_checks_its_arguments(void **state) {
    tfhex_circuit *circuit = NULL;
    tfhex_wire wires[7] = {0}, out = 0, *many = scratch(TFHEX_TYPE_MAX_BITS, sizeof *many);
    uint64_t words[2] = {4, 0};
    OK(tfhex_circuit_new(&circuit));
    OK(tfhex_circuit_add_input(keep_circuit(circuit), wires, 2, "pair"));
    REFUSED(ARGUMENT, "1 to 1048576 bits", tfhex_circuit_add_input(circuit, wires, 0, NULL));
    REFUSED(ARGUMENT, "1 to 1048576 bits", tfhex_circuit_add_output(circuit, wires, SIZE_MAX, NULL));
    REFUSED(ARGUMENT, "no wire 4", tfhex_circuit_add_gate(circuit, &out, TFHEX_GATE_NOT, &(tfhex_wire){4}, 1));
    REFUSED(ARGUMENT, "no wire 4", tfhex_circuit_add_output(circuit, &(tfhex_wire){4}, 1, NULL));
    REFUSED(ARGUMENT, "takes 3 wires", tfhex_circuit_add_gate(circuit, &out, TFHEX_GATE_MUX, wires, 2));
    REFUSED(ARGUMENT, "no tfhex_gate", tfhex_circuit_add_gate(circuit, &out, TFHEX_GATE_MUX + 1, wires, 2));
    REFUSED(ARGUMENT, "up to 6", tfhex_circuit_add_table(circuit, &out, 0, wires, 7));
    REFUSED(ARGUMENT, "`circuit`", tfhex_circuit_add_table(NULL, &out, 0, wires, 1));
    OK(tfhex_circuit_add_output(circuit, wires, 2, NULL));
    REFUSED(RANGE, "inputs[0] does not fit", tfhex_circuit_evaluate(words + 1, 1, circuit, words, 1));
    REFUSED(ARGUMENT, "take 1 words, not 2", tfhex_circuit_evaluate(words, 1, circuit, words, 2));
    assert_string_equal(tfhex_circuit_input_name(circuit, 0), "pair");
    assert_string_equal(tfhex_circuit_output_name(circuit, 0), "");
    assert_true(!tfhex_circuit_input_bits(circuit, 1) && !tfhex_circuit_outputs(NULL) && !tfhex_program_depth(NULL));

    OK(tfhex_circuit_add_input(circuit, many, TFHEX_TYPE_MAX_BITS, NULL));
    REFUSED(LIMIT, "over the limit", tfhex_circuit_add_input(circuit, many, TFHEX_TYPE_MAX_BITS, NULL));
    OK(tfhex_circuit_add_output(circuit, many, TFHEX_TYPE_MAX_BITS, NULL));
    REFUSED(LIMIT, "over the limit", tfhex_circuit_add_output(circuit, many, TFHEX_TYPE_MAX_BITS, NULL));
    assert_true(tfhex_circuit_inputs(circuit) == 2 && tfhex_circuit_outputs(circuit) == 2);
}

void runs_check_their_arguments(void **state) {
    us = oracle_miniature("4bit", "");
    tfhex_circuit *blank = NULL;
    OK(tfhex_circuit_new(&blank));
    REFUSED(ARGUMENT, "no outputs", tfhex_program_new(&(tfhex_program *){0}, us.context, keep_circuit(blank), 1));

    const tfhex_program *program = compiled(parsed(full_adder), FEW);
    const uint64_t ones[] = {1, 1, 1};
    tfhex_batch *out = encrypt_wires(1, ones, 1), *two = encrypt_wires(1, ones, 2), *noisy = empty();
    OK(tfhex_gate_apply(us.stream, noisy, TFHEX_GATE_AND, two, two, NULL));
    OK(tfhex_add(us.stream, noisy, noisy, noisy));
    OK(tfhex_batch_assume_range(noisy, 0, 2, 0, 1));
#define RUN_ON(third) tfhex_program_run(us.stream, &out, 1, program, (const tfhex_batch *[]){two, two, third}, 3)
    REFUSED(ARGUMENT, "`inputs[2]` is null", RUN_ON(NULL));
    REFUSED(ARGUMENT, "2 wires, but the circuit takes 1 wire", RUN_ON(encrypt_wires(2, ones, 1)));
    REFUSED(ARGUMENT, "`inputs[2]` has 3", RUN_ON(encrypt_wires(1, ones, 3)));
    REFUSED(RANGE, "from 0 to 2", RUN_ON(encrypt(TFHEX_LWE, ones, 2, 2)));
    REFUSED(NOISE, "`inputs[2]`", RUN_ON(noisy));
    REFUSED(ARGUMENT, "3 inputs and 1 outputs", tfhex_program_run(us.stream, &out, 1, program, NULL, 0));
    REFUSED(ARGUMENT, "takes no `c`", tfhex_gate_apply(us.stream, out, TFHEX_GATE_AND, two, two, two));
    REFUSED(ARGUMENT, "`b` is null", tfhex_gate_apply(us.stream, out, TFHEX_GATE_AND, two, NULL, NULL));
    REFUSED(RANGE, "from 0 to 3",
            tfhex_gate_apply(us.stream, out, TFHEX_GATE_NOT, encrypt(TFHEX_LWE, ones, 1, 3), NULL, NULL));

    party other = oracle_miniature("2bit", "");
    const tfhex_status status =
        tfhex_program_run(other.stream, &out, 1, program, (const tfhex_batch *[]){two, two, two}, 3);
    assert_true(status != TFHEX_OK && strstr(tfhex_last_error(), "the program"));
    party_free(&other);
    HOLDS(out, ones, 1);
    OK(RUN_ON(encrypt(TFHEX_LWE, ones, 1, 1)));
    HOLDS(out, ((uint64_t[]){1, 1, 1, 1}), 4);
}

/* A counter's rows die as it goes, so a longer one takes more levels but next to no more memory. */
void figures_are_those_of_the_run(void **state) {
    enum { INSTANCES = 50 };
    us = oracle_new("4bit", "");
    assert_int_equal(tfhex_program_bootstraps(compiled(parsed(full_adder), FEW)), 1);
    size_t memory[2];
    for (size_t longer = 0; longer < 2; longer++, end_circuits(NULL)) {
        tfhex_circuit *circuit = NULL;
        tfhex_wire wires[8];
        OK(tfhex_circuit_new(&circuit));
        OK(tfhex_circuit_add_input(keep_circuit(circuit), wires, 8, NULL));
        for (size_t i = 0; i < (longer ? 2000 : 200); i++) {
            const tfhex_wire in[] = {wires[i % 8], wires[(i + 3) % 8], wires[(i + 7) % 8]};
            OK(tfhex_circuit_add_table(circuit, &wires[i % 8], 0x6A, in, 3));
        }
        OK(tfhex_circuit_add_output(circuit, wires, 8, NULL));
        const tfhex_program *program = compiled(circuit, MANY);
        const tfhex_batch *in = encrypt_wires(8, random_values(INSTANCES, 256), INSTANCES);
        tfhex_batch *out = empty();
        tfhex_stream *stream = NULL;
        OK(tfhex_stream_new(&stream, us.context));
        const size_t before = tfhex_context_memory(us.context);
        oracle_count(&us);
        OK(tfhex_program_run(stream, &out, 1, program, &in, 1));
        const oracle_counts counts = oracle_count(&us);
        memory[longer] = tfhex_program_memory(program, INSTANCES);
        assert_in_range(tfhex_context_memory(us.context) - before, memory[longer] / 2, memory[longer]);
        tfhex_stream_free(stream);
        assert_int_equal(counts.bootstraps, INSTANCES * tfhex_program_bootstraps(program));
        assert_int_equal(counts.levels, tfhex_program_depth(program));
        assert_true(counts.levels > (longer ? 500 : 50) && counts.stalls == 0);
    }
    assert_true(memory[1] < 2 * memory[0]);
}
