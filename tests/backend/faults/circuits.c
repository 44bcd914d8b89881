/* Reading, building, compiling and running circuits. */
#include "faults.h"

static tfhex_circuit *circuit;

static void read_netlists(void) {
    static const char *const paths[] = {FUZZ_SEEDS "/netlists/bristol", FUZZ_SEEDS "/netlists/blif",
                                        FUZZ_SEEDS "/netlists/hierarchy"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        MAKES(circuit, tfhex_circuit_load(&circuit, paths[i]));
        tfhex_circuit_free(circuit);
    }
}

void netlists_survive_each_failure(void **state) { fail_each_allocation("netlists", read_netlists); }

/* It turns each bit into its XOR with the AND of those below: x + 1. The last bit is the parity of all. */
static void build_counter(size_t bits) {
    tfhex_wire wires[8], pair[2] = {TFHEX_WIRE_TRUE}, parity[2] = {TFHEX_WIRE_FALSE};
    MAKES(circuit, tfhex_circuit_new(&circuit));
    STEP(tfhex_circuit_add_input(circuit, wires, bits, "x"));
    for (size_t i = 0; i < bits; i++) {
        pair[1] = parity[1] = wires[i];
        STEP(tfhex_circuit_add_gate(circuit, &wires[i], TFHEX_GATE_XOR, pair, 2));
        STEP(tfhex_circuit_add_gate(circuit, pair, TFHEX_GATE_AND, pair, 2));
        STEP(tfhex_circuit_add_table(circuit, parity, 0x6, parity, 2));
    }
    wires[bits - 1] = parity[0];
    STEP(tfhex_circuit_add_output(circuit, wires, bits, "y"));
}

/* In place, so that a call that failed yet took effect would show. */
static void count_and_negate(void) {
    uint64_t value = 0x0B, clear = 0;
    tfhex_program *program = NULL;
    tfhex_stream *stream = NULL;
    tfhex_batch *x = NULL;
    tfhex_ciphertext *input = NULL, *output = NULL;
    build_counter(8);
    STEP(tfhex_circuit_evaluate(&clear, 1, circuit, &value, 1));
    MAKES(program, tfhex_program_new(&program, us.context, circuit, 1));
    MAKES(input, tfhex_integer_encrypt(&input, us.secret, (tfhex_type){TFHEX_WIRES, 8}, &value, 1));
    MAKES(stream, tfhex_stream_new(&stream, us.context));
    MAKES(x, tfhex_batch_upload(stream, &x, input));
    WRITES(x, tfhex_program_run(stream, &x, 1, program, (const tfhex_batch *[]){x}, 1));
    WRITES(x, tfhex_gate_apply(stream, x, TFHEX_GATE_NAND, x, x, NULL));
    MAKES(output, tfhex_batch_download(stream, &output, x));
    STEP(tfhex_integer_decrypt(&value, 1, us.secret, output));
    assert_true(clear == 0x8C && value == 0x73);
    tfhex_ciphertext_free(input);
    tfhex_ciphertext_free(output);
    tfhex_batch_free(x);
    tfhex_stream_free(stream);
    tfhex_program_free(program);
    tfhex_circuit_free(circuit);
}

void circuits_survive_each_failure(void **state) { run_on_context("circuits", count_and_negate); }
